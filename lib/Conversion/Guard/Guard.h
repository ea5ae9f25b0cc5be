//===- Guard.h - Building the assertions for one op -----------------------===//

#ifndef DFOPS_LIB_CONVERSION_GUARD_GUARD_H
#define DFOPS_LIB_CONVERSION_GUARD_GUARD_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace mlir::dfops {

/// Builds before the op, and leaves out the assertions that fold.
class Guard : public ImplicitLocOpBuilder {
public:
  using Predicate = arith::CmpIPredicate;

  explicit Guard(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op), op(op) {}

protected:
  /// In every lane, if the type is a vector.
  Value splat(TypedAttr number, Type type) {
    auto vector = dyn_cast<VectorType>(type);
    return arith::ConstantOp::create(
        *this,
        vector ? TypedAttr(DenseElementsAttr::get(vector, number)) : number);
  }
  static unsigned getIntegerWidth(Type type) {
    type = getElementTypeOrSelf(type);
    return type.isIndex() ? IndexType::kInternalStorageBitWidth
                          : type.getIntOrFloatBitWidth();
  }
  Value integer(const APInt &value, Type type) {
    return splat(getIntegerAttr(getElementTypeOrSelf(type), value), type);
  }
  Value integer(int64_t value, Type type) {
    return integer(
        APInt(64, value, /*isSigned=*/true).sextOrTrunc(getIntegerWidth(type)),
        type);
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
    if (matchPattern(condition, m_One()))
      return;
    if (auto lanes = dyn_cast<VectorType>(condition.getType()))
      condition = vector::ReductionOp::create(
          *this, vector::CombiningKind::AND,
          createOrFold<vector::ShapeCastOp>(
              VectorType::get(lanes.getNumElements(), getI1Type()), condition));
    cf::AssertOp::create(*this, condition, describe(problem));
  }
  void require(Predicate predicate, Value lhs, Value rhs, StringRef problem) {
    require(compare(predicate, lhs, rhs), problem);
  }

  Operation *op;
};

/// Indices, sizes and shapes, of memrefs too.
void guardTensorOp(Operation *op);
/// Divisors, steps and all that upstream makes poison. It may erase the op.
void guardScalarOp(Operation *op);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_GUARD_GUARD_H
