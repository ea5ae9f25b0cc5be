//===- Resources.h - The resources that a module names --------------------===//

#ifndef DFOPS_ANALYSIS_FACTS_RESOURCES_H
#define DFOPS_ANALYSIS_FACTS_RESOURCES_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

namespace mlir::dfops {

/// A resource, or a family of them that differ in a run-time index.
struct Resource {
  /// For diagnostics: `variable "total"`.
  std::string describe() const;
  Type getType() const { return handles.front()->getResult(0).getType(); }
  /// -1 for no bound.
  int64_t getCapacity() const {
    return HandleOpInterface(handles.front()).getCapacity();
  }
  SmallVector<int64_t> getSettings() const {
    return HandleOpInterface(handles.front()).getSettings();
  }

  /// Its position in the table.
  unsigned number;
  /// Empty for the default container.
  StringRef container;
  StringRef name;
  bool indexed;
  /// In the order of the module.
  SmallVector<HandleOpInterface, 2> handles = {};
};

/// Groups handles by kind, container and name.
class ResourceTable {
public:
  explicit ResourceTable(Operation *module);

  ArrayRef<Resource> getResources() const { return resources; }
  const Resource &lookup(Operation *handle) const {
    return resources[numbers.at(handle)];
  }
  /// The mutex that this handle says guards its variable, or null.
  const Resource *getStatedGuard(Operation *handle) const;
  /// The mutex that any handle says guards the variable, or null.
  const Resource *getGuard(const Resource &resource) const;
  /// False only for two results of handle ops that name different resources.
  bool mayBeSame(Value lhs, Value rhs) const;

private:
  std::vector<Resource> resources;
  DenseMap<Operation *, unsigned> numbers;
};

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_FACTS_RESOURCES_H
