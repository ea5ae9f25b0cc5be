//===- TensorBuilder.h - Element-wise maths with broadcasting -------------===//

#ifndef DFOPS_LIB_IMPORT_BUILDERS_TENSORBUILDER_H
#define DFOPS_LIB_IMPORT_BUILDERS_TENSORBUILDER_H

#include "ShapeBuilder.h"

namespace mlir::dfops::graph {

/// Broadcasts as NumPy does.
class TensorBuilder : public ShapeBuilder {
public:
  using ShapeBuilder::ShapeBuilder;

  /// Applies `function` to the operands' elements.
  Value map(ValueRange operands, Type element, ElementFunction function);
  Value canBroadcast(Value lhsShape, Value rhsShape);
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

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_BUILDERS_TENSORBUILDER_H
