//===- Resources.cpp - The resources that a module names ------------------===//

#include "DfOps/Analysis/Facts/Resources.h"

using namespace mlir;
using namespace mlir::dfops;

std::string Resource::describe() const {
  std::string text = (getKindName(getType()) + " \"" + name + "\"").str();
  return container.empty()
             ? text
             : (text + " of container \"" + container + "\"").str();
}

ResourceTable::ResourceTable(Operation *module) {
  DenseMap<std::tuple<OperationName, StringRef, StringRef, unsigned>, unsigned>
      byIdentity;
  module->walk<WalkOrder::PreOrder>([&](HandleOpInterface handle) {
    StringRef container = handle.getContainer().value_or("");
    // TensorFlow's name for the default container.
    if (container == "localhost")
      container = "";
    bool indexed = bool(handle.getIndex());
    auto [entry, isNew] = byIdentity.try_emplace(
        {handle->getName(), container, handle.getSharedName(), indexed},
        resources.size());
    if (isNew)
      resources.push_back(
          {entry->second, container, handle.getSharedName(), indexed});
    resources[entry->second].handles.push_back(handle);
    numbers[handle] = entry->second;
  });
}

const Resource *ResourceTable::getStatedGuard(Operation *handle) const {
  auto variable = dyn_cast<VarHandleOp>(handle);
  return variable && variable.getGuard()
             ? &lookup(variable.getGuard().getDefiningOp())
             : nullptr;
}

const Resource *ResourceTable::getGuard(const Resource &resource) const {
  for (HandleOpInterface handle : resource.handles)
    if (const Resource *guard = getStatedGuard(handle))
      return guard;
  return nullptr;
}
