//===- FuseUpdates.cpp - Updates without a tensor in between --------------===//

#include "DfOps/Transforms/Optimize/Claims.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_FUSEUPDATESPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

Value dfops::skipLooseningCasts(Value tensor) {
  while (auto cast = tensor.getDefiningOp<tensor::CastOp>()) {
    if (!cast->hasOneUse() ||
        (cast.getType().hasRank() && !tensor::canFoldIntoConsumerOp(cast)))
      break;
    tensor = cast.getSource();
  }
  return tensor;
}

bool dfops::canFuseUpdate(Operation *update) {
  if (!isa<AssignAddOp, AssignSubOp>(update))
    return false;
  Value value = skipLooseningCasts(update->getOperand(1));
  auto type = dyn_cast<RankedTensorType>(value.getType());
  Operation *producer = value.getDefiningOp();
  if (!type || type.getRank() == 0 ||
      !type.getElementType().isSignlessIntOrFloat() || !producer ||
      !value.hasOneUse() || producer->getBlock() != update->getBlock())
    return false;
  auto structured = dyn_cast<linalg::LinalgOp>(producer);
  return structured ? structured.getNumReductionLoops() == 0
                    : OpTrait::hasElementwiseMappableTraits(producer);
}

/// The number that every element of the tensor is, or null.
static Value getSplat(OpBuilder &builder, Value tensor) {
  if (SplatElementsAttr splat; matchPattern(tensor, m_Constant(&splat)))
    return arith::ConstantOp::materialize(
        builder, splat.getSplatValue<Attribute>(), splat.getElementType(),
        tensor.getLoc());
  if (auto splat = tensor.getDefiningOp<tensor::SplatOp>())
    return splat.getInput();
  auto structured = tensor.getDefiningOp<linalg::LinalgOp>();
  if (!structured || !llvm::hasSingleElement(*structured.getBlock()) ||
      structured.getNumReductionLoops() > 0)
    return nullptr;
  Value yielded = structured.getBlock()->back().getOperand(
      cast<OpResult>(tensor).getResultNumber());
  if (yielded.getParentBlock() == structured.getBlock())
    yielded =
        structured.getMatchingOpOperand(cast<BlockArgument>(yielded))->get();
  return isa<TensorType>(yielded.getType()) ? nullptr : yielded;
}

/// A scalar fits any rows, so the tensor must be known to fit too.
static void scatterScalar(ScatterOp op) {
  Value updates = op.getUpdates();
  if (auto cast = updates.getDefiningOp<tensor::CastOp>();
      cast && !cast.getType().hasRank())
    updates = cast.getSource();
  TensorType table = asTensorType(getStoredType(op.getVariable().getType())),
             indices = asTensorType(op.getIndices().getType()),
             given = asTensorType(updates.getType());
  if (!table.hasRank() || table.getRank() == 0 || !indices.hasRank() ||
      !given.hasStaticShape() ||
      !llvm::equal(given.getShape(),
                   llvm::concat<const int64_t>(indices.getShape(),
                                               table.getShape().drop_front())))
    return;
  OpBuilder builder(op);
  if (Value number = getSplat(builder, updates))
    op.getUpdatesMutable().assign(number);
}

namespace {

struct FuseUpdatesPass : dfops::impl::FuseUpdatesPassBase<FuseUpdatesPass> {
  void runOnOperation() override {
    getOperation().walk([&](Operation *op) {
      if (auto scatter = dyn_cast<ScatterOp>(op))
        scatterScalar(scatter);
      else if (canFuseUpdate(op))
        op->setAttr(kFusedAttr, UnitAttr::get(&getContext()));
    });
  }
};

} // namespace
