//===- OnGpu.cpp - The copies of a tensor on GPUs -------------------------===//

#include "OnGpu.h"
#include "../Support/Failure.h"

using namespace dfops::runtime;

namespace {
struct GpuMirror final : Mirror {
  struct Copy {
    DeviceBuffer buffer;
    bool isValid;
  };

  explicit GpuMirror(const HeapTensor &owner)
      : host(bytesOf(owner)), bytes(numElements(owner) * owner.elementSize) {}

  void updateHost(Access access) override {
    std::lock_guard guard(lock);
    download();
    if (access == Access::Write)
      invalidateCopies();
  }

  bool copyAway(const DfOpsTensor &source, DfOpsTensor &target) override {
    std::unique_lock guard(lock);
    if (isHostValid)
      return false;
    Gpu &gpu = getValidCopy().buffer.getGpu();
    guard.unlock();
    HeapTensor::from(target).isBlank = true;
    gpu.copy(OnGpu(gpu, target, Access::Write).get().pointer,
             OnGpu(gpu, source, Access::Read).get().pointer,
             numElements(source) * source.elementSize);
    return true;
  }

  Copy &getValidCopy() {
    return *std::ranges::find(copies, true, &Copy::isValid);
  }

  void download() {
    if (isHostValid)
      return;
    DeviceBuffer &buffer = getValidCopy().buffer;
    buffer.getGpu().download(host, buffer.get(), bytes);
    isHostValid = true;
  }

  void invalidateCopies() {
    for (Copy &copy : copies)
      copy.isValid = false;
  }

  /// The owner's elements. It may later shrink to a part of them.
  char *const host;
  const size_t bytes;
  std::mutex lock;
  bool isHostValid = true;
  std::vector<Copy> copies;
};
} // namespace

static GpuMirror &getOrCreateMirror(HeapTensor &owner) {
  Mirror *mirror = owner.mirror.load(std::memory_order_acquire);
  if (!mirror) {
    auto created = std::make_unique<GpuMirror>(owner);
    if (owner.mirror.compare_exchange_strong(mirror, created.get()))
      return *created.release();
  }
  return static_cast<GpuMirror &>(*mirror);
}

static char *updateGpu(HeapTensor &owner, const char *data, Gpu &gpu,
                       Access access) {
  GpuMirror &mirror = getOrCreateMirror(owner);
  std::lock_guard guard(mirror.lock);
  bool needsElements = !owner.isBlank || !mirror.copies.empty();
  auto found =
      std::ranges::find(mirror.copies, &gpu, [](GpuMirror::Copy &copy) {
        return &copy.buffer.getGpu();
      });
  GpuMirror::Copy &copy = found != mirror.copies.end()
                              ? *found
                              : mirror.copies.emplace_back(GpuMirror::Copy{
                                    {gpu, mirror.bytes}, false});
  if (!copy.isValid && needsElements) {
    mirror.download();
    gpu.upload(copy.buffer.get(), mirror.host, mirror.bytes);
  }
  if (access == Access::Write) {
    mirror.invalidateCopies();
    mirror.isHostValid = false;
  }
  copy.isValid = true;
  return copy.buffer.get() + (data - mirror.host);
}

OnGpu::OnGpu(Gpu &gpu, const DfOpsTensor &tensor, Access access,
             int64_t bytes) {
  if (bytes <= 0)
    return;
  if (HeapTensor *owner = getOwner(tensor))
    address = updateGpu(*owner, bytesOf(tensor), gpu, access);
  else if (access == Access::Write)
    raise(DFOPS_INTERNAL, "a kernel cannot write a tensor that is lent");
  else if (tensor.storage)
    address = gpu.getConstant(tensor.data, bytes);
  else
    address = (upload = gpu.upload(tensor.data, bytes)).get();
}
