//===- CublasApi.h - The part of cuBLAS that is used ----------------------===//
//
// Declared here so that the build needs no toolkit. A test holds it against
// `cublas_api.h`.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_GPU_CUBLASAPI_H
#define DFOPS_LIB_RUNTIME_GPU_CUBLASAPI_H

struct CUstream_st;
struct cublasContext;

namespace dfops::runtime::cublas {

inline constexpr unsigned kSuccess = 0, kAllocationFailed = 3;
inline constexpr unsigned kAsItIs = 0, kTransposed = 1;

} // namespace dfops::runtime::cublas

#define DFOPS_GEMM_PARAMETERS(T)                                               \
  cublasContext *, Operation, Operation, int, int, int, const T *, const T *,  \
      int, long long, const T *, int, long long, const T *, T *, int,          \
      long long, int

/// `X(symbol, parameters...)`; each returns a `cublasStatus_t`. `Operation`
/// stands for `cublasOperation_t`.
#define DFOPS_CUBLAS_FUNCTIONS(X)                                              \
  X(cublasCreate_v2, cublasContext **)                                         \
  X(cublasDestroy_v2, cublasContext *)                                         \
  X(cublasSetStream_v2, cublasContext *, CUstream_st *)                        \
  X(cublasSgemmStridedBatched, DFOPS_GEMM_PARAMETERS(float))                   \
  X(cublasDgemmStridedBatched, DFOPS_GEMM_PARAMETERS(double))

#endif // DFOPS_LIB_RUNTIME_GPU_CUBLASAPI_H
