//===- Gpu.h - The GPUs of a session, and their memory --------------------===//

#ifndef DFOPS_LIB_RUNTIME_GPU_GPU_H
#define DFOPS_LIB_RUNTIME_GPU_GPU_H

#include "../Tasks/Task.h"
#include "Driver.h"

#include <map>
#include <mutex>
#include <optional>
#include <vector>

namespace dfops::runtime {

class Gpu;

/// Device memory, which goes back to the pool. All work is in one stream, so it
/// may be dropped as soon as its last use has been issued.
class DeviceBuffer {
public:
  DeviceBuffer() = default;
  DeviceBuffer(Gpu &gpu, size_t bytes);

  char *get() const { return memory.get(); }
  Gpu &getGpu() const { return *memory.get_deleter().gpu; }

private:
  struct Return {
    void operator()(char *memory) const noexcept;
    Gpu *gpu;
    size_t bytes;
  };

  std::unique_ptr<char, Return> memory;
};

/// Any thread may use it.
class Gpu {
public:
  explicit Gpu(std::unique_ptr<Driver> driver) : driver(std::move(driver)) {}
  ~Gpu();

  void upload(void *target, const void *source, size_t bytes);
  DeviceBuffer upload(const void *source, size_t bytes);
  void download(void *target, const void *source, size_t bytes);
  void copy(void *target, const void *source, size_t bytes);
  /// The copy of memory that never changes, made on first use.
  char *getConstant(const void *source, size_t bytes);

  /// Runs a kernel, with room before `parameters[2]` for its first two. Waits
  /// only if it can fail, and returns the fault if it did.
  std::optional<DfOpsFault> launch(const DfOpsModule &module,
                                   const DfOpsKernel &kernel,
                                   int64_t numThreads,
                                   std::span<DfOpsValue> parameters);

  bool canMultiply();
  void multiply(const Gemm &gemm);

  /// Held across several calls, it keeps all other work out from between them.
  std::recursive_mutex lock;

private:
  friend DeviceBuffer;

  char *allocate(size_t bytes);
  void recycle(char *memory, size_t bytes) noexcept;
  void drainPool() noexcept;

  std::unique_ptr<Driver> driver;
  std::map<size_t, std::vector<char *>> pool;
  size_t pooledBytes = 0;
  std::map<std::pair<const void *, size_t>, DeviceBuffer> constants;
};

class Gpus : public Devices {
public:
  static Gpus &of(Task &task) {
    return *static_cast<Gpus *>(task.context.devices);
  }

  /// Throws unless the module's GPUs exist, and are of the same kind as those
  /// of earlier modules.
  void prepare(const DfOpsModule &module);
  Gpu &get(int64_t ordinal);

private:
  Gpu &open(int64_t ordinal, bool emulated);

  std::mutex lock;
  bool areEmulated = false;
  std::map<int64_t, Gpu> gpus;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_GPU_GPU_H
