//===- CudaApi.h - The part of the CUDA driver API that is used -----------===//
//
// Declared here so that the build needs no toolkit. A test holds it against
// `cuda.h`.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_GPU_CUDAAPI_H
#define DFOPS_LIB_RUNTIME_GPU_CUDAAPI_H

#include <cstddef>

struct CUctx_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;

namespace dfops::runtime::cuda {

using Address = unsigned long long;

inline constexpr unsigned kSuccess = 0, kOutOfMemory = 2, kNoBinaryForGpu = 209;
inline constexpr unsigned kComputeCapabilityMajor = 75, kStreamNonBlocking = 1;

} // namespace dfops::runtime::cuda

/// `X(symbol, parameters...)`; each returns a `CUresult`. `Code` and
/// `Attribute` stand for that enum and `CUdevice_attribute`.
#define DFOPS_CUDA_FUNCTIONS(X)                                                \
  X(cuInit, unsigned)                                                          \
  X(cuGetErrorName, Code, const char **)                                       \
  X(cuDeviceGetCount, int *)                                                   \
  X(cuDeviceGet, int *, int)                                                   \
  X(cuDeviceGetAttribute, int *, Attribute, int)                               \
  X(cuDevicePrimaryCtxRetain, CUctx_st **, int)                                \
  X(cuDevicePrimaryCtxRelease_v2, int)                                         \
  X(cuCtxPushCurrent_v2, CUctx_st *)                                           \
  X(cuCtxPopCurrent_v2, CUctx_st **)                                           \
  X(cuStreamCreate, CUstream_st **, unsigned)                                  \
  X(cuStreamSynchronize, CUstream_st *)                                        \
  X(cuStreamDestroy_v2, CUstream_st *)                                         \
  X(cuMemAlloc_v2, Address *, size_t)                                          \
  X(cuMemFree_v2, Address)                                                     \
  X(cuMemcpyHtoDAsync_v2, Address, const void *, size_t, CUstream_st *)        \
  X(cuMemcpyDtoHAsync_v2, void *, Address, size_t, CUstream_st *)              \
  X(cuMemcpyDtoDAsync_v2, Address, Address, size_t, CUstream_st *)             \
  X(cuModuleLoadData, CUmod_st **, const void *)                               \
  X(cuModuleUnload, CUmod_st *)                                                \
  X(cuModuleGetFunction, CUfunc_st **, CUmod_st *, const char *)               \
  X(cuLaunchKernel, CUfunc_st *, unsigned, unsigned, unsigned, unsigned,       \
    unsigned, unsigned, unsigned, CUstream_st *, void **, void **)

#endif // DFOPS_LIB_RUNTIME_GPU_CUDAAPI_H
