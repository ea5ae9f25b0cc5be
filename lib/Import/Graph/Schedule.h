//===- Schedule.h - From a partial order to tasks -------------------------===//
//
// A node's *waits* are the nodes that may block among it and all that it
// depends on. One node may follow another in a task only if it has all of that
// one's waits, so that no order is added that could keep it from running. Nodes
// that cannot block therefore come as early as they can, and never need a task.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_SCHEDULE_H
#define DFOPS_LIB_IMPORT_GRAPH_SCHEDULE_H

#include "Blocking.h"

namespace mlir::dfops::graph {

struct Schedule {
  /// Task 0 is the code that starts and joins all others.
  static constexpr unsigned kMainTask = 0;

  struct Task {
    /// How many nodes of the main task come before its spawn, and its join.
    size_t spawnAfter = 0, joinAfter = SIZE_MAX;
  };

  Schedule(const Graph &graph, BlockingAnalysis &blocking);

  unsigned getTask(const Node &node) const { return taskOfNode[node.position]; }

  /// All nodes. No node waits for a later one.
  std::vector<const Node *> order;
  std::vector<Task> tasks;
  std::vector<unsigned> taskOfNode;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_SCHEDULE_H
