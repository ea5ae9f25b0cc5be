//===- Partition.h - Which items share a branch ---------------------------===//
//
// Items under one predicate that are connected go into one branch. It is cut in
// two only where something outside must run in the middle of it, as between a
// conditional and its gradient.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_FLOW_PARTITION_H
#define DFOPS_LIB_IMPORT_GRAPH_FLOW_PARTITION_H

#include "Places.h"

namespace mlir::dfops::graph::flow {

/// One item that has no more literals, or the items of both sides of a branch.
using Part = std::vector<Item *>;

/// Divides items that agree on their first `depth` literals by the next. Both
/// the items and the parts come after those that they depend on.
std::vector<Part> partition(ArrayRef<Item *> items, size_t depth);

/// Whether the item is a result of the branch on literal number `depth`.
inline bool joinsAt(const Item &item, size_t depth) {
  return item.role == Role::Join && item.place.literals.size() == depth + 1;
}

} // namespace mlir::dfops::graph::flow

#endif // DFOPS_LIB_IMPORT_GRAPH_FLOW_PARTITION_H
