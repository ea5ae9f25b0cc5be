//===- Constants.cpp - Tensor constants become globals --------------------===//

#include "../Support/PassDetail.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_BUFFERIZECONSTANTSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {

struct BufferizeConstantsPass
    : dfops::impl::BufferizeConstantsPassBase<BufferizeConstantsPass> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    DenseMap<Attribute, memref::GlobalOp> globals;
    getOperation().walk([&](arith::ConstantOp op) {
      auto tensorType = dyn_cast<RankedTensorType>(op.getType());
      if (!tensorType)
        return;
      auto type =
          MemRefType::get(tensorType.getShape(), tensorType.getElementType());
      auto builder = ImplicitLocOpBuilder::atBlockBegin(
          op.getLoc(), getOperation().getBody());
      memref::GlobalOp &global = globals[op.getValue()];
      if (!global) {
        global = memref::GlobalOp::create(
            builder, "constant." + std::to_string(globals.size()),
            builder.getStringAttr("private"), type, op.getValue(),
            /*constant=*/true, builder.getI64IntegerAttr(64));
        symbols.insert(global);
      }
      builder.setInsertionPoint(op);
      Value buffer =
          memref::GetGlobalOp::create(builder, type, global.getName());
      op.replaceAllUsesWith(bufferization::ToTensorOp::create(
                                builder, tensorType, buffer, /*restrict=*/true,
                                /*writable=*/false)
                                .getResult());
      op.erase();
    });
  }
};

} // namespace
