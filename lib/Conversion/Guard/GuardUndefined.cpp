//===- GuardUndefined.cpp - Define what upstream ops leave undefined ------===//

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
    getOperation().walk([](Operation *op) {
      isElementOp(op) ? guardTensorOp(op) : guardScalarOp(op);
    });
  }
};

} // namespace
