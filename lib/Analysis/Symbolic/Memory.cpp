//===- Memory.cpp - Which places in memory tasks share --------------------===//

#include "DfOps/Analysis/Symbolic/Memory.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::dfops;
using Kind = Term::Kind;

bool dfops::isMemoryType(Type type) {
  return isa<PtrLikeTypeInterface, LLVM::LLVMPointerType>(type);
}

const Term *dfops::getWholeMemory(const Term *place) {
  while (place->is(Kind::Part) && !place->operands.empty())
    place = place->operands.front();
  return place;
}

/// An index that is data and nothing else, as in a histogram.
static bool isData(const Term *term) {
  while (term->is(Kind::Apply) && term->operands.size() == 1)
    term = term->operands.front();
  return term->is(Kind::Opaque) && term->number;
}

/// Whether both are computed alike, from the same things.
static bool areAlike(const Term *lhs, const Term *rhs) {
  if (lhs == rhs)
    return true;
  if (lhs->kind != rhs->kind || lhs->operands.size() != rhs->operands.size())
    return false;
  // Two visits to one loop in one task stand for different rounds of it.
  if (lhs->isLeaf()
          ? !lhs->is(Kind::Induction) || lhs->task == rhs->task ||
                lhs->isWorker()
          : lhs->number != rhs->number || lhs->subject != rhs->subject)
    return false;
  if (lhs->is(Kind::Part) && !lhs->operands.empty() &&
      isData(lhs->operands[1]) && isData(rhs->operands[1]))
    return areAlike(lhs->operands[0], rhs->operands[0]);
  return llvm::equal(lhs->operands, rhs->operands, areAlike);
}

/// How many values a remainder or a mask with a constant can have.
static std::optional<int64_t> countValues(const Term *term) {
  if (!term->is(Kind::Apply) || !term->subject || term->operands.size() != 2 ||
      !term->operands[1]->is(Kind::Constant))
    return std::nullopt;
  TypeID op = OperationName::getFromOpaquePointer(term->subject).getTypeID();
  int64_t constant = term->operands[1]->number;
  if (op == TypeID::get<arith::RemUIOp>() ||
      op == TypeID::get<arith::RemSIOp>())
    return constant;
  if (op == TypeID::get<arith::AndIOp>() && constant >= 0 &&
      constant < INT64_MAX)
    return constant + 1;
  return std::nullopt;
}

/// The innermost task whose instances each have a value of their own, if that
/// is then one of at most `numValues`.
static const Task *findOwner(const Term *term,
                             std::optional<int64_t> numValues = std::nullopt) {
  if (term->isWorker() && numValues) {
    std::optional<int64_t> count =
        getConstantIntValue(cast<ParallelOp>(term->getOp()).getCount());
    return count && *count <= *numValues ? term->task : nullptr;
  }
  if (term->isWorker() || term->is(Kind::Opaque))
    return term->task;
  if (std::optional<int64_t> count = countValues(term))
    numValues = count;
  const Task *innermost = nullptr;
  for (const Term *operand : term->operands) {
    const Task *owner = term->is(Kind::Part) && isData(operand)
                            ? nullptr
                            : findOwner(operand, numValues);
    if (owner && (!innermost || owner->depth > innermost->depth))
      innermost = owner;
  }
  return innermost;
}

bool dfops::mayCollide(const Term *lhs, const Moment &lhsAt, const Term *rhs,
                       const Moment &rhsAt) {
  return areAlike(lhs, rhs) && mayRunAtOnce(lhsAt, rhsAt, findOwner(lhs));
}
