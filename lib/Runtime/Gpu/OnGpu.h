//===- Mirror.h - The copies of a tensor on GPUs --------------------------===//
//
// Generated code always holds a tensor's host address, and says before each use
// where it needs the elements. They are copied only if that side is out of
// date. The host memory of a tensor that stays on a GPU is never touched, so a
// large one takes only address space.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_GPU_MIRROR_H
#define DFOPS_LIB_RUNTIME_GPU_MIRROR_H

#include "../Tensor.h"
#include "Gpu.h"

namespace dfops::runtime {

enum class Access : uint8_t { Read, Write };

/// What owns the tensor's elements, or null if they are not counted.
inline HeapTensor *getOwner(const DfOpsTensor &tensor) {
  if (!isCounted(tensor.storage))
    return nullptr;
  HeapTensor *storage = HeapTensor::from(tensor.storage);
  return storage->viewed ? &HeapTensor::from(*storage->viewed) : storage;
}

void updateHost(Mirror &mirror, Access access);

/// Makes the elements valid at `tensor.data`.
inline void toHost(const DfOpsTensor &tensor, Access access = Access::Read) {
  HeapTensor *owner = getOwner(tensor);
  if (!owner)
    return;
  if (access == Access::Write)
    owner->isBlank = false;
  if (Mirror *mirror = owner->mirror.load(std::memory_order_acquire))
    updateHost(*mirror, access);
}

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

/// Fills a new tensor from one that is up to date only on a GPU, on that GPU.
/// Returns false, and does nothing, for any other.
bool copyOnGpu(const DfOpsTensor &source, DfOpsTensor &target);

/// Leaves a tensor that nobody else uses with only its host memory.
void leaveGpus(DfOpsTensor &tensor);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_GPU_MIRROR_H
