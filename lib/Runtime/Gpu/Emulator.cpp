//===- Emulator.cpp - A GPU made of CPU threads ---------------------------===//

#include "../Support/Failure.h"
#include "Driver.h"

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

private:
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
