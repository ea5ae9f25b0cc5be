//===- Stacks.h - The memory that tasks run on ----------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_STACKS_H
#define DFOPS_LIB_RUNTIME_TASKS_STACKS_H

#include <array>
#include <cstddef>
#include <cstdint>

namespace dfops::runtime {

/// Address space, of which only the pages that a task reaches take memory.
struct Stack {
  enum Size : uint8_t { Small, Large, OfHost };
  static constexpr size_t kNumSizes = 3;

  static constexpr size_t kPageBytes = 4096;

  // The tops are all that most tasks use. An odd number of pages spreads them
  // over the TLB, and an offset in the page over the caches.
  static constexpr size_t getBytes(Size size) {
    return std::array<size_t, kNumSizes>{33, 257, 2049}[size] * kPageBytes;
  }
  char *getTop() const {
    return lowest + getBytes(size) -
           reinterpret_cast<uintptr_t>(lowest) / kPageBytes % 8 * 320;
  }
  /// Leaves room for the last frames of generated code, and for the runtime.
  uintptr_t getLimit() const {
    return reinterpret_cast<uintptr_t>(lowest) +
           (size == Small ? 32 << 10 : kReserve);
  }
  static constexpr size_t kReserve = 256 << 10;

  char *lowest = nullptr;
  Size size = Large;
};

/// A few free stacks, in front of those that the process shares.
class StackCache {
public:
  StackCache() = default;
  StackCache(const StackCache &) = delete;
  ~StackCache() { flush(); }

  /// Its `lowest` is null if there is none to be had. Fetches so many at once.
  Stack take(Stack::Size size, size_t batch = kShelfSize / 2) {
    Shelf &shelf = shelves[size];
    if (shelf.count == 0 && !refill(size, batch))
      return {};
    return {shelf.stacks[--shelf.count], size};
  }
  void give(Stack stack) {
    Shelf &shelf = shelves[stack.size];
    if (shelf.count == shelf.stacks.size())
      spill(stack.size, shelf.count / 2);
    shelf.stacks[shelf.count++] = stack.lowest;
  }
  void flush();
  /// Whether it has none at hand, and many are in use.
  bool isShort(Stack::Size size) const;

private:
  static constexpr size_t kShelfSize = 64;
  struct Shelf {
    size_t count = 0;
    std::array<char *, kShelfSize> stacks;
  };

  bool refill(Stack::Size size, size_t count);
  void spill(Stack::Size size, size_t count);

  std::array<Shelf, Stack::kNumSizes> shelves;
};

/// Counts tasks that have no stack of their own against the same limit. Returns
/// false, and counts nothing, if that is reached. `count` may be negative.
bool countStacklessTasks(int64_t count);

/// Gives the free stacks back to the system, but for a few. With `onlyUnused`,
/// it keeps those that were needed since the last call.
void trimStacks(bool onlyUnused) noexcept;

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_STACKS_H
