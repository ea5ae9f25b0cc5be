//===- Placement.h - Which device things are on ---------------------------===//

#ifndef DFOPS_ANALYSIS_FACTS_PLACEMENT_H
#define DFOPS_ANALYSIS_FACTS_PLACEMENT_H

#include "DfOps/Analysis/Facts/Origins.h"
#include "DfOps/Analysis/Facts/Resources.h"
#include "DfOps/Dialect/DfOps/Device.h"

#include <map>

namespace mlir::dfops {

/// Devices, each with the op that is the reason for it. Empty means "unknown"
/// for a value and "anywhere" for code.
using DeviceSet = std::map<Device, Operation *>;

/// One use of a resource, lock or temporary by code that must run on a device.
struct PlacedUse {
  OpOperand &operand;
  const DeviceSet &resourceDevices;
  const DeviceSet &codeDevices;
  /// The calls that lead here, innermost first.
  function_ref<SmallVector<Operation *>()> getCalls;
};

/// A resource is on the device that a handle names; else on that of the first
/// `on` or `colocate_with` that declares it, directly or through calls; else on
/// the default device, or the first of its `allowed_devices` if those exclude
/// it.
class Placement {
public:
  /// Variables of numbers that nothing places are on `defaultDevice`.
  explicit Placement(Operation *module, Device defaultDevice = {});

  const ResourceTable &getResources() const { return resources; }
  /// The device, and the op that decides it.
  std::pair<Device, Operation *> getDevice(const Resource &resource) const;

  /// Visits each use once for every distinct way in which calls can reach it.
  void forEachPlacedUse(function_ref<void(const PlacedUse &)> visit);

  /// For each op on a resource, and each `colocate_with`: the devices of its
  /// first operand, in any calling context.
  DenseMap<Operation *, DeviceSet> findOpDevices();

private:
  class Walker;

  Device getDefaultDevice(Type resource) const;

  Operation *module;
  Device defaultDevice;
  ResourceTable resources;
  OriginAnalysis origins;
  DenseMap<unsigned, std::pair<Device, Operation *>> placed;
  bool hasPlacedCode, hasJobs;
};

/// The devices that a handle's `allowed_devices` lists; empty if it allows any.
SmallVector<Device> getAllowedDevices(Operation *handle);
/// The device that a verified op names.
Device getVerifiedDevice(StringRef name);

/// What a verified handle or `on` says of its device, if anything.
DeviceName getDeviceName(Operation *op);
/// The device of the region, inside code that runs on `around`.
Device getRegionDevice(OnOp op, Device around);
/// Whether the module has code or resources on other hosts.
bool namesJobs(Operation *module);
/// Each host has its own instance of a resource that `on "/job:a"[%i]` places.
/// For the handles of those, where it shows: the index that tells them apart.
DenseMap<Operation *, Value> findHostIndices(Operation *module);

/// The value of a `default-device` option. If it is no device, emits an error.
std::optional<Device> parseDefaultDevice(StringRef name, Operation *module);

/// Whether the op, without its regions, is of the dialects and types that DfOps
/// itself computes with. Only those are placed on a GPU.
bool isCoreOp(Operation *op);

/// Only the lowering has these marks. Each is part of the op's location, which,
/// unlike an attribute, upstream's rewrites hand on to the ops that replace it.
void markAsOnGpu(Operation *op, unsigned ordinal);
void removeGpuMark(Operation *op);
std::optional<unsigned> getGpu(Operation *op);

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_FACTS_PLACEMENT_H
