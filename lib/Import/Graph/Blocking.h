//===- Blocking.h - Which nodes may wait for others -----------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_BLOCKING_H
#define DFOPS_LIB_IMPORT_GRAPH_BLOCKING_H

#include "Graph.h"

namespace mlir::dfops::graph {

class BlockingAnalysis {
public:
  /// Whether the node may need an unordered one to run before it can finish. So
  /// may a loop whose end depends on shared state: it may be polling.
  bool mayBlock(const Node &node);

private:
  using Test = bool (BlockingAnalysis::*)(const Node &);

  bool observesState(const Node &node);
  bool anyCalleeNode(const Node &node, Test test,
                     DenseMap<const Graph *, bool> &answers);
  bool mayPoll(const Node &loop);

  /// By function.
  DenseMap<const Graph *, bool> blocks, observes;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_BLOCKING_H
