//===- Cell.h - A scalar variable on a GPU --------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_GPU_CELL_H
#define DFOPS_LIB_RUNTIME_GPU_CELL_H

#include "Gpu.h"

namespace dfops::runtime {

/// The `DfOpsVariable` that kernels use. It takes memory only once it is
/// opened, and until then `pull` and `push` do nothing.
class Cell {
public:
  /// Starts with the value of `host`, unless it is open.
  void open(Gpu &gpu, const DfOpsVariable &host) {
    if (isOpen())
      return;
    DfOpsVariable first = {{}, host.bits, host.initialized};
    buffer = gpu.upload(&first, sizeof(first));
  }

  void pull(DfOpsVariable &host) const {
    if (isOpen())
      getGpu().download(&host.bits, getBits(), kBytes);
  }
  void push(const DfOpsVariable &host) const {
    if (isOpen())
      getGpu().upload(getBits(), &host.bits, kBytes);
  }

  bool isOpen() const { return buffer.get(); }
  Gpu &getGpu() const { return buffer.getGpu(); }
  /// Addresses on the GPU.
  char *get() const { return buffer.get(); }
  char *getBits() const { return buffer.get() + kOffset; }

private:
  static constexpr size_t kOffset = offsetof(DfOpsVariable, bits),
                          kBytes = sizeof(DfOpsVariable) - kOffset;

  DeviceBuffer buffer;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_GPU_CELL_H
