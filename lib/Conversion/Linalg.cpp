//===- Linalg.cpp - Preparing tensor maths for vectorisation --------------===//

#include "PassDetail.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Rewrite/PatternApplicator.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_ELEMENTWISETOLINALGPASS
#define GEN_PASS_DEF_ORDERLOOPSPASS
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

struct OrderLoopsPass : dfops::impl::OrderLoopsPassBase<OrderLoopsPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation().walk([&](linalg::GenericOp op) {
      if (op.getNumReductionLoops() == 0)
        return;
      // How many operands each loop walks contiguously.
      SmallVector<unsigned> votes(op.getNumLoops());
      for (AffineMap map : op.getIndexingMapsArray())
        if (auto last = map.getNumResults()
                            ? dyn_cast<AffineDimExpr>(map.getResults().back())
                            : nullptr)
          ++votes[last.getPosition()];
      unsigned best = llvm::max_element(votes) - votes.begin();
      // Moving a parallel loop keeps the order in which each result is reduced.
      if (votes[best] == votes.back() ||
          !linalg::isParallelIterator(op.getIteratorTypesArray()[best]))
        return;
      auto order = llvm::to_vector(llvm::seq(op.getNumLoops()));
      std::rotate(order.begin() + best, order.begin() + best + 1, order.end());
      (void)linalg::interchangeGenericOp(rewriter, op, order);
    });
  }
};

} // namespace
