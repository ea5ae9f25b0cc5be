//===- Graph.h - Nodes with their edges resolved --------------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_GRAPH_H
#define DFOPS_LIB_IMPORT_GRAPH_GRAPH_H

#include "../Formats/Proto.h"

#include <deque>

namespace mlir::dfops::graph {

struct Graph;
struct Node;

enum OpFlags : uint8_t {
  /// Its result depends on what other ops have done.
  kObservesState = 1,
  kMayBlock = 2 | kObservesState,
  /// It makes a ref: a variable that ordinary inputs read.
  kMakesRef = 4,
  /// Its output is the ref that is its first input.
  kForwardsRef = 8,
};

inline constexpr int64_t kMostOutputs = 1 << 16;

/// One output of a node.
struct Output {
  const Node *node;
  unsigned index;
};

/// A node that some step needs, or an argument of its function.
struct Node {
  bool has(OpFlags wanted) const { return (flags & wanted) == wanted; }
  StringRef getOp() const { return def ? StringRef(def->op()) : ""; }
  /// The attribute as given, without the op's default.
  const tf::AttrValue *findAttr(StringRef name) const;

  /// Null for the argument of a library function.
  const tf::NodeDef *def = nullptr;
  /// That of the op, or of the function that the op names; null if it is
  /// unknown.
  const tf::OpDef *signature = nullptr;
  /// Unique in the file: `function/node` inside a function.
  std::string name;
  /// A placeholder and a fed tensor are arguments of their step.
  bool isArgument = false;
  unsigned flags = 0;
  /// The functions that it runs: one for a call, the two branches of an `If`,
  /// or the condition and the body of a `While`.
  SmallVector<const Graph *, 0> callees;
  /// A ref or lock comes straight from the node that made it; the nodes that it
  /// passed through on the way are control inputs.
  SmallVector<Output, 2> inputs;
  SmallVector<const Node *, 2> controlInputs;
  /// The position in `Graph::nodes`.
  unsigned position = 0;
};

/// The body of a step or a function.
struct Graph {
  /// Null for a step.
  const tf::OpDef *signature = nullptr;
  /// Each comes after all that it depends on.
  std::deque<Node> nodes;
  SmallVector<const Node *> arguments;
  SmallVector<Output> results;
};

template <typename Function>
void forEachPredecessor(const Node &node, Function function) {
  for (Output input : node.inputs)
    function(*input.node);
  for (const Node *control : node.controlInputs)
    function(*control);
}

/// Looks through `Identity` nodes.
Output skipIdentities(Output output);
/// Whether the output is a variable that ordinary inputs read.
inline bool isRef(Output output) { return output.node->has(kMakesRef); }

Location locate(const Twine &nodeName, MLIRContext *context);
inline Location getLocation(const Node &node, MLIRContext *context) {
  return locate(node.name, context);
}

/// Of the edge `node`, `node:1` or `^node`.
inline StringRef getNodeName(StringRef edge) {
  return edge.ltrim('^').split(':').first;
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_GRAPH_H
