//===- Expansions.cpp - Ops whose lowering upstream gets wrong ------------===//

#include "Expansions.h"

#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_EXPANDFAULTYOPSPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {
struct ExpandFaultyOpsPass
    : dfops::impl::ExpandFaultyOpsPassBase<ExpandFaultyOpsPass> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      op->getNumRegions() ? expandControlFlow(op) : expandArithmetic(op);
    });
  }
};
} // namespace
