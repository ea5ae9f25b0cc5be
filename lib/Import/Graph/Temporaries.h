//===- Temporaries.h - TensorFlow's rules for temporary variables ---------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_TEMPORARIES_H
#define DFOPS_LIB_IMPORT_GRAPH_TEMPORARIES_H

#include "Graph.h"

namespace mlir::dfops::graph {

/// Checks what only the graph shows, before it is put in one order: that each
/// temporary has one destroy, under its own name and after all of its uses, and
/// that no two of one name can be alive at once.
LogicalResult verifyTemporaries(const Graph &graph, MLIRContext *context);

/// `var_name`, or else the node's own name.
StringRef getTemporaryName(const Node &node);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_TEMPORARIES_H
