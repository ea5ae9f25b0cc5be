//===- ShapeBuilder.h - Shapes of tensors of any rank ---------------------===//
//
// Shapes that turn out not to fit are errors at run time, even where the types
// prove it, since a step may fail before it gets there and others must still
// run.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_BUILDERS_SHAPEBUILDER_H
#define DFOPS_LIB_IMPORT_BUILDERS_SHAPEBUILDER_H

#include "RankedBuilder.h"

namespace mlir::dfops::graph {

class ShapeBuilder : public RankedBuilder {
public:
  using RankedBuilder::RankedBuilder;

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
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_BUILDERS_SHAPEBUILDER_H
