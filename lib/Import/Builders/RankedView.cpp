//===- RankedView.cpp - A tensor of any rank as a ranked one --------------===//

#include "RankedView.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

RankedView::RankedView(ShapeBuilder &builder, Value value, int64_t leading,
                       int64_t trailing)
    : builder(builder), leading(leading), trailing(trailing), ranked(value) {
  if (hasRank(value))
    return;
  Value shape = builder.getShape(value);
  Value count =
      builder.sub(builder.getLength(shape), builder.index(leading + trailing));
  builder.require(builder.less(builder.index(-1), count),
                  "the tensor needs at least " + Twine(leading + trailing) +
                      " dimensions");
  auto dimAt = [&](Value axis, int64_t offset) {
    return builder.extract(shape, builder.add(axis, builder.index(offset)));
  };
  middle = builder.sliceVector(shape, builder.index(leading),
                               builder.add(builder.index(leading), count));
  Dims dims;
  for (int64_t axis : llvm::seq(leading))
    dims.push_back(dimAt(builder.index(0), axis));
  dims.push_back(builder.getShapeSize(middle));
  for (int64_t axis : llvm::seq(trailing))
    dims.push_back(dimAt(count, leading + axis));
  ranked = builder.reshape(value, dims);
}

RankedView RankedView::ofAxis(ShapeBuilder &builder, Value value,
                              int64_t axis) {
  return {builder, value, axis < 0 ? 0 : axis + 1, axis < 0 ? -axis : 0};
}

Value RankedView::viewAlike(Value other) const {
  if (!middle)
    return builder.withRank(other, getRank(ranked));
  RankedView view(
      builder,
      builder.convert(other, UnrankedTensorType::get(getElementType(other))),
      leading, trailing);
  builder.requireSameShape(middle, view.middle, "the inputs' shapes disagree");
  return view.ranked;
}

Value RankedView::restore(Value result, int64_t before) const {
  if (!middle || !hasRank(result))
    return result;
  Dims dims = builder.getDims(result);
  Type type = builder.getIndexType();
  Value first = builder.makeVector(ArrayRef(dims).take_front(before), type),
        last = builder.makeVector(ArrayRef(dims).drop_front(before + 1), type);
  return builder.reshapeTo(result,
                           builder.concatVectors({first, middle, last}));
}
