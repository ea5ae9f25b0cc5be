//===- Reductions.cpp - Loops that LLVM can vectorise ---------------------===//

#include "../Support/GpuKernels.h"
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

/// A sum of all elements runs in one loop, whose lanes meet only at its end.
static linalg::GenericOp flatten(linalg::GenericOp op) {
  ReassociationIndices all =
      llvm::to_vector_of<int64_t, 2>(llvm::seq(op.getNumLoops()));
  auto isFlat = [&](OpOperand *input) {
    auto type = dyn_cast<MemRefType>(input->get().getType());
    return !type || type.getRank() == 0 ||
           (op.getMatchingIndexingMap(input).isIdentity() &&
            type.getLayout().isIdentity());
  };
  if (all.size() < 2 || !findCombiner(op) || op.hasIndexSemantics() ||
      !llvm::all_of(op.getDpsInputOperands(), isFlat))
    return op;
  IRRewriter rewriter(op);
  FailureOr<linalg::CollapseResult> flat =
      linalg::collapseOpIterationDims(op, all, rewriter);
  if (failed(flat))
    return op;
  op.erase();
  return cast<linalg::GenericOp>(*flat->collapsedOp);
}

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
  using Base::Base;

  void runOnOperation() override {
    getOperation().walk([&](linalg::GenericOp op) {
      if (op.getNumReductionLoops() == 0)
        return;
      if (std::optional<Product> product = Product::match(op);
          product && !isKernel(op->getParentOfType<func::FuncOp>()))
        return product->lower(vectorBits);
      op = flatten(op);
      orderLoops(op);
      accumulateInRegisters(op);
    });
  }
};

} // namespace
