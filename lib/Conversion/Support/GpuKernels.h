//===- GpuKernels.h - How kernels are represented while they are lowered --===//

#ifndef DFOPS_LIB_CONVERSION_SUPPORT_GPUKERNELS_H
#define DFOPS_LIB_CONVERSION_SUPPORT_GPUKERNELS_H

#include "RuntimeBuilder.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::dfops {

/// On a function of a thread's index and further arguments: it runs on a GPU.
/// The value has a `DfOpsPassing` for each of those.
inline constexpr StringLiteral kKernelAttr = "dfops_rt.kernel";
/// On the module: the `dfopsStorageKey`s that its variable ops may need.
inline constexpr StringLiteral kStorageKeysAttr = "dfops_rt.storage_keys";

inline bool isKernel(func::FuncOp function) {
  return function->hasAttr(kKernelAttr);
}

/// Until the kernels are numbered, a launch names its function as an `rt.body`.
inline void launch(RuntimeBuilder &builder, unsigned gpu, StringRef function,
                   Value numThreads, ValueRange arguments) {
  builder.call(DFOPS_RUNTIME(dfopsLaunch),
               {builder.constant(gpu),
                rt::BodyOp::create(builder, builder.getPointerType(), function),
                numThreads},
               arguments);
}

/// The `rt.body` of a launch, or null for any other call.
inline rt::BodyOp getLaunchedBody(rt::CallOp call) {
  return call.getCallee() == DFOPS_RUNTIME(dfopsLaunch).name
             ? call.getArguments()[3].getDefiningOp<rt::BodyOp>()
             : nullptr;
}

// A kernel calls the device library, which has some of the runtime's functions
// and these. They are declared only for their signatures.

/// Fails if another thread has.
DfOpsStatus dfopsDevicePoll(DfOpsTask *task);
/// The old value, or else one that is not below the limit. `isAlone` says that
/// nothing else in the kernel uses the counter, and all threads have one limit.
int64_t dfopsDeviceCount32(void *counter, int64_t limit, int64_t isAlone,
                           int64_t isOrdered);
int64_t dfopsDeviceCount64(void *counter, int64_t limit, int64_t isAlone,
                           int64_t isOrdered);

// All threads of a warp call the first two, and of a block the last.

/// The bits of the lane whose number differs from the caller's by this mask.
int64_t dfopsDeviceSwap32(int64_t bits, int64_t laneMask);
int64_t dfopsDeviceSwap64(int64_t bits, int64_t laneMask);
/// Gives lane `n` the bits of warp `n`, modulo the number of warps. Only once
/// in a kernel.
int64_t dfopsDeviceSpreadWarps(int64_t bits);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_SUPPORT_GPUKERNELS_H
