//===- Temporaries.cpp - TensorFlow's rules for temporary variables -------===//

#include "Temporaries.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::dfops::graph {

StringRef getTemporaryName(const Node &node) {
  const tf::AttrValue *name = node.findAttr("var_name");
  return name && !name->s().empty() ? name->s() : node.def->name();
}

/// The nodes from position `first` on that `last` depends on, and itself.
static DenseSet<const Node *> getAncestors(const Node &last, unsigned first) {
  DenseSet<const Node *> ancestors = {&last};
  for (SmallVector<const Node *> worklist = {&last}; !worklist.empty();)
    forEachPredecessor(*worklist.pop_back_val(), [&](const Node &node) {
      if (node.position >= first && ancestors.insert(&node).second)
        worklist.push_back(&node);
    });
  return ancestors;
}

static bool isTemporary(const Node &node) {
  return !node.isArgument && node.getOp() == "TemporaryVariable";
}
static bool isDestroy(const Node *node) {
  return node->getOp() == "DestroyTemporaryVariable";
}

LogicalResult verifyTemporaries(const Graph &graph, MLIRContext *context) {
  llvm::MapVector<const Node *, SmallVector<const Node *>> users;
  for (const Node &node : graph.nodes) {
    if (isTemporary(node))
      users[&node];
    for (Output input : node.inputs)
      if (isTemporary(*input.node))
        users[input.node].push_back(&node);
  }
  auto at = [&](const Node *node) { return getLocation(*node, context); };
  for (Output result : graph.results)
    if (isTemporary(*result.node))
      return emitError(at(result.node)) << "a temporary cannot be fetched; "
                                           "fetch its DestroyTemporaryVariable";

  llvm::StringMap<const Node *> lastDestroys;
  for (auto &[temporary, uses] : users) {
    auto *found = llvm::find_if(uses, isDestroy);
    if (found == uses.end())
      return emitError(at(temporary))
             << "temporary is never destroyed; add a DestroyTemporaryVariable "
                "that the step needs";
    const Node *destroy = *found;
    StringRef name = getTemporaryName(*temporary);
    if (getTemporaryName(*destroy) != name)
      return (emitError(at(destroy))
              << "destroys '" << getTemporaryName(*destroy)
              << "', but its input is another temporary")
                 .attachNote(at(temporary))
             << "this one is named '" << name << "'";
    DenseSet<const Node *> before =
        getAncestors(*destroy, uses.front()->position);
    for (const Node *use : uses)
      if (!before.contains(use))
        return (emitError(at(use))
                << "uses the temporary '" << temporary->name
                << "', but is not ordered before its destroy")
                   .attachNote(at(destroy))
               << "destroyed here; make this node depend on the use";
    const Node *previous = std::exchange(lastDestroys[name], destroy);
    if (previous &&
        !getAncestors(*temporary, previous->position).contains(previous))
      return (emitError(at(temporary))
              << "another temporary named '" << name << "' may still be alive")
                 .attachNote(at(previous))
             << "make it depend on this destroy, or rename it";
  }
  return success();
}

} // namespace mlir::dfops::graph
