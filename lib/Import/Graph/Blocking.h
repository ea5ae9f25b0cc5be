//===- Blocking.h - Which nodes may wait for others -----------------------===//

#ifndef DFOPS_LIB_IMPORT_BLOCKING_H
#define DFOPS_LIB_IMPORT_BLOCKING_H

#include "Graph.h"

namespace mlir::dfops::graph {

class BlockingAnalysis {
public:
  explicit BlockingAnalysis(const GraphLibrary &library) : library(library) {}

  /// Whether the node may need an unordered one to run before it can finish. So
  /// may a loop whose end depends on shared state: it may be polling.
  bool mayBlock(const Node &node);

private:
  using Test = bool (BlockingAnalysis::*)(const Node &);

  bool observesState(const Node &node);
  bool anyCalleeNode(const Node &node, Test test,
                     llvm::StringMap<bool> &answers);
  bool mayPoll(const Graph &condition, const Graph &body);

  const GraphLibrary &library;
  /// By function.
  llvm::StringMap<bool> blocks, observes;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_BLOCKING_H
