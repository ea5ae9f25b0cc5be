//===- CSE.cpp - Merging equal ops only on one device ---------------------===//
//
// Upstream's pass looks into every region that is not isolated, and so replaces
// an op that is placed on a device with an equal one from outside.
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Transforms/Passes.h"
#include "DfOps/Transforms/Upstream/Sound.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/CSE.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CSEPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// While the pass runs: the number of the innermost region that places the op.
static constexpr StringLiteral kRegionAttr = "dfops.region";

static void eliminateWithinDevices(Operation *root) {
  IRRewriter rewriter(root->getContext());
  int64_t numRegions = 0;
  root->walk([&](Operation *placer) {
    if (!placer->hasTrait<PlacesRegion>())
      return;
    IntegerAttr number = rewriter.getI64IntegerAttr(numRegions++);
    placer->getRegion(0).walk([&](Operation *op) {
      if (!op->hasTrait<OpTrait::ConstantLike>() && !op->hasAttr(kRegionAttr))
        op->setDiscardableAttr(kRegionAttr, number);
    });
  });
  DominanceInfo dominance(root);
  eliminateCommonSubExpressions(rewriter, dominance, root);
  root->walk([](Operation *op) { op->removeDiscardableAttr(kRegionAttr); });
}

namespace {

struct CSEPass : dfops::impl::CSEPassBase<CSEPass> {
  void runOnOperation() override { eliminateWithinDevices(getOperation()); }
};

struct CSE : StandIn<PassWrapper<CSE, OperationPass<>>, mlir::createCSEPass> {
  StringRef getArgument() const override { return "cse"; }
  StringRef getDescription() const override {
    return "Eliminate common sub-expressions";
  }
  void runOnOperation() override { eliminateWithinDevices(getOperation()); }
};

} // namespace

void dfops::registerStandInsForUpstreamPasses() {
  registerPass(createCanonicalizerStandIn);
  registerPass([] { return std::make_unique<CSE>(); });
}
