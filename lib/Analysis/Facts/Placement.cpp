//===- Placement.cpp - Which device things are on -------------------------===//

#include "DfOps/Analysis/Facts/Placement.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/CallInterfaces.h"

#include <deque>
#include <set>

using namespace mlir;
using namespace mlir::dfops;

Device dfops::getVerifiedDevice(StringRef name) {
  return Device::parse(name).value_or(Device());
}

DeviceName dfops::getDeviceName(Operation *op) {
  std::optional<StringRef> name;
  if (auto on = dyn_cast<OnOp>(op))
    name = on.getDevice();
  else if (auto handle = dyn_cast<HandleOpInterface>(op))
    name = handle.getDevice();
  return DeviceName::parse(name.value_or("")).value_or(DeviceName());
}

Device dfops::getRegionDevice(OnOp op, Device around) {
  Device device = getDeviceName(op).complete(std::move(around));
  if (op.getTask())
    device.host.task =
        std::max(getConstantIntValue(op.getTask()).value_or(Host::kDynamic),
                 Host::kDynamic);
  return device;
}

bool dfops::namesJobs(Operation *module) {
  auto find = [](Operation *op) {
    return WalkResult(success(!isa<OnOp, HandleOpInterface>(op) ||
                              getDeviceName(op).job.empty()));
  };
  return module->walk(find).wasInterrupted();
}

std::optional<Device> dfops::parseDefaultDevice(StringRef name,
                                                Operation *module) {
  std::optional<Device> device = name.empty() ? Device() : Device::parse(name);
  if (device && !device->host.isFirst())
    device.reset();
  if (!device)
    emitError(UnknownLoc::get(module->getContext()))
        << "the default device '" << name
        << "' is not one such as cpu:0 or gpu:0";
  // The host's devices differ only in name.
  return device && !device->isGpu() ? Device() : device;
}

bool dfops::isCoreOp(Operation *op) {
  static constexpr StringLiteral kDialects[] = {
      "dfops", "arith", "linalg", "tensor", "func", "math",
      "scf",   "cf",    "affine", "index",  "ub"};
  auto isCoreType = [](Type type) {
    return isValueType(type) || isa<DfOpsDialect>(type.getDialect());
  };
  return llvm::is_contained(kDialects, op->getName().getDialectNamespace()) &&
         llvm::all_of(op->getOperandTypes(), isCoreType) &&
         llvm::all_of(op->getResultTypes(), isCoreType);
}

void dfops::markAsOnGpu(Operation *op, unsigned ordinal) {
  MLIRContext *context = op->getContext();
  op->setLoc(FusedLoc::get(
      context, op->getLoc(),
      StringAttr::get(context, Device{Device::Kind::GPU, ordinal}.str())));
}

void dfops::removeGpuMark(Operation *op) {
  if (!getGpu(op))
    return;
  AttrTypeReplacer replacer;
  replacer.addReplacement([](FusedLoc marked) -> Attribute {
    if (!isa_and_nonnull<StringAttr>(marked.getMetadata()))
      return marked;
    return LocationAttr(
        FusedLoc::get(marked.getLocations(), {}, marked.getContext()));
  });
  op->setLoc(cast<LocationAttr>(replacer.replace(LocationAttr(op->getLoc()))));
}

std::optional<unsigned> dfops::getGpu(Operation *op) {
  std::optional<Device> device;
  op->getLoc()->walk([&](Location loc) {
    if (auto marked = dyn_cast<FusedLocWith<StringAttr>>(loc))
      device = Device::parse(marked.getMetadata());
    return WalkResult(failure(device && device->isGpu()));
  });
  return device && device->isGpu() ? std::optional(device->ordinal)
                                   : std::nullopt;
}

SmallVector<Device> dfops::getAllowedDevices(Operation *handle) {
  auto named = dyn_cast<HandleOpInterface>(handle);
  if (!named || !named.getAllowedDevicesAttr())
    return {};
  return llvm::map_to_vector(
      named.getAllowedDevicesAttr().getAsValueRange<StringAttr>(),
      getVerifiedDevice);
}

/// Walks down from every function, into each callee once for each combination
/// of the caller's device and the devices of the arguments.
class Placement::Walker {
public:
  Walker(Placement &placement, function_ref<void(const PlacedUse &)> visit)
      : placement(placement), visit(visit) {}

  /// If set, it gets the devices of ops' first operands.
  DenseMap<Operation *, DeviceSet> *opDevices = nullptr;

  void run() {
    size_t next = 0;
    DenseSet<Operation *> reached;
    // In a cluster, the names in a helper mean what its callers make of them.
    for (bool isLast : {false, true}) {
      placement.module->walk([&](FunctionOpInterface function) {
        if (!placement.hasJobs ||
            (isLast ? !reached.contains(function)
                    : cast<SymbolOpInterface>(*function).isPublic()))
          enqueue({function,
                   {},
                   SmallVector<DeviceSet>(function.getNumArguments())});
      });
      for (; next < frames.size(); ++next) {
        frame = &frames[next];
        reached.insert(frame->function);
        instances.clear();
        walk(frame->function.getFunctionBody(), frame->code);
      }
    }
  }

private:
  struct Frame {
    FunctionOpInterface function;
    DeviceSet code;
    SmallVector<DeviceSet> arguments;
    Operation *call = nullptr;
    const Frame *caller = nullptr;
  };

  void enqueue(Frame next) {
    std::vector<std::vector<Device>> key;
    for (const DeviceSet &devices : llvm::concat<const DeviceSet>(
             ArrayRef(next.code), ArrayRef(next.arguments)))
      llvm::append_range(key.emplace_back(), llvm::make_first_range(devices));
    if (seen.emplace(next.function, std::move(key)).second)
      frames.push_back(std::move(next));
  }

  DeviceSet getDevices(Value value) {
    DeviceSet devices;
    if (!hasDevice(value.getType()))
      return devices;
    for (Value source : placement.origins.get(value).sources) {
      if (auto argument = dyn_cast<BlockArgument>(source))
        devices.merge(DeviceSet(frame->arguments[argument.getArgNumber()]));
      else if (source.getDefiningOp<InstanceOpInterface>())
        devices.merge(instances.lookup(source));
      else
        devices.insert(placement.getDevice(
            placement.resources.lookup(source.getDefiningOp())));
    }
    return devices;
  }

  static DeviceSet withReason(DeviceSet devices, Operation *reason) {
    for (Operation *&op : llvm::make_second_range(devices))
      op = reason;
    return devices;
  }

  static DeviceSet enter(OnOp on, const DeviceSet &code) {
    DeviceSet inner;
    for (const Device &around : llvm::make_first_range(code))
      inner.emplace(getRegionDevice(on, around), on);
    return inner.empty() ? DeviceSet{{getRegionDevice(on, {}), on}} : inner;
  }

  void walk(Region &region, const DeviceSet &code) {
    for (Operation &op : region.getOps()) {
      visitOp(&op, code);
      if (auto on = dyn_cast<OnOp>(op))
        walk(on.getBody(), enter(on, code));
      else if (auto colocate = dyn_cast<ColocateWithOp>(op))
        walk(colocate.getBody(),
             withReason(getDevices(colocate.getAnchor()), colocate));
      else if (!isa<FunctionOpInterface>(op))
        for (Region &nested : op.getRegions())
          walk(nested, code);
    }
  }

  void visitOp(Operation *op, const DeviceSet &code) {
    if (opDevices && isa<ResourceOpInterface, ColocateWithOp>(op))
      (*opDevices)[op].merge(getDevices(op->getOperand(0)));
    if (isa<HandleOpInterface>(op)) {
      if (code.size() == 1)
        placement.placed.try_emplace(
            placement.resources.lookup(op).number,
            getDeviceName(op).complete(code.begin()->first), op);
    } else if (isa<InstanceOpInterface>(op) && op->getNumResults() > 0) {
      instances[op->getResult(0)] =
          withReason(code.empty() ? DeviceSet{{placement.getDefaultDevice(
                                                   op->getResult(0).getType()),
                                               op}}
                                  : code,
                     op);
    } else if (auto call = dyn_cast<CallOpInterface>(op)) {
      if (auto callee = dyn_cast_or_null<FunctionOpInterface>(
              call.resolveCallableInTable(&symbols)))
        enqueue({callee, code,
                 llvm::map_to_vector(
                     call.getArgOperands(),
                     [&](Value argument) { return getDevices(argument); }),
                 op, frame});
    } else if (visit && !code.empty() && !isa<ColocateWithOp>(op) &&
               isa<ResourceOpInterface, LinearUseOpInterface>(op)) {
      // What an op passes on, it does not use.
      for (OpOperand &operand : op->getOpOperands().take_front(
               isa<LinearUseOpInterface>(op) ? op->getNumOperands() : 1))
        if (DeviceSet devices = getDevices(operand.get()); !devices.empty())
          visit({operand, devices, code, [&] { return getCalls(); }});
    }
  }

  SmallVector<Operation *> getCalls() const {
    SmallVector<Operation *> calls;
    for (const Frame *callee = frame; callee->caller; callee = callee->caller)
      calls.push_back(callee->call);
    return calls;
  }

  Placement &placement;
  function_ref<void(const PlacedUse &)> visit;
  SymbolTableCollection symbols;
  std::deque<Frame> frames;
  std::set<std::pair<Operation *, std::vector<std::vector<Device>>>> seen;
  Frame *frame = nullptr;
  DenseMap<Value, DeviceSet> instances;
};

Placement::Placement(Operation *module, Device defaultDevice)
    : module(module), defaultDevice(defaultDevice), resources(module),
      origins(module) {
  auto placeByNames = [&](function_ref<bool(const DeviceName &)> decides) {
    for (const Resource &resource : resources.getResources())
      for (HandleOpInterface handle : resource.handles)
        if (DeviceName name = getDeviceName(handle); decides(name))
          placed.try_emplace(resource.number, name.complete({}), handle);
  };
  hasJobs = namesJobs(module);
  // In a cluster, a name without a task may need its region.
  placeByNames([&](const DeviceName &name) {
    return hasJobs ? !name.job.empty() && name.task : name.local.has_value();
  });
  hasPlacedCode = module
                      ->walk([](Operation *op) {
                        return op->hasTrait<PlacesRegion>()
                                   ? WalkResult::interrupt()
                                   : WalkResult::advance();
                      })
                      .wasInterrupted();
  // The walk places the resources that are declared in placed code.
  forEachPlacedUse(nullptr);
  if (hasJobs)
    placeByNames(
        [](const DeviceName &name) { return name.local || !name.job.empty(); });
}

std::pair<Device, Operation *>
Placement::getDevice(const Resource &resource) const {
  if (auto entry = placed.find(resource.number); entry != placed.end())
    return entry->second;
  Device fallback = getDefaultDevice(resource.getType());
  for (HandleOpInterface handle : resource.handles)
    if (SmallVector<Device> allowed = getAllowedDevices(handle);
        !allowed.empty() && !llvm::is_contained(allowed, fallback))
      return {allowed.front(), handle};
  return {fallback, resource.handles.front()};
}

Device Placement::getDefaultDevice(Type resource) const {
  bool holdsNumbers =
      isStorageType(resource) && !holdsStrings(getStoredType(resource));
  return holdsNumbers ? defaultDevice : Device();
}

DenseMap<Operation *, DeviceSet> Placement::findOpDevices() {
  DenseMap<Operation *, DeviceSet> devices;
  Walker walker(*this, nullptr);
  walker.opDevices = &devices;
  walker.run();
  return devices;
}

void Placement::forEachPlacedUse(function_ref<void(const PlacedUse &)> visit) {
  if (hasPlacedCode)
    Walker(*this, visit).run();
}

DenseMap<Operation *, Value> dfops::findHostIndices(Operation *module) {
  DenseMap<Operation *, Value> indices;
  auto findIndex = [](OnOp on) {
    return WalkResult(failure(bool(on.getTask())));
  };
  if (!module->walk(findIndex).wasInterrupted())
    return indices;
  auto getRegion = [](Operation *op) {
    do
      op = op->getParentOp();
    while (op && !isa<ColocateWithOp>(op) && !getDeviceName(op).namesHost());
    return dyn_cast_or_null<OnOp>(op);
  };
  Placement placement(module);
  for (const Resource &resource : placement.getResources().getResources()) {
    Host home = placement.getDevice(resource).first.host;
    if (!home.isKnown() &&
        llvm::all_of(resource.handles, [&](Operation *handle) {
          OnOp on = getRegion(handle);
          return on && on.getTask() && getDeviceName(on).job == home.job;
        }))
      for (Operation *handle : resource.handles)
        indices[handle] = getRegion(handle).getTask();
  }
  return indices;
}
