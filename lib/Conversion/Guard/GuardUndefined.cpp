//===- GuardUndefined.cpp - Define what upstream ops leave undefined ------===//

#include "../Support/Foreign.h"
#include "../Support/PassDetail.h"
#include "Guard.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_GUARDUNDEFINEDPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {

struct GuardUndefinedPass
    : dfops::impl::GuardUndefinedPassBase<GuardUndefinedPass> {
  void runOnOperation() override {
    bool isOpen = getOperation()->hasAttr(kOpenAttr);
    getOperation().walk([&](Operation *op) {
      if (isOpen && !canFailAt(op))
        return;
      isElementOp(op) || isa<memref::MemRefDialect>(op->getDialect())
          ? guardTensorOp(op)
          : guardScalarOp(op);
    });
  }
};

} // namespace
