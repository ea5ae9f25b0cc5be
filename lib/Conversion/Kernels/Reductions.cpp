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

static void orderLoops(linalg::GenericOp op) {
  unsigned best = findInnermostLoop(op);
  auto order = llvm::to_vector(llvm::seq(op.getNumLoops()));
  std::rotate(order.begin() + best, order.begin() + best + 1, order.end());
  // A total is compensated only while it stays in registers.
  if (!picksOutput(op, best) && isLongSumOfDoubles(op))
    llvm::sort(order, [&](unsigned lhs, unsigned rhs) {
      return std::pair(!picksOutput(op, lhs), lhs) <
             std::pair(!picksOutput(op, rhs), rhs);
    });
  if (llvm::is_sorted(order))
    return;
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
