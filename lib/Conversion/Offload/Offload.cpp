//===- Offload.cpp - Linalg ops become GPU kernels ------------------------===//

#include "Offloader.h"

#include "../Support/Foreign.h"
#include "../Support/GpuKernels.h"

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Conversion/Support/ABITypes.h"
#include "DfOps/Transforms/Passes.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_OFFLOADKERNELSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// An op that asks the runtime for shapes or strings is bookkeeping of the
/// host.
static bool canOffload(linalg::LinalgOp op) {
  auto visit = [&](Operation *inner) {
    if (isa<func::CallOp>(inner))
      emitWarning(op.getLoc(),
                  "this runs on the host, since its body calls a function");
    auto call = dyn_cast<rt::CallOp>(inner);
    return WalkResult(
        failure(isa<func::CallOp, rt::ViewOp>(inner) ||
                (call && call.getCallee() != DFOPS_RUNTIME(dfopsRaise).name)));
  };
  return !op->walk(visit).wasInterrupted();
}

void dfops::unflatten(LoopBuilder &builder, ArrayRef<unsigned> loops,
                      Value flat) {
  for (unsigned loop : llvm::reverse(loops)) {
    builder.positions[loop] =
        loop == loops.front()
            ? flat
            : arith::RemUIOp::create(builder, flat, builder.sizes[loop]);
    if (loop != loops.front())
      flat = arith::DivUIOp::create(builder, flat, builder.sizes[loop]);
  }
}

Value dfops::allocateBuffer(LoopBuilder &host, ArrayRef<Value> sizes,
                            Type element) {
  rt::CallOp storage =
      host.call(DFOPS_RUNTIME(dfopsAllocate),
                host.constants({*getLayoutBytes(element), std::ssize(sizes)}),
                sizes, host.getObjectType());
  auto shape = llvm::map_to_vector(sizes, [](Value size) {
    return getConstantIntValue(size).value_or(ShapedType::kDynamic);
  });
  return rt::ViewOp::create(host, MemRefType::get(shape, element),
                            storage.getOutputs().front());
}

void Offloader::offload(linalg::LinalgOp op) {
  if (!tryProduct(op))
    launchKernels(op);
  op.erase();
}

void Offloader::launchKernels(linalg::LinalgOp op) {
  // A thread that fails would leave its neighbours waiting.
  if (!isPlainKernel(op) || !(tryReduction(op) || tryElementwise(op)))
    launchByOutputs(op);
}

void Offloader::launchCopy(LoopBuilder &host, Value numThreads,
                           ValueRange written, Thread thread) {
  ImplicitLocOpBuilder builder(host.getLoc(), module.getContext());
  builder.setInsertionPointToEnd(module.getBody());
  SetVector<Value> used = getUsedValues(host.op);
  used.insert_range(written);
  auto [function, captures, inside] = OutlinedKernel(
      builder, "kernel.gpu." + std::to_string(numKernels++), /*numIndices=*/1,
      used.getArrayRef(), OutlinedKernel::Buffers::AsTheyAre);
  std::string passing;
  for (Value value : captures)
    passing += !isa<MemRefType>(value.getType())    ? DFOPS_PASS_NUMBER
               : llvm::is_contained(written, value) ? DFOPS_PASS_WRITE
                                                    : DFOPS_PASS_READ;
  function->setAttr(kKernelAttr, builder.getStringAttr(passing));
  LoopBuilder device(cast<linalg::LinalgOp>(builder.clone(*host.op, inside)));
  thread(device, function.getArgument(0), inside);
  device.op.erase();
  launch(host, gpu, function.getName(), numThreads, captures);
}

void Offloader::launchByOutputs(linalg::LinalgOp op) {
  SmallVector<unsigned> threaded, serial;
  for (unsigned loop = 0; loop < op.getNumLoops(); ++loop) {
    bool picksAllOutputs =
        llvm::all_of(op.getDpsInitsMutable(), [&](OpOperand &output) {
          return llvm::is_contained(
              op.getMatchingIndexingMap(&output).getResults(),
              getAffineDimExpr(loop, op.getContext()));
        });
    (picksAllOutputs ? threaded : serial).push_back(loop);
  }
  LoopBuilder host(op);
  launchCopy(host, host.countRounds(threaded), op.getDpsInits(),
             [&](LoopBuilder &device, Value index, IRMapping &) {
               unflatten(device, threaded, index);
               device.buildLoops(serial);
             });
}

namespace {
struct OffloadKernelsPass
    : dfops::impl::OffloadKernelsPassBase<OffloadKernelsPass> {
  void runOnOperation() override {
    if (!getOperation()->hasAttr(kNumGpusAttr))
      return markAllAnalysesPreserved();
    SmallVector<linalg::LinalgOp> ops;
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!isKernel(function))
        ops.append(getOutermostKernels(function));
    unsigned numKernels = 0;
    for (linalg::LinalgOp op : ops)
      if (std::optional<unsigned> gpu = getGpu(op); gpu && canOffload(op))
        Offloader(getOperation(), numKernels, *gpu).offload(op);
  }
};
} // namespace
