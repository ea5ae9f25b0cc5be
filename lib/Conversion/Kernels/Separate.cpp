//===- Separate.cpp - Kernels in functions of their own -------------------===//

#include "../Support/GpuKernels.h"
#include "../ToRuntime/ColdCode.h"
#include "Outline.h"
#include "Products.h"

#include "DfOps/Transforms/Calls/OutlineOps.h"

#include <map>

namespace mlir::dfops {
#define GEN_PASS_DEF_OUTLINEKERNELSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// How many ops, in all, the tiny kernels of cold code that are optimised have.
static constexpr int64_t kMostOptimizedOps = 1500;
/// So few rounds take less time than the call.
static constexpr int64_t kFewRounds = 8;

/// A model's layers repeat a few kernels, which are well worth their time.
static void
leaveCheapKernelsCold(SmallVector<std::pair<func::FuncOp, int64_t>> gains) {
  std::multimap<int64_t, func::FuncOp, std::greater<>> byGain;
  for (auto [kernel, gain] : gains)
    byGain.emplace(gain, kernel);
  int64_t numOps = 0;
  for (auto [gain, kernel] : byGain) {
    kernel.walk([&](Operation *) { ++numOps; });
    if (gain == 0 || numOps > kMostOptimizedOps)
      markCold(kernel);
  }
}

namespace {

struct OutlineKernelsPass
    : dfops::impl::OutlineKernelsPassBase<OutlineKernelsPass> {
  void runOnOperation() override {
    SmallVector<linalg::LinalgOp> ops;
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!isKernel(function))
        for (linalg::LinalgOp op : getOutermostKernels(function))
          if (isCold(function) || Product::match(op) ||
              (!isTiny(op) && isPlainKernel(op)))
            ops.push_back(op);

    DistinctFunctions kernels(getOperation(), "kernel.");
    llvm::MapVector<func::FuncOp, int64_t> gains;
    for (linalg::LinalgOp op : ops) {
      // Passing floats lets more ops share a kernel, and hides nothing from
      // LLVM.
      auto [kernel, call] = outlineOps(op.getOperation(), [](Value value) {
        return isRemade(value) && !isa<FloatType>(value.getType());
      });
      describeKernel(kernel, op);
      int64_t rounds =
          isTiny(op) ? llvm::product_of(op.getStaticLoopRanges()) : -1;
      kernel = kernels.add(kernel, call);
      if (rounds >= 0)
        gains[kernel] += rounds > kFewRounds ? rounds : 0;
    }
    leaveCheapKernelsCold(gains.takeVector());
  }
};

} // namespace
