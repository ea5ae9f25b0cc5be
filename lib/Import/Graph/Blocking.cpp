//===- Blocking.cpp - Which nodes may wait for others ---------------------===//

#include "Blocking.h"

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

bool BlockingAnalysis::mayPoll(const Graph &condition, const Graph &body) {
  // All that the condition's value is computed from, over any number of rounds.
  SetVector<const Node *> sources;
  for (Output result : condition.results)
    sources.insert(result.node);
  for (size_t i = 0; i < sources.size(); ++i) {
    const Node &node = *sources[i];
    if (observesState(node))
      return true;
    for (Output input : node.inputs)
      sources.insert(input.node);
    // A function's arguments are its first nodes.
    if (node.isArgument && node.position < body.results.size())
      sources.insert(body.results[node.position].node);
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
  return node.getOp() == "While" && node.callees.size() == 2 &&
         mayPoll(*node.callees[0], *node.callees[1]);
}
