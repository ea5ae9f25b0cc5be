//===- Blocking.cpp - Which nodes may wait for others ---------------------===//

#include "Blocking.h"

#include "Flow/Roles.h"
#include "ResourceNames.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::dfops::graph;

bool BlockingAnalysis::anyCalleeNode(const Node &node, Test test,
                                     DenseMap<const Graph *, bool> &answers) {
  return llvm::any_of(node.callees, [&](const Graph *callee) {
    // A recursive call finds the safe answer.
    if (answers.try_emplace(callee, true).second)
      answers[callee] = llvm::any_of(callee->nodes, [&](const Node &inner) {
        return (this->*test)(inner);
      });
    return answers[callee];
  });
}

bool BlockingAnalysis::observesState(const Node &node) {
  return node.has(kObservesState) ||
         anyCalleeNode(node, &BlockingAnalysis::observesState, observes);
}

bool BlockingAnalysis::mayPoll(const Node &loop) {
  const Graph &condition = *loop.callees[0], &body = *loop.callees[1];
  // Where an argument comes from, other than from outside the loop.
  DenseMap<const Node *, const Node *> origins;
  auto connect = [&](const Graph &graph, ArrayRef<Output> values) {
    for (auto [argument, value] : llvm::zip(graph.arguments, values))
      origins[argument] = value.node;
  };
  connect(condition, body.results);
  connect(body, isRegion(body) ? ArrayRef(condition.results).drop_front()
                               : ArrayRef(body.results));
  // All that the condition's value is computed from, over any number of rounds.
  SetVector<const Node *> sources;
  if (!condition.results.empty())
    sources.insert(condition.results.front().node);
  for (size_t i = 0; i < sources.size(); ++i) {
    const Node &node = *sources[i];
    if (observesState(node))
      return true;
    for (Output input : node.inputs)
      sources.insert(input.node);
    if (const Node *origin = origins.lookup(&node))
      sources.insert(origin);
  }
  return false;
}

/// Whether the op waits only for room, in a queue that is known to be
/// unbounded.
static bool hasRoom(const Node &node) {
  if (!node.getOp().starts_with("QueueEnqueue") &&
      !node.getOp().starts_with("QueueClose"))
    return false;
  if (const tf::AttrValue *cancels = node.findAttr("cancel_pending_enqueues");
      cancels && cancels->b())
    return true;
  if (node.inputs.empty())
    return false;
  const Node &queue = *skipIdentities(node.inputs.front()).node;
  const tf::AttrValue *capacity = queue.findAttr("capacity");
  return isQueueHandle(queue.getOp()) && (!capacity || capacity->i() < 0);
}

bool BlockingAnalysis::mayBlock(const Node &node) {
  if (node.has(kMayBlock))
    return !hasRoom(node);
  if (anyCalleeNode(node, &BlockingAnalysis::mayBlock, blocks))
    return true;
  return (node.getOp() == "While" || getRole(node) == Role::Loop) &&
         node.callees.size() == 2 && mayPoll(node);
}
