//===- Containers.cpp - What the resources that hold elements share -------===//

#include "Containers.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

IntegerAttr graph::getTimeout(NodeBuilder &b) {
  int64_t timeout = b.getInt("timeout_ms");
  if (timeout < -1)
    b.refuse() << "needs a 'timeout_ms' of -1 or more";
  return timeout < 0 ? IntegerAttr() : b.getI64IntegerAttr(timeout);
}

SmallVector<Type> graph::getComponentTypes(NodeBuilder &b, bool mayBePartial) {
  const auto &dtypes = b.getList("component_types").type();
  const auto &shapes = b.getList("shapes").shape();
  if (!shapes.empty() && shapes.size() != dtypes.size()) {
    b.refuse() << "needs as many 'shapes' as 'component_types', or none";
    return {};
  }
  SmallVector<Type> types;
  for (auto [i, dtype] : llvm::enumerate(dtypes)) {
    Type element = b.convertDType(dtype, "component_types");
    if (shapes.empty()) {
      types.push_back(UnrankedTensorType::get(element));
      continue;
    }
    // TensorFlow reads an unknown rank as a scalar where it wants a full shape.
    types.push_back(shapes[int(i)].unknown_rank() && !mayBePartial
                        ? element
                        : getValueType(shapes[int(i)], element));
    if (!mayBePartial && !asTensorType(types.back()).hasStaticShape())
      b.refuse() << "needs 'shapes' that are fully known, unlike "
                 << types.back();
  }
  return types;
}

void graph::expectComponents(NodeBuilder &b, TypeRange given,
                             ArrayRef<Type> components) {
  auto sameElement = [](Type a, Type c) {
    return getElementTypeOrSelf(a) == getElementTypeOrSelf(c);
  };
  if (!llvm::equal(given, components, sameElement))
    b.refuse() << "has the components (" << given << "), but its resource has ("
               << components << ")";
}

void graph::expectResults(NodeBuilder &b, ArrayRef<Type> components) {
  expectComponents(
      b,
      llvm::map_to_vector(
          b.getList("component_types").type(),
          [&](int dtype) { return b.convertDType(dtype, "component_types"); }),
      components);
}

Values graph::prepareBatches(NodeBuilder &b, ValueRange batches,
                             ArrayRef<Type> components) {
  Values prepared;
  SmallVector<int64_t> sizes;
  for (auto [batch, component] : llvm::zip_equal(batches, components)) {
    bool fits = !hasRankZero(batch.getType()) &&
                succeeded(verifyCompatibleShape(batch.getType(),
                                                getBatchType(component)));
    if (fits && hasRank(batch)) {
      sizes.push_back(asTensorType(batch.getType()).getDimSize(0));
      fits = succeeded(verifyCompatibleDims(sizes));
    }
    prepared.push_back(fits ? batch : hideShape(b, batch));
  }
  return prepared;
}

Value graph::getCount(NodeBuilder &b) {
  return b.toIndex(b.withRank(b.input(1), 0));
}

void graph::setBatches(NodeBuilder &b, ValueRange batches, Value exactCount) {
  b.results = batches;
  if (!exactCount)
    return;
  for (Value &batch : b.results) {
    Dims dims = b.getDims(batch);
    dims.front() = exactCount;
    batch = b.convert(batch, b.getTypeOf(dims, getElementType(batch)));
  }
}
