//===- Place.cpp - Deciding what runs on a GPU ----------------------------===//

#include "ParallelKernels.h"
#include "PlacedRegions.h"

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Dialect/DfOps/Utils.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

#include <deque>

namespace mlir::dfops {
#define GEN_PASS_DEF_DISSOLVEPLACEMENTPASS
#define GEN_PASS_DEF_PLACEPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// On an op, while this pass runs: the one device of its resource or anchor.
static constexpr StringLiteral kResolvedAttr = "dfops.resolved";

static constexpr StringLiteral kHostOnly =
    ": barriers, queues and strings live on the host";

static bool namesGpu(Operation *op) {
  auto name = op->getAttrOfType<StringAttr>("device");
  return isa<OnOp, HandleOpInterface>(op) &&
         ((name && getVerifiedDevice(name).isGpu()) ||
          llvm::any_of(getAllowedDevices(op), std::mem_fn(&Device::isGpu)));
}

namespace {
/// Empty for code that names no device.
using CodeDevice = std::optional<Device>;

class Placer {
public:
  Placer(ModuleOp module, Device defaultDevice)
      : module(module), symbols(module), defaultDevice(defaultDevice) {}

  /// Gives handles their device, and marks the ops that run on a GPU.
  LogicalResult run() {
    Placement placement(module, defaultDevice);
    if (failed(placeResources(placement)))
      return failure();
    for (auto &[op, devices] : placement.findOpDevices())
      if (devices.size() == 1)
        op->setAttr(
            kResolvedAttr,
            StringAttr::get(op->getContext(), devices.begin()->first.str()));
    for (auto function : module.getOps<func::FuncOp>())
      functions.emplace_back(function, CodeDevice());
    for (size_t i = 0; i < functions.size(); ++i)
      walk(functions[i].first.getBody(), functions[i].second,
           [&](Operation *op, CodeDevice device) {
             specializeCall(op, device);
           });

    SmallVector<ParallelOp> kernels;
    for (auto [function, device] : functions)
      walk(function.getBody(), device,
           [&](Operation *op, CodeDevice here) { mark(op, here, kernels); });
    module.walk(
        [](Operation *op) { op->removeDiscardableAttr(kResolvedAttr); });
    return hasRefused ? failure() : prepareParallelKernels(kernels, symbols);
  }

  /// Leaves the marks alone to say where ops run.
  void dissolveRegions() {
    module.walk([](Operation *op) {
      if (!op->hasTrait<PlacesRegion>())
        return;
      op->replaceAllUsesWith(inlineBody(op->getRegion(0), op));
      op->erase();
    });
    module->setAttr(kNumGpusAttr, Builder(module).getI64IntegerAttr(numGpus));
  }

  /// Leaves the regions alone to say so.
  void replaceMarksWithRegions() {
    for (auto [function, device] : functions)
      if (!device)
        wrapMarkedOps(function);
    module.walk(removeGpuMark);
  }

private:
  void noteGpu(Device device) {
    numGpus = std::max(numGpus, int64_t(device.ordinal) + 1);
  }

  LogicalResult placeResources(const Placement &placement) {
    Placement plain(module);
    bool refused = false;
    for (const Resource &resource : placement.getResources().getResources()) {
      auto [device, reason] = placement.getDevice(resource);
      if (!device.isGpu())
        continue;
      auto type = dyn_cast<HandleTypeInterface>(resource.getType());
      if (type && type.canLiveOnGpu()) {
        noteGpu(device);
        for (HandleOpInterface handle : resource.handles)
          handle->setAttr("device",
                          StringAttr::get(module.getContext(), device.str()));
      } else if (plain.getDevice(resource).first.isGpu()) {
        emitError(reason->getLoc()) << "cannot place " << resource.describe()
                                    << " on " << device.str() << kHostOnly;
        refused = true;
      }
    }
    return failure(refused);
  }

  static CodeDevice getResolved(Operation *op) {
    auto name = op->getAttrOfType<StringAttr>(kResolvedAttr);
    return name ? Device::parse(name) : std::nullopt;
  }

  static void walk(Region &region, CodeDevice device,
                   function_ref<void(Operation *, CodeDevice)> visit) {
    for (Operation &op : region.getOps()) {
      visit(&op, device);
      CodeDevice inner = device;
      if (auto on = dyn_cast<OnOp>(op))
        inner = getRegionDevice(on, device.value_or(Device()));
      else if (isa<ColocateWithOp>(op))
        inner = getResolved(&op).value_or(Device());
      for (Region &nested : op.getRegions())
        walk(nested, inner, visit);
    }
  }

  /// A function that placed code calls gets a copy for that device.
  void specializeCall(Operation *op, CodeDevice device) {
    auto call = dyn_cast<func::CallOp>(op);
    if (!call)
      return;
    Operation *callee = symbols.lookup(call.getCallee());
    auto original = cast<func::FuncOp>(originals.lookup_or(callee, callee));
    if (device && !device->isGpu())
      device = defaultDevice.isGpu() ? CodeDevice(Device()) : std::nullopt;
    if (!device || original.isExternal())
      return call.setCallee(original.getName());
    func::FuncOp &copy = copies[{original, *device}];
    if (!copy) {
      copy = original.clone();
      copy.setPrivate();
      symbols.insert(copy);
      originals[copy] = original;
      functions.emplace_back(copy, device);
    }
    call.setCallee(copy.getName());
  }

  void markNew(NewOp op, CodeDevice here) {
    bool canLiveOnGpu = cast<HandleTypeInterface>(op.getType()).canLiveOnGpu();
    if (here && !canLiveOnGpu) {
      emitError(op.getLoc()) << "cannot place " << op.describe() << " on "
                             << here->str() << kHostOnly;
      hasRefused = true;
    } else if (canLiveOnGpu && (here || isa<VarType>(op.getType()))) {
      noteGpu(here.value_or(defaultDevice));
      markAsOnGpu(op, here.value_or(defaultDevice).ordinal);
    }
  }

  void mark(Operation *op, CodeDevice here, SmallVector<ParallelOp> &kernels) {
    Device device = getResolved(op).value_or(here.value_or(defaultDevice));
    if (!device.isGpu())
      return;
    auto parallel = dyn_cast<ParallelOp>(op);
    if (parallel && here)
      kernels.push_back(parallel);
    else if (auto fresh = dyn_cast<NewOp>(op))
      return markNew(fresh, here);
    else if (isa<TemporaryVariableOp>(op)
                 ? holdsStrings(getStoredType(op->getResult(0).getType()))
                 : llvm::none_of(op->getOperandTypes(),
                                 llvm::IsaPred<TensorType>) &&
                       llvm::none_of(op->getResultTypes(),
                                     llvm::IsaPred<TensorType>))
      return;
    auto findForeign = [](Operation *inner) {
      return WalkResult(success(isCoreOp(inner)));
    };
    if (!parallel && (isElementOp(op) ? op->walk(findForeign).wasInterrupted()
                                      : !isCoreOp(op)))
      return;
    noteGpu(device);
    markAsOnGpu(op, device.ordinal);
  }

  ModuleOp module;
  SymbolTable symbols;
  Device defaultDevice;
  bool hasRefused = false;
  int64_t numGpus =
      defaultDevice.isGpu() ? int64_t(defaultDevice.ordinal) + 1 : 0;
  std::deque<std::pair<func::FuncOp, CodeDevice>> functions;
  std::map<std::pair<Operation *, Device>, func::FuncOp> copies;
  DenseMap<Operation *, Operation *> originals;
};

} // namespace

/// Does nothing to a program without GPUs.
static LogicalResult place(ModuleOp module, StringRef defaultDevice,
                           function_ref<LogicalResult(Placer &)> finish) {
  std::optional<Device> device = parseDefaultDevice(defaultDevice, module);
  if (!device)
    return failure();
  auto findGpu = [](Operation *op) {
    return WalkResult(failure(namesGpu(op)));
  };
  if (!device->isGpu() && !module.walk(findGpu).wasInterrupted())
    return success();
  Placer placer(module, *device);
  return failure(failed(placer.run()) || failed(finish(placer)));
}

namespace {

struct PlacePass : dfops::impl::PlacePassBase<PlacePass> {
  using Base::Base;

  void runOnOperation() override {
    upgradePlacement(getOperation());
    if (failed(place(getOperation(), defaultDevice, [](Placer &placer) {
          placer.replaceMarksWithRegions();
          return success();
        })))
      signalPassFailure();
  }
};

struct DissolvePlacementPass
    : dfops::impl::DissolvePlacementPassBase<DissolvePlacementPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(place(getOperation(), defaultDevice, [&](Placer &placer) {
          placer.dissolveRegions();
          // A function may now be called only through its copies.
          OpPassManager tidy(ModuleOp::getOperationName());
          tidy.addPass(createSymbolDCEPass());
          return runPipeline(tidy, getOperation());
        })))
      signalPassFailure();
  }
};

} // namespace
