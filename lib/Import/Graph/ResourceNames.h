//===- ResourceNames.h - The identity, type and device of handle nodes ----===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_RESOURCENAMES_H
#define DFOPS_LIB_IMPORT_GRAPH_RESOURCENAMES_H

#include "Graph.h"

#include "DfOps/Dialect/DfOps/Device.h"

#include <map>
#include <set>

namespace mlir::dfops::graph {

/// What the whole file says about each resource, so that all of its handles can
/// be given one name, type and device.
class ResourceNames {
public:
  ResourceNames(const tf::GraphDef &file, MLIRContext *context);

  /// The `shared_name`, or else the node's name, made unique.
  std::string getName(const Node &handle) const;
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

  MLIRContext *context;
  std::set<std::string, std::less<>> sharedNames, resourceVariableNames;
  std::map<Identity, Type> storedTypes;
  DenseMap<const tf::NodeDef *, StringRef> devices;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_RESOURCENAMES_H
