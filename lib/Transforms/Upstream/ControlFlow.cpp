//===- ControlFlow.cpp - Loops and switches that upstream lowers wrongly --===//

#include "Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;
using Predicate = arith::CmpIPredicate;

static bool mayWrap(Value end, Value step, bool isUnsigned) {
  APInt last, stride;
  if (matchPattern(step, m_One()))
    return false;
  if (!matchPattern(end, m_ConstantInt(&last)) ||
      !matchPattern(step, m_ConstantInt(&stride)))
    return true;
  bool wraps = false;
  (void)(isUnsigned ? last.uadd_ov(stride, wraps)
                    : last.sadd_ov(stride, wraps));
  return wraps;
}

/// Upstream adds the step and then compares, so a loop that ends near the top
/// of its type wraps around and goes on. This makes such a loop count its
/// rounds instead, from a start at which every count fits.
static void countRounds(Operation *loop, Value position, Value &begin,
                        Value &end, Value &step, bool isUnsigned) {
  if (!mayWrap(end, step, isUnsigned))
    return;
  ImplicitLocOpBuilder builder(loop->getLoc(), loop);
  Type type = step.getType();
  Value one = arith::ConstantOp::create(builder, builder.getOneAttr(type));
  Value isEmpty = arith::CmpIOp::create(
      builder, isUnsigned ? Predicate::uge : Predicate::sge, begin, end);
  Value laterRounds = arith::DivUIOp::create(
      builder,
      arith::SubIOp::create(builder, arith::SubIOp::create(builder, end, begin),
                            one),
      step);
  Value last = arith::AddIOp::create(builder, begin, laterRounds);
  end = arith::SelectOp::create(builder, isEmpty, begin,
                                arith::AddIOp::create(builder, last, one));

  builder.setInsertionPointToStart(position.getParentBlock());
  auto rounds = arith::SubIOp::create(builder, position, begin);
  position.replaceAllUsesExcept(
      arith::AddIOp::create(builder, begin,
                            arith::MulIOp::create(builder, rounds, step)),
      rounds);
  step = one;
}

static void expand(scf::ForOp loop) {
  Value begin = loop.getLowerBound(), end = loop.getUpperBound(),
        step = loop.getStep();
  countRounds(loop, loop.getInductionVar(), begin, end, step,
              loop.getUnsignedCmp());
  loop.setUpperBound(end);
  loop.setStep(step);
}

static void expand(scf::ParallelOp loop) {
  SmallVector<Value> begins = loop.getLowerBound(), ends = loop.getUpperBound(),
                     steps = loop.getStep();
  for (auto [position, begin, end, step] :
       llvm::zip_equal(loop.getInductionVars(), begins, ends, steps))
    countRounds(loop, position, begin, end, step, /*isUnsigned=*/false);
  loop.getUpperBoundMutable().assign(ends);
  loop.getStepMutable().assign(steps);
}

static void expand(scf::ForallOp loop) {
  if (loop.isNormalized())
    return;
  OpBuilder builder(loop);
  SmallVector<Value> begins = loop.getLowerBound(builder),
                     ends = loop.getUpperBound(builder),
                     steps = loop.getStep(builder);
  for (auto [position, begin, end, step] :
       llvm::zip_equal(loop.getInductionVars(), begins, ends, steps))
    countRounds(loop, position, begin, end, step, /*isUnsigned=*/false);
  SmallVector<int64_t> dynamic(loop.getRank(), ShapedType::kDynamic);
  loop.getDynamicUpperBoundMutable().assign(ends);
  loop.setStaticUpperBound(dynamic);
  loop.getDynamicStepMutable().assign(steps);
  loop.setStaticStep(dynamic);
}

/// Upstream cuts the value and the cases to 32 bits, so it is given the number
/// of the case. LLVM makes a switch of the comparisons again.
static void expand(scf::IndexSwitchOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto index = [&](int64_t value) -> Value {
    return arith::ConstantIndexOp::create(builder, value);
  };
  ArrayRef<int64_t> cases = op.getCases();
  if (llvm::all_of(cases, llvm::isUInt<31>)) {
    Value unused = index(uint32_t(INT32_MIN));
    return op.getArgMutable().assign(
        arith::MinUIOp::create(builder, op.getArg(), unused));
  }
  Value number = index(std::ssize(cases));
  for (auto [i, value] : llvm::enumerate(cases))
    number = arith::SelectOp::create(
        builder,
        arith::CmpIOp::create(builder, Predicate::eq, op.getArg(),
                              index(value)),
        index(int64_t(i)), number);
  op.getArgMutable().assign(number);
  op.setCases(llvm::to_vector(llvm::seq<int64_t>(std::ssize(cases))));
}

void dfops::expandControlFlow(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case<scf::ForOp, scf::ParallelOp, scf::ForallOp, scf::IndexSwitchOp>(
          [](auto typed) { expand(typed); });
}
