//===- ResourceNames.h - The identity, type and device of handle nodes ----===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_RESOURCENAMES_H
#define DFOPS_LIB_IMPORT_GRAPH_RESOURCENAMES_H

#include "Graph.h"

#include "DfOps/Dialect/DfOps/Device.h"

#include <map>
#include <set>

namespace mlir::dfops::graph {

/// Whether the op names a queue, of any kind.
bool isQueueHandle(StringRef op);

/// What the whole file says about each resource, so that all of its handles can
/// be given one name, type and device.
class ResourceNames {
public:
  ResourceNames(const tf::GraphDef &file, MLIRContext *context);

  /// The `shared_name`, or else the node's name, made unique.
  std::string getName(const Node &handle) const;
  /// The nodes that have its container and `shared_name`, of any op.
  ArrayRef<const tf::NodeDef *> getNamesakes(const Node &node) const;
  /// For a variable or temporary: a type that every value of it has, given what
  /// this handle declares.
  Type getStoredType(const Node &handle, Type declared) const;
  /// What the node asks for, or the nodes that it is colocated with; for a
  /// handle, otherwise what its users ask for.
  StringRef getDevice(const Node &node) const;

private:
  using Identity = std::tuple<std::string, std::string, std::string>;
  using Nodes = google::protobuf::RepeatedPtrField<tf::NodeDef>;

  void survey(const Nodes &nodes);
  static Identity getIdentity(const tf::NodeDef &def);
  /// Without the op.
  static Identity getPlace(const tf::NodeDef &def);

  MLIRContext *context;
  std::set<std::string, std::less<>> sharedNames, resourceVariableNames;
  std::map<Identity, Type> storedTypes;
  std::map<Identity, SmallVector<const tf::NodeDef *, 1>> namesakes;
  DenseMap<const tf::NodeDef *, StringRef> devices;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_RESOURCENAMES_H
