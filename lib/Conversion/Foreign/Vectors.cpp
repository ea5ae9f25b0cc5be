//===- Vectors.cpp - Vector ops, down to those that LLVM has --------------===//

#include "../Support/Foreign.h"
#include "../Support/PassDetail.h"

#include "DfOps/Transforms/Upstream/Sound.h"

#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_LOWERVECTORSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static void addMasksAndReductions(RewritePatternSet &patterns) {
  using namespace vector;
  populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  MaskOp::getCanonicalizationPatterns(patterns, patterns.getContext());
  populateVectorMultiReductionLoweringPatterns(
      patterns, VectorMultiReductionLowering::InnerReduction);
  populateVectorScanLoweringPatterns(patterns);
  populateVectorTransferPermutationMapLoweringPatterns(patterns);
}

static void addLoops(RewritePatternSet &patterns) {
  populateVectorToSCFConversionPatterns(patterns);
}

/// Those with which upstream's conversion to LLVM begins.
static void addUnrolling(RewritePatternSet &patterns) {
  using namespace vector;
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::Dot);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/false);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
}

namespace {

struct LowerVectorsPass : dfops::impl::LowerVectorsPassBase<LowerVectorsPass> {
  void runOnOperation() override {
    auto findVector = [](Operation *op) {
      return WalkResult(failure(isa<vector::VectorDialect>(op->getDialect())));
    };
    if (!getOperation()->hasAttr(kOpenAttr) ||
        !getOperation().walk(findVector).wasInterrupted())
      return markAllAnalysesPreserved();
    for (auto add : {addMasksAndReductions, addLoops, addUnrolling}) {
      RewritePatternSet patterns(&getContext());
      add(patterns);
      (void)applySoundPatterns(getOperation(), std::move(patterns), {});
    }
  }
};

} // namespace
