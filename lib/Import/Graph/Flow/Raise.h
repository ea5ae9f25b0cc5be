//===- Raise.h - From Switch and Merge to branches and loops --------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_FLOW_RAISE_H
#define DFOPS_LIB_IMPORT_GRAPH_FLOW_RAISE_H

#include "../Graph.h"

namespace mlir::dfops::graph {

/// Moves the nodes that may be dead, and those in loops, into the callees of
/// `Branch` and `Loop` nodes, which it adds to `regions`. Until then, a graph
/// with a loop is in no valid order.
LogicalResult raiseControlFlow(Graph &graph, std::deque<Graph> &regions,
                               MLIRContext *context);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_FLOW_RAISE_H
