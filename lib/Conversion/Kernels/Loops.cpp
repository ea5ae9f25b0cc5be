//===- Loops.cpp - Building the loops of a linalg op ----------------------===//

#include "Loops.h"

#include "mlir/Analysis/SliceAnalysis.h"

using namespace mlir;
using namespace mlir::dfops;

bool dfops::picksOutput(linalg::LinalgOp op, unsigned loop) {
  return llvm::any_of(op.getDpsInitsMutable(), [&](OpOperand &output) {
    return op.getMatchingIndexingMap(&output).isFunctionOfDim(loop);
  });
}

Operation *dfops::findCombiner(linalg::GenericOp op) {
  SmallVector<Operation *> ops;
  if (op.getNumDpsInits() != 1 || op.getRank(op.getDpsInitOperand(0)) != 0 ||
      !matchReduction(op.getRegionOutputArgs(), 0, ops) || ops.size() != 1 ||
      !op.getRegionOutputArgs().front().hasOneUse() ||
      !arith::getNeutralElement(ops.front()))
    return nullptr;
  bool isExact = !isa<arith::AddFOp, arith::MulFOp>(ops.front());
  return isExact || arith::bitEnumContainsAll(
                        cast<arith::ArithFastMathInterface>(ops.front())
                            .getFastMathFlagsAttr()
                            .getValue(),
                        arith::FastMathFlags::reassoc)
             ? ops.front()
             : nullptr;
}

scf::ValueVector LoopBuilder::buildRound(ValueRange accumulators) {
  IRMapping mapping;
  for (OpOperand *input : op.getDpsInputOperands())
    mapping.map(op.getMatchingBlockArgument(input), load(input));
  mapping.map(op.getRegionOutputArgs(), accumulators);
  for (Operation &inner : op.getBlock()->without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(inner))
      mapping.map(index.getResult(), positions[index.getDim()]);
    else
      clone(inner, mapping);
  }
  return llvm::map_to_vector(
      op.getBlock()->back().getOperands(),
      [&](Value yielded) { return mapping.lookupOrDefault(yielded); });
}

void LoopBuilder::buildLoops(ArrayRef<unsigned> loops) {
  auto outputs =
      llvm::to_vector(llvm::make_pointer_range(op.getDpsInitsMutable()));
  ArrayRef<unsigned> outer = loops;
  while (!outer.empty() && !picksOutput(op, outer.back()))
    outer = outer.drop_back();
  nest(outer, {}, [&](ValueRange) {
    auto initial = llvm::map_to_vector(
        outputs, [&](OpOperand *output) { return load(output); });
    scf::ValueVector results =
        nest(loops.drop_front(outer.size()), initial,
             [&](ValueRange carried) { return buildRound(carried); });
    for (auto [output, result] : llvm::zip_equal(outputs, results))
      memref::StoreOp::create(*this, result, output->get(), getIndices(output));
    return scf::ValueVector();
  });
}
