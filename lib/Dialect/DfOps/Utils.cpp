//===- Utils.cpp - Small helpers of several passes ------------------------===//

#include "DfOps/Dialect/DfOps/Utils.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

SmallVector<Value> dfops::inlineBody(Region &body, Operation *op) {
  Operation *yield = body.front().getTerminator();
  SmallVector<Value> yielded = yield->getOperands();
  yield->erase();
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         body.front().getOperations());
  return yielded;
}

static SmallVector<Type> getYieldedTypes(Operation *op) {
  if (auto spawn = dyn_cast<dfops::SpawnOp>(op))
    return llvm::to_vector(spawn.getYieldedTypes());
  if (isa<dfops::MutexLockOp>(op))
    return {IntegerType::get(op->getContext(), 1)};
  return llvm::to_vector(op->getResultTypes());
}

void dfops::makeRegionsSingleBlocks(Operation *op) {
  for (Region &region : op->getRegions()) {
    if (region.empty() ||
        (region.hasOneBlock() && isa<YieldOp>(region.front().back())))
      continue;
    ImplicitLocOpBuilder builder(op->getLoc(), op->getContext());
    // The wait of a case stays where the `select` sees it.
    Operation *wait = isa<SelectOp>(op) && region.getRegionNumber() > 0
                          ? SelectOp::getWait(region)
                          : nullptr;
    Region blocks;
    blocks.takeBody(region);
    builder.createBlock(&region);
    for (BlockArgument argument : blocks.getArguments())
      argument.replaceAllUsesWith(
          region.addArgument(argument.getType(), argument.getLoc()));
    blocks.front().eraseArguments(0, blocks.getNumArguments());
    if (wait)
      region.front().getOperations().splice(
          region.front().end(), blocks.front().getOperations(),
          blocks.front().begin(), std::next(wait->getIterator()));
    auto inner = scf::ExecuteRegionOp::create(builder, getYieldedTypes(op));
    YieldOp::create(builder, inner.getResults());
    inner.getRegion().takeBody(blocks);
    for (YieldOp yield : llvm::to_vector(inner.getRegion().getOps<YieldOp>())) {
      builder.setInsertionPoint(yield);
      scf::YieldOp::create(builder, yield.getLoc(), yield.getValues());
      yield.erase();
    }
  }
}

bool dfops::isElementOp(Operation *op) {
  return isa_and_nonnull<linalg::LinalgDialect, tensor::TensorDialect>(
      op->getDialect());
}
