//===- TensorBuilder.h - Tensor maths from upstream ops -------------------===//
//
// A value of rank 0 is always a scalar, never a tensor. Shapes that turn out
// not to fit are errors at run time, even where the types prove it, since a
// step may fail before it gets there and others must still run.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_TENSORBUILDER_H
#define DFOPS_LIB_IMPORT_TENSORBUILDER_H

#include "Proto.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::dfops::graph {

/// Values of type `index`, constant where that is known.
using Dims = SmallVector<Value>;
using Values = SmallVector<Value>;

inline Type getElementType(Value value) { return getElementTypeOrSelf(value); }
inline bool hasRank(Value value) {
  return !isa<UnrankedTensorType>(value.getType());
}
inline int64_t getRank(Value value) {
  return asTensorType(value.getType()).getRank();
}

/// The most precise type that describes values of both types, or null.
Type joinTypes(Type lhs, Type rhs);

class TensorBuilder : public ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;
  using Predicate = arith::CmpIPredicate;
  using ElementFunction = function_ref<Value(ValueRange)>;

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
  /// Fails the step. The result only keeps the code after it well typed.
  Value fail(const Twine &problem, Type type);
  Values loop(Value count, ValueRange initial,
              function_ref<Values(Value i, ValueRange carried)> body);

  // Tensors of known rank, and scalars.
  Dims getDims(Value value);
  Type getTypeOf(ArrayRef<Value> dims, Type element);
  Value extract(Value value, ValueRange indices);
  Value empty(ArrayRef<Value> dims, Type element);
  Value fill(ArrayRef<Value> dims, Value scalar);
  /// Computes each element from its indices, and from `sources`, which decide
  /// whether the result is worth working out at compile time.
  Value generate(ArrayRef<Value> dims, Type element, ValueRange sources,
                 ElementFunction function);
  Value makeVector(ValueRange scalars, Type element);
  /// Those of `count` candidates that `function` keeps: it returns a condition
  /// and an index.
  Value filter(Value count,
               function_ref<std::pair<Value, Value>(Value i)> function);
  /// The elements of an integer scalar or vector as indices, if their number is
  /// known.
  std::optional<Dims> getIndices(Value value);
  /// A `linalg.generic` with one output, whose element comes last in
  /// `function`.
  Value generic(ValueRange inputs, Value output, ArrayRef<AffineMap> maps,
                ArrayRef<utils::IteratorType> iterators,
                ElementFunction function);

  // Tensors of any rank.
  /// Gives the value another shape type, or fails the step if it does not fit.
  Value convert(Value value, Type type);
  Value withRank(Value value, int64_t rank);
  /// A vector of indices.
  Value getShape(Value value);
  Value getLength(Value vector) {
    return createOrFold<tensor::DimOp>(vector, 0);
  }
  Value getSize(Value value);
  Value getShapeSize(Value shape);
  Value flatten(Value value) { return reshape(value, Dims{getSize(value)}); }
  Value reshape(Value value, ArrayRef<Value> dims);
  Value reshapeTo(Value value, Value shape);
  Value expandDims(Value value, int64_t axis);
  Value concatVectors(ArrayRef<Value> vectors);
  Value sliceVector(Value vector, Value from, Value to);
  void requireSameShape(Value lhsShape, Value rhsShape, const Twine &problem);

  // Broadcasting, as in NumPy.
  /// Applies `function` to the operands' elements.
  Value map(ValueRange operands, Type element, ElementFunction function);
  Value getBroadcastShape(ValueRange shapes);
  Value broadcastTo(Value value, Value shape);
  /// The flat position in shape `from` that is broadcast to `position` in `to`.
  Value getBroadcastSource(Value position, Value from, Value to);

private:
  Value mapRanked(ValueRange operands, Type element, ElementFunction function);
  Value mapUnranked(ValueRange operands, Type element,
                    ElementFunction function);
  /// The size of an axis that is counted from the last; 1 past the first.
  Value getDimFromEnd(Value shape, Value axis);
  Value getBroadcastSize(Value lhs, Value rhs);
  Value extractBroadcast(Value value, ArrayRef<Value> dims, ValueRange indices);
};

/// Whether the compiler can see the value's elements: it is a scalar, a
/// constant or is made of scalars.
bool hasVisibleElements(Value value);

/// A tensor of any rank as one of known rank: `leading` axes, one that stands
/// for any number of axes, and `trailing` axes. One of known rank stays as it
/// is.
class RankedView {
public:
  RankedView(TensorBuilder &builder, Value value, int64_t leading,
             int64_t trailing);
  /// A view in which `axis`, which counts from the end if negative, is its own.
  static RankedView ofAxis(TensorBuilder &builder, Value value, int64_t axis);

  Value get() const { return ranked; }
  /// Another tensor that must have the same axes in the middle.
  Value viewAlike(Value other) const;
  /// Expands the middle of a result that has `leading` axes before it.
  Value restore(Value result, int64_t leading) const;
  /// For an op that has turned the view's own axis into `count` axes.
  Value restoreAround(Value result, int64_t count) const {
    return restore(result, trailing ? 0 : leading - 1 + count);
  }

private:
  TensorBuilder &builder;
  int64_t leading, trailing;
  Value ranked;
  /// The shape that the middle axis stands for; null if the rank was known.
  Value middle;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_TENSORBUILDER_H
