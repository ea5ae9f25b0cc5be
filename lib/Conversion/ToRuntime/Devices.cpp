//===- Devices.cpp - Ops that a GPU keeps from the inline paths -----------===//

#include "../Support/GpuKernels.h"
#include "Lowering.h"

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Conversion/Support/ABITypes.h"
#include "DfOps/Dialect/DfOps/Families/Slices.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;

int64_t dfops::getHomeGpu(Operation *declaration) {
  if (auto handle = dyn_cast<HandleOpInterface>(declaration)) {
    Device device = getVerifiedDevice(handle.getDevice().value_or("cpu"));
    return device.isGpu() ? int64_t(device.ordinal) : DFOPS_HOST;
  }
  std::optional<unsigned> gpu = getGpu(declaration);
  return gpu ? int64_t(*gpu) : DFOPS_HOST;
}

static bool isDeclaration(Operation *op) {
  return isa_and_nonnull<HandleOpInterface, InstanceOpInterface>(op) &&
         op->getNumResults() > 0;
}

static bool isAccess(Operation *op) {
  return isa<ResourceOpInterface>(op) &&
         isStorageType(op->getOperand(0).getType());
}

static void markKernel(ParallelOp kernel, const ResourceTable &resources) {
  UnitAttr unit = UnitAttr::get(kernel.getContext());
  SmallVector<Operation *> accesses;
  kernel.getBody().walk([&](Operation *op) {
    if (isa<ResourceOpInterface>(op))
      op->setAttr(kInKernelAttr, unit);
    if (isAccess(op))
      accesses.push_back(op);
  });
  for (Operation *access : accesses) {
    auto count = dyn_cast<CountUpToOp>(access);
    if (count &&
        (matchPattern(count.getLimit(), m_Constant()) ||
         !kernel.getBody().isAncestor(count.getLimit().getParentRegion())) &&
        llvm::count_if(accesses, [&](Operation *other) {
          return resources.mayBeSame(access->getOperand(0),
                                     other->getOperand(0));
        }) == 1)
      access->setAttr(kSoleCounterAttr, unit);
  }
  if (accesses.size() == 1)
    accesses.front()->setAttr(kUnorderedAttr, unit);
}

static void addStorageKeys(Operation *access, SetVector<int64_t> &keys) {
  int64_t dtype = getDType(getStoredType(access->getOperand(0).getType()));
  auto add = [&](DfOpsStorageKernel kernel, int64_t combiner = 0) {
    keys.insert(dfopsStorageKey(kernel, combiner, dtype));
  };
  if (isa<AssignAddOp, AssignSubOp>(access))
    add(DFOPS_KERNEL_UPDATE,
        isa<AssignAddOp>(access) ? DFOPS_COMBINE_ADD : DFOPS_COMBINE_SUB);
  if (isa<GatherOp, ScatterOp>(access))
    add(DFOPS_KERNEL_CHECK);
  if (isa<GatherOp>(access))
    add(DFOPS_KERNEL_GATHER);
  auto addScatter = [&](Combiner combiner) {
    add(DFOPS_KERNEL_SCATTER, int64_t(combiner));
    if (combiner == Combiner::Update)
      add(DFOPS_KERNEL_CLAIM);
  };
  TypeSwitch<Operation *>(access)
      .Case<ScatterOp, ScatterNdOp>(
          [&](auto scatter) { addScatter(scatter.getCombiner()); })
      .Case([&](AssignSliceOp) { addScatter(Combiner::Update); });
}

void dfops::markGpuAccesses(ModuleOp module) {
  ResourceTable resources(module);
  DenseSet<Type> typesOnGpu;
  module.walk([&](Operation *op) {
    if (isDeclaration(op) && getHomeGpu(op) != DFOPS_HOST)
      typesOnGpu.insert(op->getResult(0).getType());
    else if (isa<ParallelOp>(op) && getGpu(op))
      markKernel(cast<ParallelOp>(op), resources);
  });
  SetVector<int64_t> keys;
  module.walk([&](Operation *op) {
    if (!isAccess(op) || op->hasAttr(kInKernelAttr))
      return;
    Value variable = op->getOperand(0);
    if (isDeclaration(variable.getDefiningOp())
            ? getHomeGpu(variable.getDefiningOp()) == DFOPS_HOST
            : !typesOnGpu.contains(variable.getType()))
      return;
    op->setAttr(kMayBeOnGpuAttr, UnitAttr::get(op->getContext()));
    addStorageKeys(op, keys);
  });
  module->setAttr(kStorageKeysAttr, DenseI64ArrayAttr::get(module.getContext(),
                                                           keys.getArrayRef()));
}
