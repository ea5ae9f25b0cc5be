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

static scf::ValueVector buildRound(LoopBuilder &builder,
                                   ValueRange accumulators) {
  linalg::LinalgOp op = builder.op;
  IRMapping mapping;
  for (OpOperand *input : op.getDpsInputOperands())
    mapping.map(op.getMatchingBlockArgument(input), builder.load(input));
  mapping.map(op.getRegionOutputArgs(), accumulators);
  for (Operation &inner : op.getBlock()->without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(inner))
      mapping.map(index.getResult(), builder.positions[index.getDim()]);
    else
      builder.clone(inner, mapping);
  }
  return llvm::map_to_vector(
      op.getBlock()->back().getOperands(),
      [&](Value yielded) { return mapping.lookupOrDefault(yielded); });
}

/// Upstream's loops store the result in every round, which LLVM must keep since
/// it may overlap an input.
static void accumulateInRegisters(linalg::LinalgOp op) {
  auto loops = llvm::to_vector(llvm::seq(op.getNumLoops()));
  auto outputs =
      llvm::to_vector(llvm::make_pointer_range(op.getDpsInitsMutable()));
  ArrayRef<unsigned> outer = loops;
  while (!outer.empty() && llvm::none_of(outputs, [&](OpOperand *output) {
    return op.getMatchingIndexingMap(output).isFunctionOfDim(outer.back());
  }))
    outer = outer.drop_back();
  if (outer.size() == loops.size())
    return;

  LoopBuilder builder(op);
  builder.nest(outer, {}, [&](ValueRange) {
    auto initial = llvm::map_to_vector(
        outputs, [&](OpOperand *output) { return builder.load(output); });
    scf::ValueVector results = builder.nest(
        ArrayRef(loops).drop_front(outer.size()), initial,
        [&](ValueRange carried) { return buildRound(builder, carried); });
    for (auto [output, result] : llvm::zip_equal(outputs, results))
      memref::StoreOp::create(builder, result, output->get(),
                              builder.getIndices(output));
    return scf::ValueVector();
  });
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
