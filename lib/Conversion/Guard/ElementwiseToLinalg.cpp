//===- ElementwiseToLinalg.cpp - Preparing tensor maths for vectorisation -===//

#include "../Support/PassDetail.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Rewrite/PatternApplicator.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_ELEMENTWISETOLINALGPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {

struct ElementwiseToLinalgPass
    : dfops::impl::ElementwiseToLinalgPassBase<ElementwiseToLinalgPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    linalg::populateElementwiseToLinalgConversionPatterns(patterns);
    FrozenRewritePatternSet frozen(std::move(patterns));
    PatternApplicator applicator(frozen);
    applicator.applyDefaultCostModel();
    PatternRewriter rewriter(&getContext());
    getOperation().walk([&](Operation *op) {
      // A select's first operand is its condition.
      if (!OpTrait::hasElementwiseMappableTraits(op) ||
          !isa<RankedTensorType>(op->getOperand(0).getType()))
        return;
      rewriter.setInsertionPoint(op);
      (void)applicator.matchAndRewrite(op, rewriter);
    });
  }
};

} // namespace
