//===- Gpu.cpp - The GPUs of a session, and their memory ------------------===//

#include "Gpu.h"
#include "../Support/Failure.h"

#include <bit>

using namespace dfops::runtime;

static constexpr size_t kMostPooledBytes = size_t(4) << 30;
/// CUDA's limit on the first dimension of a grid.
static constexpr int64_t kMostThreads = INT32_MAX * kThreadsPerBlock;

/// Four sizes to each power of two, so that little is wasted and much reused.
static size_t roundUp(size_t bytes) {
  size_t step = std::max<size_t>(std::bit_floor(bytes) / 4, 256);
  return (std::max<size_t>(bytes, 1) + step - 1) & -step;
}

DeviceBuffer::DeviceBuffer(Gpu &gpu, size_t bytes)
    : memory(gpu.allocate(roundUp(bytes)), {&gpu, roundUp(bytes)}) {}

void DeviceBuffer::Return::operator()(char *memory) const noexcept {
  gpu->recycle(memory, bytes);
}

Gpu::~Gpu() {
  constants.clear();
  drainPool();
}

char *Gpu::allocate(size_t bytes) {
  std::lock_guard guard(lock);
  if (auto sized = pool.find(bytes);
      sized != pool.end() && !sized->second.empty()) {
    char *memory = sized->second.back();
    sized->second.pop_back();
    pooledBytes -= bytes;
    return memory;
  }
  void *memory = driver->allocate(bytes);
  if (!memory) {
    drainPool();
    memory = driver->allocate(bytes);
  }
  if (!memory)
    raise(DFOPS_RESOURCE_EXHAUSTED, "the GPU has no memory for ",
          int64_t(bytes), " more bytes");
  return static_cast<char *>(memory);
}

void Gpu::recycle(char *memory, size_t bytes) noexcept {
  std::lock_guard guard(lock);
  if (pooledBytes > kMostPooledBytes)
    drainPool();
  try {
    pool[bytes].push_back(memory);
    pooledBytes += bytes;
  } catch (const std::bad_alloc &) {
    driver->free(memory);
  }
}

void Gpu::drainPool() noexcept {
  for (auto &[bytes, blocks] : pool)
    for (char *memory : blocks)
      driver->free(memory);
  pool.clear();
  pooledBytes = 0;
}

void Gpu::upload(void *target, const void *source, size_t bytes) {
  std::lock_guard guard(lock);
  driver->upload(target, source, bytes);
}

DeviceBuffer Gpu::upload(const void *source, size_t bytes) {
  DeviceBuffer buffer(*this, bytes);
  upload(buffer.get(), source, bytes);
  return buffer;
}

void Gpu::download(void *target, const void *source, size_t bytes) {
  std::lock_guard guard(lock);
  driver->download(target, source, bytes);
}

void Gpu::copy(void *target, const void *source, size_t bytes) {
  std::lock_guard guard(lock);
  driver->copy(target, source, bytes);
}

char *Gpu::getConstant(const void *source, size_t bytes) {
  std::lock_guard guard(lock);
  DeviceBuffer &buffer = constants[{source, bytes}];
  if (!buffer.get())
    buffer = upload(source, bytes);
  return buffer.get();
}

std::optional<DfOpsFault> Gpu::launch(const DfOpsModule &module,
                                      const DfOpsKernel &kernel,
                                      int64_t numThreads,
                                      std::span<DfOpsValue> parameters) {
  if (numThreads <= 0)
    return std::nullopt;
  if (numThreads > kMostThreads)
    raise(DFOPS_RESOURCE_EXHAUSTED, "a kernel cannot have ", numThreads,
          " threads; the limit is ", kMostThreads);
  std::lock_guard guard(lock);
  DfOpsFault fault = {};
  DeviceBuffer record =
      kernel.canFail ? upload(&fault, sizeof(fault)) : DeviceBuffer();
  parameters[0].bits = numThreads;
  parameters[1].pointer = record.get();
  driver->launch(module, kernel, parameters);
  if (kernel.canFail)
    download(&fault, record.get(), sizeof(fault));
  return fault.code ? std::optional(fault) : std::nullopt;
}

bool Gpu::canMultiply() {
  std::lock_guard guard(lock);
  return driver->canMultiply();
}

void Gpu::multiply(const Gemm &gemm) {
  std::lock_guard guard(lock);
  driver->multiply(gemm);
}

void Gpus::prepare(const DfOpsModule &module) {
  if (module.numGpus == 0)
    return;
  std::lock_guard guard(lock);
  if (!gpus.empty() && areEmulated != bool(module.emulatesGpus))
    raise(DFOPS_INVALID_ARGUMENT,
          "the modules of a session must all have the same --gpu");
  open(module.numGpus - 1, module.emulatesGpus);
  areEmulated = module.emulatesGpus;
}

Gpu &Gpus::get(int64_t ordinal) {
  std::lock_guard guard(lock);
  return open(ordinal, areEmulated);
}

Gpu &Gpus::open(int64_t ordinal, bool emulated) {
  if (auto found = gpus.find(ordinal); found != gpus.end())
    return found->second;
  return gpus
      .try_emplace(ordinal, emulated ? openEmulator() : openCudaDriver(ordinal))
      .first->second;
}
