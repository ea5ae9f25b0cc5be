//===- Driver.h - What a GPU must offer -----------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_GPU_DRIVER_H
#define DFOPS_LIB_RUNTIME_GPU_DRIVER_H

#include "DfOps/Runtime/ABI.h"

#include <memory>
#include <span>

namespace dfops::runtime {

/// `c += a * b` on a stack of matrices, in the terms of BLAS: columns are
/// contiguous, `c` is `m` by `n`, and no size is zero.
struct Gemm {
  struct Factor {
    const void *data;
    bool isTransposed;
    int leadingSize;
  };

  bool isDouble;
  int count, m, n, k;
  Factor a, b;
  void *c;
};

/// One GPU and one stream on it. Work is done in the order of the calls, which
/// come from any thread but one at a time. Faults are thrown as `Failure`.
class Driver {
public:
  virtual ~Driver() = default;

  /// Null if the memory is full.
  virtual void *allocate(size_t bytes) = 0;
  virtual void free(void *memory) noexcept = 0;
  /// The source may be reused at once.
  virtual void upload(void *target, const void *source, size_t bytes) = 0;
  /// Waits for all earlier work.
  virtual void download(void *target, const void *source, size_t bytes) = 0;
  virtual void copy(void *target, const void *source, size_t bytes) = 0;
  /// `parameters` start with the positive number of threads and the fault.
  virtual void launch(const DfOpsModule &module, const DfOpsKernel &kernel,
                      std::span<DfOpsValue> parameters) = 0;
  /// Whether `multiply` may be called.
  virtual bool canMultiply() = 0;
  virtual void multiply(const Gemm &gemm) = 0;
};

inline constexpr int64_t kThreadsPerBlock = DFOPS_THREADS_PER_BLOCK;

std::unique_ptr<Driver> openCudaDriver(int64_t ordinal);
std::unique_ptr<Driver> openEmulator();

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_GPU_DRIVER_H
