//===- Loops.cpp - Building the loops of a linalg op ----------------------===//

#include "Loops.h"
#include "Sums.h"

#include "mlir/Analysis/SliceAnalysis.h"

using namespace mlir;
using namespace mlir::dfops;

bool dfops::picksOutput(linalg::LinalgOp op, unsigned loop) {
  return llvm::any_of(op.getDpsInitsMutable(), [&](OpOperand &output) {
    return op.getMatchingIndexingMap(&output).isFunctionOfDim(loop);
  });
}

static bool isSumOfStrides(AffineExpr expr) {
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return isa<AffineDimExpr>(expr);
  if (expr.getKind() == AffineExprKind::Add)
    return isSumOfStrides(binary.getLHS()) && isSumOfStrides(binary.getRHS());
  auto stride = dyn_cast<AffineConstantExpr>(binary.getRHS());
  return expr.getKind() == AffineExprKind::Mul && stride &&
         stride.getValue() > 0 && isSumOfStrides(binary.getLHS());
}

bool dfops::readsWindowsAtMost(linalg::LinalgOp op) {
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    AffineMap map = op.getMatchingIndexingMap(&operand);
    return map.isProjectedPermutation() ||
           (op.isDpsInput(&operand) &&
            llvm::all_of(map.getResults(), isSumOfStrides));
  });
}

unsigned dfops::findInnermostLoop(linalg::LinalgOp op) {
  SmallVector<unsigned> votes(op.getNumLoops());
  for (AffineMap map : op.getIndexingMapsArray())
    if (auto last = map.getNumResults()
                        ? dyn_cast<AffineDimExpr>(map.getResults().back())
                        : nullptr)
      ++votes[last.getPosition()];
  unsigned best = llvm::max_element(votes) - votes.begin();
  return votes[best] > votes.back() &&
                 linalg::isParallelIterator(op.getIteratorTypesArray()[best])
             ? best
             : op.getNumLoops() - 1;
}

Operation *dfops::findAccumulator(linalg::LinalgOp op) {
  SmallVector<Operation *> ops;
  if (op.getNumDpsInits() != 1 ||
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

Operation *dfops::findCombiner(linalg::LinalgOp op) {
  return op.getNumDpsInits() == 1 && op.getRank(op.getDpsInitOperand(0)) == 0
             ? findAccumulator(op)
             : nullptr;
}

bool dfops::isLongSumOfDoubles(linalg::LinalgOp op) {
  auto adder = dyn_cast_or_null<arith::AddFOp>(findAccumulator(op));
  return adder && adder.getType().isF64() &&
         mayHaveMoreTerms(op, kTermsInBlock);
}

/// LLVM vectorises the sum of a block, and the blocks add up without rounding.
Value LoopBuilder::buildSumInBlocks(ArrayRef<unsigned> loops, Value initial) {
  Value zero = arith::ConstantOp::create(*this, getF64FloatAttr(-0.0));
  Value size = sizes[loops.back()];
  auto addBlock = [&](Value start, ValueRange total) {
    Value count = arith::MinSIOp::create(
        *this, index(kTermsInBlock), arith::SubIOp::create(*this, size, start));
    scf::ValueVector block =
        loop(count, 1, zero, [&](Value offset, ValueRange sum) {
          positions[loops.back()] = arith::AddIOp::create(*this, start, offset);
          return buildRound(sum);
        });
    return addCompensated(*this, total, block.front());
  };
  return roundCompensated(
      *this, nest(loops.drop_back(), {initial, zero}, [&](ValueRange total) {
        return loop(size, kTermsInBlock, total, addBlock);
      }));
}

scf::ValueVector LoopBuilder::buildRound(ValueRange accumulators) {
  auto elements = llvm::map_to_vector(
      op.getDpsInputOperands(), [&](OpOperand *input) { return load(input); });
  llvm::append_range(elements, accumulators);
  return buildBody(elements);
}

scf::ValueVector LoopBuilder::buildBody(ValueRange elements) {
  IRMapping mapping;
  mapping.map(op.getBlock()->getArguments(), elements);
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
  ArrayRef<unsigned> inner = loops.drop_front(outer.size());
  bool sumsInBlocks = !inner.empty() && isLongSumOfDoubles(op);
  nest(outer, {}, [&](ValueRange) {
    auto initial = llvm::map_to_vector(
        outputs, [&](OpOperand *output) { return load(output); });
    scf::ValueVector results =
        sumsInBlocks
            ? scf::ValueVector{buildSumInBlocks(inner, initial.front())}
            : nest(inner, initial,
                   [&](ValueRange carried) { return buildRound(carried); });
    for (auto [output, result] : llvm::zip_equal(outputs, results))
      memref::StoreOp::create(*this, result, output->get(), getIndices(output));
    return scf::ValueVector();
  });
}
