//===- ScalarBuilder.h - Numbers, loops and errors ------------------------===//

#ifndef DFOPS_LIB_IMPORT_BUILDERS_SCALARBUILDER_H
#define DFOPS_LIB_IMPORT_BUILDERS_SCALARBUILDER_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::dfops::graph {

/// Values of type `index`, constant where that is known.
using Dims = SmallVector<Value>;
using Values = SmallVector<Value>;

inline Type getElementType(Value value) { return getElementTypeOrSelf(value); }

class ScalarBuilder : public ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;
  using Predicate = arith::CmpIPredicate;

  // Scalars. These fold.
  Value index(int64_t value) {
    return arith::ConstantIndexOp::create(*this, value);
  }
  Value number(double value, Type type);
  Value add(Value lhs, Value rhs) {
    return createOrFold<arith::AddIOp>(lhs, rhs);
  }
  Value sub(Value lhs, Value rhs) {
    return createOrFold<arith::SubIOp>(lhs, rhs);
  }
  Value mul(Value lhs, Value rhs) {
    return createOrFold<arith::MulIOp>(lhs, rhs);
  }
  /// Of sizes; a zero divisor counts as one.
  Value div(Value lhs, Value rhs) {
    return createOrFold<arith::DivUIOp>(lhs, max(rhs, index(1)));
  }
  Value rem(Value lhs, Value rhs) {
    return createOrFold<arith::RemUIOp>(lhs, max(rhs, index(1)));
  }
  Value min(Value lhs, Value rhs) {
    return createOrFold<arith::MinSIOp>(lhs, rhs);
  }
  Value max(Value lhs, Value rhs) {
    return createOrFold<arith::MaxSIOp>(lhs, rhs);
  }
  Value both(Value lhs, Value rhs) {
    return createOrFold<arith::AndIOp>(lhs, rhs);
  }
  Value either(Value lhs, Value rhs) {
    return createOrFold<arith::OrIOp>(lhs, rhs);
  }
  Value compare(Predicate predicate, Value lhs, Value rhs) {
    return createOrFold<arith::CmpIOp>(predicate, lhs, rhs);
  }
  Value equal(Value lhs, Value rhs) { return compare(Predicate::eq, lhs, rhs); }
  Value equal(Value lhs, int64_t rhs) { return equal(lhs, index(rhs)); }
  Value less(Value lhs, Value rhs) { return compare(Predicate::slt, lhs, rhs); }
  Value isNegative(Value value) { return less(value, index(0)); }
  /// Whether `0 <= value < bound`.
  Value isBelow(Value value, Value bound) {
    return compare(Predicate::ult, value, bound);
  }
  Value select(Value condition, Value ifTrue, Value ifFalse) {
    return createOrFold<arith::SelectOp>(condition, ifTrue, ifFalse);
  }
  Value product(ArrayRef<Value> dims);
  /// As TensorFlow's `Cast`; `index` counts as a signed integer.
  Value castScalar(Value value, Type type);
  Value toIndex(Value value) { return castScalar(value, getIndexType()); }
  Value signless(Value value);
  Value withSignedness(Value value, Type element);

  // Control flow and errors.
  void require(Value condition, const Twine &problem);
  /// With another code than `InvalidArgument`.
  void require(Value condition, ErrorCode code, const Twine &problem);
  /// Fails the step. The result only keeps the code after it well typed.
  Value fail(const Twine &problem, Type type);
  Values loop(Value count, ValueRange initial,
              function_ref<Values(Value i, ValueRange carried)> body);
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_BUILDERS_SCALARBUILDER_H
