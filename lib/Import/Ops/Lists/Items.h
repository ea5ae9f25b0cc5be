//===- Items.h - What the imports of lists, arrays and stacks share -------===//

#ifndef DFOPS_LIB_IMPORT_OPS_LISTS_ITEMS_H
#define DFOPS_LIB_IMPORT_OPS_LISTS_ITEMS_H

#include "../NodeBuilder.h"

#include "DfOps/Dialect/DfOps/Families/Lists.h"

namespace mlir::dfops::graph {

/// What the compiler can see of a shape in which -1 is unknown, as a type.
Type describeItems(NodeBuilder &b, Value shape, Type element);
/// The inverse.
Value spellShape(NodeBuilder &b, Type type);

/// Adds what `hint` knows of the shape, unless the two disagree.
Type refineType(Type type, Type hint);
inline Value narrow(NodeBuilder &b, Value value, Type hint) {
  return b.convert(value, refineType(value.getType(), hint));
}
/// For `count` items of the type `hint`, stacked.
Value narrowBatch(NodeBuilder &b, Value batch, Value count, Type hint);

inline Value toCount(NodeBuilder &b, Value scalar) {
  return b.toIndex(b.withRank(scalar, 0));
}
/// For an op that takes a tensor, and checks its rank when it runs.
inline Value toTensor(NodeBuilder &b, Value value) {
  return b.convert(value, asTensorType(value.getType()));
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_LISTS_ITEMS_H
