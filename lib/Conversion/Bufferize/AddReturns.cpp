//===- AddReturns.cpp - Functions that never return -----------------------===//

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

namespace {
struct AddReturnsPass : dfops::impl::AddReturnsPassBase<AddReturnsPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (function.isExternal() || !function.getOps<func::ReturnOp>().empty())
        continue;
      auto builder = ImplicitLocOpBuilder::atBlockEnd(function.getLoc(),
                                                      function.addBlock());
      func::ReturnOp::create(
          builder,
          llvm::map_to_vector(function.getResultTypes(), [&](Type type) {
            return makeAnyValue(builder, type);
          }));
    }
  }
};
} // namespace
