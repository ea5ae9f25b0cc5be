//===- Regions.h - What all branches and loops share ----------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_REGIONS_H
#define DFOPS_LIB_IMPORT_OPS_REGIONS_H

#include "NodeBuilder.h"

namespace mlir::dfops::graph {

/// Builds the function at the end of `block`.
Values inlineInto(NodeBuilder &b, Block &block, const Graph &function,
                  ValueRange arguments);
/// The types of results that come from two places. May refuse the node.
SmallVector<Type> joinAll(NodeBuilder &b, TypeRange lhs, TypeRange rhs);
Values convertAll(NodeBuilder &b, ValueRange values, TypeRange types);

/// Converts a node of version 1 control flow, in a graph that has been raised.
void convertRaised(NodeBuilder &b);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_REGIONS_H
