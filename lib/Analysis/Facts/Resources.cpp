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
  DenseMap<std::tuple<TypeID, StringRef, StringRef, unsigned>, unsigned>
      byIdentity;
  module->walk<WalkOrder::PreOrder>([&](HandleOpInterface handle) {
    StringRef container = handle.getContainer().value_or("");
    // TensorFlow's name for the default container.
    if (container == "localhost")
      container = "";
    bool indexed = bool(handle.getIndex());
    auto [entry, isNew] =
        byIdentity.try_emplace({handle->getResult(0).getType().getTypeID(),
                                container, handle.getSharedName(), indexed},
                               resources.size());
    if (isNew)
      resources.push_back(
          {entry->second, container, handle.getSharedName(), indexed});
    resources[entry->second].handles.push_back(handle);
    numbers[handle] = entry->second;
  });
}

const Resource *ResourceTable::getStatedGuard(Operation *handle) const {
  Value guard = cast<HandleOpInterface>(handle).getGuard();
  return guard ? &lookup(guard.getDefiningOp()) : nullptr;
}

bool ResourceTable::mayBeSame(Value lhs, Value rhs) const {
  auto left = lhs.getDefiningOp<HandleOpInterface>(),
       right = rhs.getDefiningOp<HandleOpInterface>();
  return !left || !right || &lookup(left) == &lookup(right);
}

const Resource *ResourceTable::getGuard(const Resource &resource) const {
  for (HandleOpInterface handle : resource.handles)
    if (const Resource *guard = getStatedGuard(handle))
      return guard;
  return nullptr;
}
