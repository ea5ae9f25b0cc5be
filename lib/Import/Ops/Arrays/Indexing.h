//===- Indexing.h - Axes and positions in tensors of any rank -------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_ARRAYS_INDEXING_H
#define DFOPS_LIB_IMPORT_OPS_ARRAYS_INDEXING_H

#include "../../Builders/Scalar.h"
#include "../NodeBuilder.h"

/// Axes, ranks and positions are values of type `index`. All of this folds
/// where they are constants, so that known shapes stay known.
namespace mlir::dfops::graph::arrays {

// Scalars.
inline Value isAtMost(NodeBuilder &b, Value lhs, Value rhs) {
  return b.compare(arith::CmpIPredicate::sle, lhs, rhs);
}
inline Value negate(NodeBuilder &b, Value condition) {
  return (!Scalar{&b, condition}).value;
}
inline Value plus(NodeBuilder &b, Value value, int64_t amount) {
  return b.add(value, b.index(amount));
}
/// Of an input that must be a scalar.
inline Value readIndex(NodeBuilder &b, Value scalar) {
  return b.toIndex(b.withRank(scalar, 0));
}
/// Likewise, and it must not be negative.
Value readSize(NodeBuilder &b, Value scalar, const Twine &what);
/// Of an input that must have one element, whatever its rank.
Value readOnlyIndex(NodeBuilder &b, Value tensor);
inline Value indexAt(NodeBuilder &b, Value tensor, ValueRange at) {
  return b.toIndex(b.extract(tensor, at));
}

// Control flow.
Value choose(NodeBuilder &b, Value condition, function_ref<Value()> ifTrue,
             function_ref<Value()> ifFalse);
/// A loop with one carried value.
Value iterate(NodeBuilder &b, Value count, Value initial,
              function_ref<Value(Value i, Value soFar)> step);
/// Likewise, but unrolled if it is as short as a shape.
Value foldAxes(NodeBuilder &b, Value count, Value initial,
               function_ref<Value(Value i, Value soFar)> step);
void requireEach(NodeBuilder &b, Value count, const Twine &problem,
                 function_ref<Value(Value i)> holds);

// Shapes.
inline Value countAxes(NodeBuilder &b, Value tensor) {
  return b.getLength(b.getShape(tensor));
}
inline Value makeShape(NodeBuilder &b, ValueRange dims) {
  return b.makeVector(dims, b.getIndexType());
}
void requireAxes(NodeBuilder &b, Value tensor, int64_t least);
/// Makes the axis count from the first, or fails the step.
Value toAxis(NodeBuilder &b, Value axis, Value rank);
/// The product of the sizes from axis `from` up to `to`.
Value getSizeOfAxes(NodeBuilder &b, Value shape, Value from, Value to);
/// How far apart neighbours along each axis are in the flat tensor.
Value getStrides(NodeBuilder &b, Value shape);
/// Replaces `count` sizes, from axis `from` on, with those of `middle`.
Value splice(NodeBuilder &b, Value shape, Value from, Value count,
             Value middle);

// Elements.
inline Value insert(NodeBuilder &b, Value item, Value tensor, ValueRange at) {
  return tensor::InsertOp::create(b, item, tensor, at);
}
Value addTo(NodeBuilder &b, Value item, Value tensor, ValueRange at);
Value castElements(NodeBuilder &b, Value tensor, Type element);
/// A tensor in which each element is its own flat position.
Value getPositions(NodeBuilder &b, Value shape);
/// The gradient of an op that copies elements from a tensor of `shape`.
/// `positions` is what the op makes of `getPositions`.
Value sumAtPositions(NodeBuilder &b, Value gradient, Value positions,
                     Value shape);
/// The element of the vector, or `otherwise` if the position is negative.
inline Value extractOr(NodeBuilder &b, Value vector, Value position,
                       Value otherwise) {
  return choose(
      b, b.isNegative(position), [&] { return otherwise; },
      [&] { return b.extract(vector, position); });
}

/// The elements of a vector at `positions`.
Value take(NodeBuilder &b, Value vector, Value positions);
/// A tensor of `shape` and of the source's rank, in which each coordinate
/// stands for another of the source. Outside the source is `padding`, if any.
Value remap(NodeBuilder &b, Value source, Value shape,
            function_ref<Value(Value axis, Value coordinate)> getSource,
            Value padding = nullptr);

/// A tensor as three axes: all before `axis`, that one, and all after it.
struct AxisView {
  AxisView(NodeBuilder &b, Value tensor, Value givenAxis);
  /// Gives a result of three axes the tensor's others back.
  Value restore(Value result) const;
  /// The slices at `positions` along the axis.
  Value take(Value positions) const;

  NodeBuilder &b;
  Value shape, axis, outer, length, inner, cube;
};

/// A tensor as a matrix, with a row for each element of its leading axes.
struct RowView {
  RowView(NodeBuilder &b, Value tensor, Value numLeading);
  /// Gives the rows of a matrix the shape of the tensor's.
  Value restore(Value result) const;

  NodeBuilder &b;
  Value leadingShape, rowShape, numRows, rowSize, matrix;
};

} // namespace mlir::dfops::graph::arrays

#endif // DFOPS_LIB_IMPORT_OPS_ARRAYS_INDEXING_H
