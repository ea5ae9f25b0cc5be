//===- Items.cpp - What the imports of lists, arrays and stacks share -----===//

#include "Items.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

Type graph::describeItems(NodeBuilder &b, Value shape, Type element) {
  std::optional<Dims> dims = hasRank(shape) && getRank(shape) == 1
                                 ? b.getIndices(shape)
                                 : std::nullopt;
  return dims ? b.getTypeOf(*dims, element) : UnrankedTensorType::get(element);
}

Value graph::spellShape(NodeBuilder &b, Type type) {
  TensorType tensor = asTensorType(type);
  if (!tensor.hasRank())
    return b.index(-1);
  Dims dims;
  for (int64_t dim : tensor.getShape())
    dims.push_back(b.index(ShapedType::isDynamic(dim) ? -1 : dim));
  return b.makeVector(dims, b.getIndexType());
}

Type graph::refineType(Type type, Type hint) {
  TensorType own = asTensorType(type), other = asTensorType(hint);
  if (!other.hasRank() || failed(verifyCompatibleShape(own, other)))
    return type;
  SmallVector<int64_t> shape(other.getShape());
  if (own.hasRank())
    for (auto [dim, known] : llvm::zip_equal(shape, own.getShape()))
      dim = ShapedType::isDynamic(known) ? dim : known;
  return getValueType(shape, own.getElementType());
}

Value graph::narrowBatch(NodeBuilder &b, Value batch, Value count, Type hint) {
  TensorType type =
      asTensorType(refineType(batch.getType(), getBatchType(hint)));
  if (!type.hasRank())
    return batch;
  Dims dims = {count};
  for (int64_t dim : type.getShape().drop_front())
    dims.push_back(b.index(dim));
  return b.convert(batch, b.getTypeOf(dims, type.getElementType()));
}
