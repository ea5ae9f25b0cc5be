//===- Reductions.cpp - Loops that LLVM can vectorise ---------------------===//

#include "Loops.h"
#include "Products.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_LOWERREDUCTIONSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// Makes the innermost loop the one that most operands walk contiguously.
static void orderLoops(linalg::GenericOp op) {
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
  IRRewriter rewriter(op);
  (void)linalg::interchangeGenericOp(rewriter, op, order);
}

/// Upstream's loops store the result in every round, which LLVM must keep since
/// it may overlap an input.
static void accumulateInRegisters(linalg::LinalgOp op) {
  if (picksOutput(op, op.getNumLoops() - 1))
    return;
  LoopBuilder(op).buildLoops(llvm::to_vector(llvm::seq(op.getNumLoops())));
  op.erase();
}

namespace {

struct LowerReductionsPass
    : dfops::impl::LowerReductionsPassBase<LowerReductionsPass> {
  void runOnOperation() override {
    getOperation().walk([&](linalg::GenericOp op) {
      if (op.getNumReductionLoops() == 0)
        return;
      if (std::optional<Product> product = Product::match(op))
        return product->lower();
      orderLoops(op);
      accumulateInRegisters(op);
    });
  }
};

} // namespace
