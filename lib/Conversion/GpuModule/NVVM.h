//===- NVVM.h - Kernels in the LLVM and NVVM dialects ---------------------===//

#ifndef DFOPS_LIB_CONVERSION_GPUMODULE_NVVM_H
#define DFOPS_LIB_CONVERSION_GPUMODULE_NVVM_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::dfops {

LogicalResult convertToNVVM(gpu::GPUModuleOp kernels);

/// Copies converted kernels into the host's module, each with its name after
/// `kEmulatedPrefix` and with `DfOpsThreadIds` as a first argument.
void emulateKernels(gpu::GPUModuleOp kernels, ModuleOp host);

inline constexpr StringLiteral kEmulatedPrefix = "emulated.";
/// Of the maths functions in CUDA's libdevice.
inline constexpr StringLiteral kLibdevicePrefix = "__nv_";

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_GPUMODULE_NVVM_H
