//===- Cublas.h - cuBLAS, where it is installed ---------------------------===//

#ifndef DFOPS_LIB_RUNTIME_GPU_CUBLAS_H
#define DFOPS_LIB_RUNTIME_GPU_CUBLAS_H

#include "CublasApi.h"
#include "Driver.h"

namespace dfops::runtime {

/// The stream's context must be current in each call, the destructor's too.
class Cublas {
public:
  /// Null if there is no library that works with this driver.
  static std::unique_ptr<Cublas> open(CUstream_st *stream);
  ~Cublas();

  void multiply(const Gemm &gemm);

private:
  using Operation = unsigned;

  bool load(const char *name, CUstream_st *stream);

#define DFOPS_DECLARE(symbol, ...) unsigned (*symbol)(__VA_ARGS__) = nullptr;
  DFOPS_CUBLAS_FUNCTIONS(DFOPS_DECLARE)
#undef DFOPS_DECLARE
  cublasContext *handle = nullptr;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_GPU_CUBLAS_H
