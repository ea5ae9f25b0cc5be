//===- Emulator.cpp - A GPU made of CPU threads ---------------------------===//

#include "../Support/Failure.h"
#include "Driver.h"
#include "Lockstep.h"

#include <atomic>
#include <cstring>
#include <map>
#include <thread>
#include <vector>

using namespace dfops::runtime;

namespace {
class Emulator final : public Driver {
public:
  void *allocate(size_t bytes) override {
    std::unique_ptr<char[]> memory(new (std::nothrow) char[bytes]);
    if (!memory)
      return nullptr;
    // So that a missing copy shows.
    std::memset(memory.get(), 0xcd, bytes);
    char *address = memory.get();
    blocks[address] = {std::move(memory), bytes};
    return address;
  }

  void free(void *memory) noexcept override {
    blocks.erase(static_cast<char *>(memory));
  }

  void upload(void *target, const void *source, size_t bytes) override {
    requireOnDevice(target, bytes, "a copy");
    std::memcpy(target, source, bytes);
  }

  void download(void *target, const void *source, size_t bytes) override {
    requireOnDevice(source, bytes, "a copy");
    std::memcpy(target, source, bytes);
  }

  void copy(void *target, const void *source, size_t bytes) override {
    requireOnDevice(source, bytes, "a copy");
    upload(target, source, bytes);
  }

  void launch(const DfOpsModule &, const DfOpsKernel &kernel,
              std::span<DfOpsValue> parameters) override {
    std::string_view kinds = kernel.parameters;
    for (size_t i = 0; i < kinds.size(); ++i)
      if (void *pointer = parameters[i + 2].pointer;
          kinds[i] != DFOPS_PASS_NUMBER && pointer)
        requireOnDevice(pointer, 1, kernel.name);

    if (kernel.cooperates)
      return runInLockstep(kernel, parameters.data());

    // Threads that share variables or mutexes should really contend.
    bool shares = kinds.find(char(DFOPS_PASS_VARIABLE)) != kinds.npos ||
                  kinds.find(char(DFOPS_PASS_MUTEX)) != kinds.npos;
    int64_t count = parameters[0].bits, run = shares ? 1 : kThreadsPerRun;
    std::atomic<int64_t> next = 0;
    auto work = [&] {
      for (int64_t first; (first = next.fetch_add(run)) < count;)
        for (int64_t i = first; i < std::min(first + run, count); ++i) {
          DfOpsThreadIds ids{int32_t(i % kThreadsPerBlock),
                             int32_t(i / kThreadsPerBlock), kThreadsPerBlock};
          kernel.emulated(reinterpret_cast<DfOpsTask *>(&ids),
                          parameters.data(), nullptr);
        }
    };
    std::vector<std::jthread> helpers;
    try {
      while (std::ssize(helpers) < std::min(kHelpers, (count - 1) / run))
        helpers.emplace_back(work);
    } catch (const std::exception &) {
      // Fewer threads do the same work.
    }
    work();
  }

  bool canMultiply() override { return true; }

  void multiply(const Gemm &gemm) override {
    gemm.isDouble ? multiply<double>(gemm) : multiply<float>(gemm);
  }

private:
  template <typename T>
  void multiply(const Gemm &gemm) const {
    int64_t m = gemm.m, n = gemm.n, k = gemm.k;
    for (auto [data, size] :
         {std::pair(gemm.a.data, m * k), {gemm.b.data, k * n}, {gemm.c, m * n}})
      requireOnDevice(data, gemm.count * size * sizeof(T), "a product");
    auto at = [](Gemm::Factor factor, int64_t start, int64_t i, int64_t j) {
      if (factor.isTransposed)
        std::swap(i, j);
      return static_cast<const T *>(
          factor.data)[start + i + j * factor.leadingSize];
    };
    T *result = static_cast<T *>(gemm.c);
    for (int64_t matrix = 0; matrix < gemm.count; ++matrix) {
      for (int64_t place = 0; place < m * n; ++place) {
        // Wide, since the order of cuBLAS's sums is not known.
        std::conditional_t<std::is_same_v<T, float>, double, long double> sum =
            *result;
        for (int64_t i = 0; i < k; ++i)
          sum += at(gemm.a, matrix * m * k, place % m, i) *
                 at(gemm.b, matrix * k * n, i, place / m);
        *result++ = T(sum);
      }
    }
  }

  static constexpr int64_t kHelpers = 3, kThreadsPerRun = 1 << 14;

  struct Block {
    std::unique_ptr<char[]> memory;
    size_t bytes;
  };

  void requireOnDevice(const void *pointer, size_t bytes,
                       std::string_view user) const {
    const auto *address = static_cast<const char *>(pointer);
    auto block = blocks.lower_bound(address);
    if (block == blocks.end() ||
        size_t(address - block->first) + bytes > block->second.bytes)
      raise(DFOPS_INTERNAL, user,
            " was given a pointer that is not to the GPU's memory");
  }

  std::map<const char *, Block, std::greater<>> blocks;
};
} // namespace

std::unique_ptr<Driver> dfops::runtime::openEmulator() {
  return std::make_unique<Emulator>();
}
