//===- Library.h - The steps and functions of a file ----------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_LIBRARY_H
#define DFOPS_LIB_IMPORT_GRAPH_LIBRARY_H

#include "BodyLoader.h"
#include "Instances.h"
#include "Pruning.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace mlir::dfops::graph {

/// Extracts from a GraphDef what its steps need. Failures emit diagnostics and
/// give null.
class GraphLibrary {
public:
  /// `fed` has canonical tensor names.
  GraphLibrary(const tf::GraphDef &file, std::vector<std::string> fed,
               FlagLookup lookup, MLIRContext *context);

  /// Refuses names that stand for two things, and feeds that name no node.
  LogicalResult verify() const;

  /// The nodes that nothing depends on, spelled as steps.
  std::vector<std::string> getDefaultSteps() const;

  /// Its arguments are the placeholders and fed tensors that it needs, named as
  /// tensors. Loads the functions that it uses too.
  const Graph *loadStep(StringRef step);
  /// Reports, all at once, the unsupported ops that loading has met.
  LogicalResult reportUnsupportedOps() const;

private:
  /// Notes the unsupported ops of a graph, loads the functions that it runs,
  /// and raises its control flow.
  LogicalResult link(Graph &graph, Pruning pruning);
  const Graph *loadFunction(const tf::FunctionDef &def, Pruning pruning);

  const tf::GraphDef &file;
  std::vector<std::string> fed;
  Catalog catalog;
  MLIRContext *context;
  NodeIndex mainNodes;
  std::map<std::pair<const tf::FunctionDef *, Pruning>, const Graph *>
      functions;
  FunctionInstances instances;
  std::deque<Graph> graphs;
  /// Node names by op.
  llvm::MapVector<StringRef, std::vector<std::string>> unsupported;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_LIBRARY_H
