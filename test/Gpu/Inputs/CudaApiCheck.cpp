//===- CudaApiCheck.cpp - CudaApi.h against the real header ---------------===//

#if __has_include(<cuda.h>)
#include "../../../lib/Runtime/Gpu/CudaApi.h"

#include <cuda.h>
#include <type_traits>

using namespace dfops::runtime::cuda;
using Code = CUresult;
using Attribute = CUdevice_attribute;

#define CHECK(symbol, ...)                                                     \
  static_assert(std::is_same_v<decltype(&symbol), Code (*)(__VA_ARGS__)>);
DFOPS_CUDA_FUNCTIONS(CHECK)

static_assert(sizeof(Code) == sizeof(unsigned) &&
              sizeof(Attribute) == sizeof(unsigned));
static_assert(kSuccess == CUDA_SUCCESS &&
              kOutOfMemory == CUDA_ERROR_OUT_OF_MEMORY &&
              kNoBinaryForGpu == CUDA_ERROR_NO_BINARY_FOR_GPU);
static_assert(kComputeCapabilityMajor ==
                  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR &&
              kStreamNonBlocking == CU_STREAM_NON_BLOCKING);
#endif

#if __has_include(<cuda.h>) && __has_include(<cublas_v2.h>)
#include "../../../lib/Runtime/Gpu/CublasApi.h"

#include <cublas_v2.h>

namespace blas = dfops::runtime::cublas;
using Operation = cublasOperation_t;

#define CHECK_BLAS(symbol, ...)                                                \
  static_assert(                                                               \
      std::is_same_v<decltype(&symbol), cublasStatus_t (*)(__VA_ARGS__)>);
DFOPS_CUBLAS_FUNCTIONS(CHECK_BLAS)

static_assert(sizeof(Operation) == sizeof(unsigned) &&
              sizeof(cublasStatus_t) == sizeof(unsigned));
static_assert(blas::kSuccess == CUBLAS_STATUS_SUCCESS &&
              blas::kAllocationFailed == CUBLAS_STATUS_ALLOC_FAILED);
static_assert(blas::kAsItIs == CUBLAS_OP_N && blas::kTransposed == CUBLAS_OP_T);
#endif
