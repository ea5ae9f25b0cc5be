//===- Observe.cpp - Kernels in a trace -----------------------------------===//

#include "../Support/GpuKernels.h"
#include "../Support/PassDetail.h"
#include "../Support/RuntimeBuilder.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_OBSERVEKERNELSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {
struct ObserveKernelsPass
    : dfops::impl::ObserveKernelsPassBase<ObserveKernelsPass> {
  void runOnOperation() override {
    getOperation().walk<WalkOrder::PreOrder>([](linalg::LinalgOp op) {
      if (isKernel(op->getParentOfType<func::FuncOp>()))
        return WalkResult::skip();
      RuntimeBuilder builder(op);
      builder.call(DFOPS_RUNTIME(dfopsKernelBegin), {});
      builder.setInsertionPointAfter(op);
      builder.call(DFOPS_RUNTIME(dfopsKernelEnd), {});
      return WalkResult::skip();
    });
  }
};
} // namespace
