//===- OnGpu.h - The copies of a tensor on GPUs ---------------------------===//
//
// Generated code always holds a tensor's host address, and says before each use
// where it needs the elements. They are copied only if that side is out of
// date. The host memory of a tensor that stays on a GPU is never touched, so a
// large one takes only address space.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_GPU_ONGPU_H
#define DFOPS_LIB_RUNTIME_GPU_ONGPU_H

#include "../Tensor/Tensor.h"
#include "Gpu.h"

namespace dfops::runtime {

/// The address on a GPU of a tensor's first `bytes`, valid while both live.
class OnGpu {
public:
  OnGpu(Gpu &gpu, const DfOpsTensor &tensor, Access access, int64_t bytes);
  OnGpu(Gpu &gpu, const DfOpsTensor &tensor, Access access)
      : OnGpu(gpu, tensor, access, numElements(tensor) * tensor.elementSize) {}

  DfOpsValue get() const { return {.pointer = address}; }

private:
  char *address = nullptr;
  /// For elements that are neither counted nor constant.
  DeviceBuffer upload;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_GPU_ONGPU_H
