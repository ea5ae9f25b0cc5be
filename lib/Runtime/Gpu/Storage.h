//===- Storage.h - The kernels behind variables on a GPU ------------------===//

#ifndef DFOPS_LIB_RUNTIME_GPU_STORAGE_H
#define DFOPS_LIB_RUNTIME_GPU_STORAGE_H

#include "../Tasks/Task.h"
#include "OnGpu.h"

namespace dfops::runtime {

/// Launches the kernels that the calling task's module has for one dtype. The
/// caller has checked the shapes, and may write the `value` or `table`.
class StorageKernels {
public:
  StorageKernels(Call call, int64_t gpu, int64_t dtype)
      : module(*call.task.context.module), gpu(Gpus::of(call.task).get(gpu)),
        dtype(dtype) {}

  void update(int64_t combiner, DfOpsValue target, const DfOpsTensor &operand);
  void update(int64_t combiner, DfOpsTensor &value, const DfOpsTensor &operand);
  /// Whether the indices are known to be inside `numRows`, without the host
  /// having to look at them.
  bool areKnownInside(const DfOpsTensor &indices, int64_t numRows);
  void gather(DfOpsTensor &rows, const DfOpsTensor &table,
              const DfOpsTensor &indices);
  /// The table counts as rows of `rowSize` elements, whatever its shape.
  void scatter(int64_t combiner, DfOpsTensor &table, int64_t rowSize,
               const DfOpsTensor &indices, const DfOpsTensor &updates);

private:
  /// Returns whether no thread failed.
  bool launch(DfOpsStorageKernel kind, int64_t combiner, int64_t numThreads,
              std::initializer_list<DfOpsValue> arguments);

  const DfOpsModule &module;
  Gpu &gpu;
  int64_t dtype;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_GPU_STORAGE_H
