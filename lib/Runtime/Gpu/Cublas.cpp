//===- Cublas.cpp - cuBLAS, where it is installed -------------------------===//

#include "Cublas.h"

#include "../Support/Failure.h"

#include <dlfcn.h>

using namespace dfops::runtime;
using namespace dfops::runtime::cublas;

std::unique_ptr<Cublas> Cublas::open(CUstream_st *stream) {
  for (const char *name : {"libcublas.so.13", "libcublas.so.12"})
    if (auto blas = std::make_unique<Cublas>(); blas->load(name, stream))
      return blas;
  return nullptr;
}

/// The library stays loaded, as the driver does.
bool Cublas::load(const char *name, CUstream_st *stream) {
  void *library = dlopen(name, RTLD_NOW);
  if (!library)
    return false;
#define DFOPS_LOAD(symbol, ...)                                                \
  if (!(symbol = reinterpret_cast<decltype(symbol)>(dlsym(library, #symbol)))) \
    return false;
  DFOPS_CUBLAS_FUNCTIONS(DFOPS_LOAD)
#undef DFOPS_LOAD
  cublasContext *created = nullptr;
  return cublasCreate_v2(&created) == kSuccess &&
         cublasSetStream_v2(handle = created, stream) == kSuccess;
}

Cublas::~Cublas() {
  if (handle)
    cublasDestroy_v2(handle);
}

// The default mode of maths keeps every digit of an `f32`.
void Cublas::multiply(const Gemm &gemm) {
  auto call = [&]<typename T>(auto function, T one) {
    auto [isDouble, count, m, n, k, a, b, c] = gemm;
    return function(handle, a.isTransposed ? kTransposed : kAsItIs,
                    b.isTransposed ? kTransposed : kAsItIs, m, n, k, &one,
                    static_cast<const T *>(a.data), a.leadingSize,
                    int64_t(m) * k, static_cast<const T *>(b.data),
                    b.leadingSize, int64_t(k) * n, &one, static_cast<T *>(c), m,
                    int64_t(m) * n, count);
  };
  if (unsigned status = gemm.isDouble ? call(cublasDgemmStridedBatched, 1.0)
                                      : call(cublasSgemmStridedBatched, 1.0F))
    raise(status == kAllocationFailed ? DFOPS_RESOURCE_EXHAUSTED
                                      : DFOPS_INTERNAL,
          "cuBLAS could not multiply: status ", int64_t(status));
}
