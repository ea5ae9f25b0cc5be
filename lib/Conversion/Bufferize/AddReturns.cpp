//===- AddReturns.cpp - The branches that bufferization wants -------------===//

#include "../Support/PassDetail.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_ADDRETURNSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;

static Value makeAnyValue(ImplicitLocOpBuilder &builder, Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor)
    return ub::PoisonOp::create(builder, type);
  SmallVector<Value> sizes(tensor.getNumDynamicDims(),
                           arith::ConstantIndexOp::create(builder, 0));
  return tensor::EmptyOp::create(builder, tensor, sizes);
}

template <typename Exit>
static void addUnreachableExit(Region &body, TypeRange types) {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(body.getLoc(), &body.emplaceBlock());
  Exit::create(builder, llvm::map_to_vector(types, [&](Type type) {
                 return makeAnyValue(builder, type);
               }));
}

static void leaveOnce(scf::ExecuteRegionOp op) {
  Region &body = op.getRegion();
  auto yields = llvm::to_vector(body.getOps<scf::YieldOp>());
  if (yields.empty())
    addUnreachableExit<scf::YieldOp>(body, op.getResultTypes());
  if (yields.size() < 2)
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Block *exit = builder.createBlock(
      &body, body.end(), op.getResultTypes(),
      SmallVector<Location>(op.getNumResults(), op.getLoc()));
  scf::YieldOp::create(builder, exit->getArguments());
  for (scf::YieldOp yield : yields) {
    builder.setInsertionPoint(yield);
    cf::BranchOp::create(builder, exit, yield.getOperands());
    yield.erase();
  }
}

/// Bufferization knows no switch, so its tensors take a branch of their own.
static void branchWithTensors(cf::SwitchOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  for (unsigned i : llvm::seq(op->getNumSuccessors())) {
    SuccessorOperands operands = op.getSuccessorOperands(i);
    SmallVector<Value> passed = operands.getForwardedOperands();
    if (llvm::none_of(ValueRange(passed).getTypes(), llvm::IsaPred<TensorType>))
      continue;
    Block *edge = builder.createBlock(op->getSuccessor(i));
    cf::BranchOp::create(builder, op->getSuccessor(i), passed);
    operands.erase(0, passed.size());
    op->setSuccessor(edge, i);
  }
}

namespace {
struct AddReturnsPass : dfops::impl::AddReturnsPassBase<AddReturnsPass> {
  void runOnOperation() override {
    getOperation().walk(leaveOnce);
    getOperation().walk(branchWithTensors);
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!function.isExternal() && function.getOps<func::ReturnOp>().empty())
        addUnreachableExit<func::ReturnOp>(function.getBody(),
                                           function.getResultTypes());
  }
};
} // namespace
