//===- Containers.h - What the resources that hold elements share ---------===//

#ifndef DFOPS_LIB_IMPORT_OPS_CONTAINERS_H
#define DFOPS_LIB_IMPORT_OPS_CONTAINERS_H

#include "NodeBuilder.h"

namespace mlir::dfops::graph {

IntegerAttr getTimeout(NodeBuilder &b);
/// Without `shapes`, the components have unknown rank.
SmallVector<Type> getComponentTypes(NodeBuilder &b, bool mayBePartial = false);

void expectComponents(NodeBuilder &b, TypeRange given,
                      ArrayRef<Type> components);
/// As above, for the attribute `component_types`.
void expectResults(NodeBuilder &b, ArrayRef<Type> components);

/// For a shape that an op's verifier would refuse, so that the runtime judges.
inline Value hideShape(NodeBuilder &b, Value value) {
  return b.convert(value, UnrankedTensorType::get(getElementType(value)));
}
/// Hides the shapes that are not those of batches of one size.
Values prepareBatches(NodeBuilder &b, ValueRange batches,
                      ArrayRef<Type> components);

/// The second input, as an index.
Value getCount(NodeBuilder &b);
/// Puts a constant batch size into the results' types.
void setBatches(NodeBuilder &b, ValueRange batches, Value exactCount);

template <typename Op>
void convertSize(NodeBuilder &b) {
  b.setResult(b.castScalar(Op::create(b, b.input(0)), b.getI32Type()));
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_CONTAINERS_H
