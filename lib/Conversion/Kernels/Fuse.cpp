//===- Fuse.cpp - Element-wise fusion that adds no work -------------------===//

#include "../Support/PassDetail.h"

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Transforms/Upstream/Sound.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_FUSEKERNELSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// Bounds a kernel, whose every fusion copies it.
static constexpr size_t kMostOpsInKernel = 256;

static bool fitsDevice(Operation *producer, Operation *consumer) {
  // A GPU kernel has 4 KB for its parameters.
  constexpr unsigned kMostOperandsOnGpu = 24;
  return getGpu(producer) == getGpu(consumer) &&
         (!getGpu(consumer) ||
          producer->getNumOperands() + consumer->getNumOperands() <=
              kMostOperandsOnGpu);
}

static bool shouldFuse(OpOperand *use) {
  auto producer = use->get().getDefiningOp<linalg::LinalgOp>();
  auto consumer = dyn_cast<linalg::LinalgOp>(use->getOwner());
  // One that can fail must do so where it stands, and not inside an update.
  if (!producer || !isMemoryEffectFree(producer))
    return false;
  size_t size = producer.getBlock()->getOperations().size();
  // A fill, a broadcast or a transposition costs nothing to repeat.
  if (size == 1 && (producer.getNumDpsInputs() == 0 || producer->hasOneUse() ||
                    llvm::none_of(producer.getDpsInputs(), [](Value input) {
                      return isa<TensorType>(input.getType());
                    })))
    return true;
  return consumer && size < kMostOpsInKernel &&
         fitsDevice(producer, consumer) &&
         producer->getBlock() == consumer->getBlock() &&
         llvm::all_of(
             producer->getUses(),
             [&](OpOperand &other) {
               return other.getOwner() == consumer &&
                      consumer.getMatchingIndexingMap(&other) ==
                          consumer.getMatchingIndexingMap(use);
             }) &&
         consumer.getMatchingIndexingMap(use).isPermutation();
}

namespace {

struct FuseKernelsPass : dfops::impl::FuseKernelsPassBase<FuseKernelsPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    linalg::populateElementwiseOpsFusionPatterns(patterns, shouldFuse);
    linalg::GenericOp::getCanonicalizationPatterns(patterns, &getContext());
    getContext()
        .getLoadedDialect<linalg::LinalgDialect>()
        ->getCanonicalizationPatterns(patterns);
    (void)applySoundPatterns(getOperation(), std::move(patterns),
                             GreedyRewriteConfig().setUseTopDownTraversal());
  }
};

} // namespace
