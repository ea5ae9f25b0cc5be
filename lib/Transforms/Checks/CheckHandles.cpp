//===- CheckHandles.cpp - Handles of one resource agree -------------------===//

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Transforms/Passes.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKHANDLESPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// What the handle's resource holds, with scalars as rank-0 tensors.
static SmallVector<Type> getContents(Type handleType) {
  SmallVector<Type> contents;
  handleType.walkImmediateSubElements(
      [](Attribute) {},
      [&](Type type) {
        contents.push_back(isValueType(type) ? asTensorType(type) : type);
      });
  return contents;
}

namespace {

struct CheckHandlesPass : dfops::impl::CheckHandlesPassBase<CheckHandlesPass> {
  void runOnOperation() override {
    auto &placement = getAnalysis<Placement>();
    for (const Resource &resource : placement.getResources().getResources()) {
      checkContents(resource);
      checkDevices(resource, placement);
      checkGuards(resource, placement.getResources());
    }
    markAllAnalysesPreserved();
  }

  InFlightDiagnostic refuse(Operation *handle, const Resource &resource) {
    signalPassFailure();
    return emitError(handle->getLoc()) << resource.describe() << " ";
  }

  void checkContents(const Resource &resource) {
    Operation *first = resource.handles.front();
    for (HandleOpInterface handle : llvm::drop_begin(resource.handles)) {
      Type type = handle->getResult(0).getType();
      if (getContents(type) != getContents(resource.getType()))
        (refuse(handle, resource)
         << "has type " << type << " here, which differs from its first handle")
                .attachNote(first->getLoc())
            << "first declared here as " << resource.getType();
      else if (handle.getCapacity() != resource.getCapacity())
        (refuse(handle, resource)
         << "has capacity " << handle.getCapacity()
         << " here, which differs from its first handle")
                .attachNote(first->getLoc())
            << "first declared here with capacity " << resource.getCapacity();
      else if (handle.getSettings() != resource.getSettings())
        (refuse(handle, resource)
         << "has other settings here than at its first handle")
                .attachNote(first->getLoc())
            << "first declared here";
    }
  }

  void checkDevices(const Resource &resource, const Placement &placement) {
    auto [device, reason] = placement.getDevice(resource);
    for (HandleOpInterface handle : resource.handles) {
      if (Device named = getDeviceName(handle).complete(device);
          named != device)
        (refuse(handle, resource)
         << "cannot be on " << named.str() << " as well as on " << device.str())
                .attachNote(reason->getLoc())
            << "placed on " << device.str() << " here";
      SmallVector<Device> allowed = getAllowedDevices(handle);
      if (allowed.empty())
        continue;
      emitWarning(
          handle->getLoc(),
          "'allowed_devices' is deprecated; place the variable with 'on'");
      if (llvm::is_contained(allowed, device) ||
          llvm::is_contained(allowed, Device{device.kind, device.ordinal}))
        continue;
      InFlightDiagnostic error = refuse(handle, resource)
                                 << "is on " << device.str()
                                 << ", which its 'allowed_devices' exclude";
      if (reason != handle)
        error.attachNote(reason->getLoc())
            << "placed on " << device.str() << " here";
    }
  }

  void checkGuards(const Resource &resource, const ResourceTable &table) {
    Operation *first = nullptr;
    for (Operation *handle : resource.handles) {
      const Resource *guard = table.getStatedGuard(handle);
      if (guard && !first)
        first = handle;
      else if (guard && guard != table.getStatedGuard(first))
        (refuse(handle, resource)
         << "cannot be guarded by " << guard->describe()
         << " as well as by another")
                .attachNote(first->getLoc())
            << "guarded by " << table.getStatedGuard(first)->describe()
            << " here";
    }
  }
};

} // namespace
