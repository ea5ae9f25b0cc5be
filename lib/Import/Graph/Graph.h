//===- Graph.h - Nodes with their edges resolved --------------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_H
#define DFOPS_LIB_IMPORT_GRAPH_H

#include "Proto.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

#include <deque>

namespace mlir::dfops::graph {

struct Node;
struct OpInfo;

/// One output of a node.
struct Output {
  const Node *node;
  unsigned index;
};

/// A node that some step needs, or an argument of its function.
struct Node {
  bool isArgument() const { return !info; }
  StringRef getOp() const { return def ? StringRef(def->op()) : ""; }
  const tf::AttrValue *findAttr(StringRef name) const;

  /// Null for the argument of a library function.
  const tf::NodeDef *def = nullptr;
  /// Unique in the file: `function/node` inside a function.
  std::string name;
  /// Null for an argument.
  const OpInfo *info = nullptr;
  /// A ref or lock comes straight from the node that made it; the nodes that it
  /// passed through on the way are control inputs.
  SmallVector<Output, 2> inputs;
  SmallVector<const Node *, 2> controlInputs;
  /// The position in `Graph::nodes`.
  unsigned position = 0;
};

/// The body of a step or a function.
struct Graph {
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

Location getLocation(const Node &node, MLIRContext *context);

/// Extracts from a GraphDef what its steps need. Failures emit diagnostics and
/// give null.
class GraphLibrary {
public:
  /// `fed` has canonical tensor names.
  GraphLibrary(const tf::GraphDef &file, std::vector<std::string> fed,
               MLIRContext *context);

  /// Refuses duplicate names, and feeds that name no node.
  LogicalResult verify() const;

  /// The nodes that nothing depends on, spelled as steps.
  std::vector<std::string> getDefaultSteps() const;

  /// Its arguments are the placeholders and fed tensors that it needs, named as
  /// tensors. Loads the functions that it uses too.
  const Graph *loadStep(StringRef step);
  /// Reports, all at once, the unsupported ops that loading has met.
  LogicalResult reportUnsupportedOps() const;

  /// The names of the functions that a node runs.
  SmallVector<StringRef> getCallees(const Node &node) const;
  const Graph &getFunction(StringRef name) const { return *functions.at(name); }
  const tf::FunctionDef *findFunctionDef(StringRef name) const {
    return functionDefs.lookup(name);
  }
  const tf::GraphDef &getFile() const { return file; }

private:
  class Loader;
  using NodeIndex = llvm::StringMap<const tf::NodeDef *>;

  const OpInfo *findOp(const tf::NodeDef &def) const;
  LogicalResult loadCallees(const Graph &graph);

  const tf::GraphDef &file;
  std::vector<std::string> fed;
  MLIRContext *context;
  NodeIndex mainNodes;
  llvm::StringMap<const tf::FunctionDef *> functionDefs;
  llvm::StringMap<const Graph *> functions;
  std::deque<Graph> graphs;
  /// Node names by op.
  llvm::MapVector<StringRef, std::vector<std::string>> unsupported;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_H
