//===- PlacedRegions.cpp - From marks in locations to `dfops.on` ----------===//

#include "PlacedRegions.h"

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Dialect/DfOps/Utils.h"
#include "DfOps/Transforms/Passes.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_UPGRADEPLACEMENTPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// Other ops only pass tensors on, or follow their resource.
static bool needsRegion(Operation *op) {
  if (isa<ParallelOp, NewOp, TemporaryVariableOp>(op))
    return true;
  return (isElementOp(op) || OpTrait::hasElementwiseMappableTraits(op)) &&
         op->getNumResults() > 0;
}

void dfops::wrapMarkedOps(Operation *root) {
  root->walk<WalkOrder::PreOrder>([](Operation *op) {
    if (op->hasTrait<PlacesRegion>())
      return WalkResult::skip();
    std::optional<unsigned> gpu = getGpu(op);
    if (!gpu || !needsRegion(op))
      return WalkResult::advance();
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    auto on = OnOp::create(builder, op->getResultTypes(),
                           Device{Device::Kind::GPU, *gpu}.str());
    op->replaceAllUsesWith(on);
    builder.createBlock(&on.getBody());
    op->moveBefore(YieldOp::create(builder, op->getResults()));
    return WalkResult::skip();
  });
}

void dfops::upgradePlacement(ModuleOp module) {
  if (module->removeDiscardableAttr("dfops.num_gpus"))
    wrapMarkedOps(module);
  module.walk(removeGpuMark);
}

namespace {
struct UpgradePlacementPass
    : dfops::impl::UpgradePlacementPassBase<UpgradePlacementPass> {
  void runOnOperation() override { upgradePlacement(getOperation()); }
};
} // namespace
