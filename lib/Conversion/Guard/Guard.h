//===- Guard.h - Building the assertions for one op -----------------------===//

#ifndef DFOPS_LIB_CONVERSION_GUARD_GUARD_H
#define DFOPS_LIB_CONVERSION_GUARD_GUARD_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Matchers.h"

namespace mlir::dfops {

/// Builds before the op, and leaves out the assertions that fold.
class Guard : public ImplicitLocOpBuilder {
public:
  using Predicate = arith::CmpIPredicate;

  explicit Guard(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op), op(op) {}

protected:
  Value integer(int64_t value, Type type) {
    return arith::ConstantOp::create(*this, getIntegerAttr(type, value));
  }
  Value index(OpFoldResult value) {
    return getValueOrCreateConstantIndexOp(*this, getLoc(), value);
  }
  Value index(int64_t value) { return integer(value, getIndexType()); }
  Value compare(Predicate predicate, Value lhs, Value rhs) {
    return createOrFold<arith::CmpIOp>(predicate, lhs, rhs);
  }

  std::string describe(StringRef problem) const {
    return (op->getName().getStringRef() + ": " + problem).str();
  }
  void require(Value condition, StringRef problem) {
    if (!matchPattern(condition, m_One()))
      cf::AssertOp::create(*this, condition, describe(problem));
  }
  void require(Predicate predicate, Value lhs, Value rhs, StringRef problem) {
    require(compare(predicate, lhs, rhs), problem);
  }

  Operation *op;
};

/// Indices, sizes and shapes.
void guardTensorOp(Operation *op);
/// Divisors, steps and all that upstream makes poison. It may erase the op.
void guardScalarOp(Operation *op);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_GUARD_GUARD_H
