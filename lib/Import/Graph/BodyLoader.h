//===- BodyLoader.h - The nodes that some roots need ----------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_BODYLOADER_H
#define DFOPS_LIB_IMPORT_GRAPH_BODYLOADER_H

#include "Catalog.h"
#include "Graph.h"

namespace mlir::dfops::graph {

using NodeIndex = llvm::StringMap<const tf::NodeDef *>;

/// Copies into a graph the nodes that some roots depend on, in a valid order
/// but for the edges from a NextIteration to a Merge.
class BodyLoader {
public:
  /// The graph has its signature if it is a function's. `fed` has canonical
  /// tensor names.
  BodyLoader(Graph &graph, const Catalog &catalog, const NodeIndex &defs,
             ArrayRef<std::string> fed, MLIRContext *context);

  /// Loads what `edge` names, for the step or function that `user` describes.
  /// Unless it is a control edge, its tensor becomes a result.
  LogicalResult addRoot(StringRef edge, const Twine &user);

private:
  struct BackEdge {
    Node *merge;
    size_t position;
    StringRef edge;
  };

  Node &addNode(const tf::NodeDef *def, StringRef name);
  void addArgument(StringRef name, const tf::NodeDef *def);
  const Node *findArgument(StringRef edge);
  FailureOr<const tf::NodeDef *> findUnloaded(StringRef edge,
                                              Complain complain);
  bool hasRole(const tf::NodeDef *def, Role role) const;
  bool isBackEdge(const tf::NodeDef &user, StringRef edge);
  LogicalResult closeLoops();
  LogicalResult load(const tf::NodeDef &root);
  LogicalResult finish(const tf::NodeDef &def, Complain complain);
  FailureOr<SmallVector<Output, 1>> resolve(StringRef edge, Complain complain);

  Graph &graph;
  const Catalog &catalog;
  const NodeIndex &defs;
  ArrayRef<std::string> fed;
  MLIRContext *context;
  /// Of the nodes' names; empty for a step.
  std::string prefix;
  llvm::StringMap<const Node *> arguments;
  DenseMap<const tf::NodeDef *, const Node *> loaded;
  /// Those whose source may not be loaded yet.
  SmallVector<BackEdge> backEdges;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_BODYLOADER_H
