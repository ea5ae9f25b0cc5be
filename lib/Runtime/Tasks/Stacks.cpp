//===- Stacks.cpp - The memory that tasks run on --------------------------===//
//
// Stacks are cut from large mappings, which Linux merges, so their number is
// not bound by its limit on mappings.
//
//===----------------------------------------------------------------------===//

#include "Stacks.h"

#include "../Support/SpinLock.h"

#include <algorithm>
#include <mutex>
#include <pthread.h>
#include <span>
#include <sys/mman.h>
#include <vector>

using namespace dfops::runtime;

static constexpr size_t kMostStacks = size_t(1) << 21;
/// So many stacks cost too little to share them.
static constexpr size_t kManyStacks = 256;
static constexpr size_t kSlabBytes = 9 << 20, kKeptBytes = 64 << 20;
/// `MADV_GUARD_INSTALL`, which Linux has since 6.13.
static constexpr int kInstallGuard = 102;

namespace {

struct Pool {
  void noteSupply() {
    isShort.store(numMapped - free.size() >= kManyStacks,
                  std::memory_order_relaxed);
  }

  /// Has room for every stack that is mapped.
  std::vector<char *> free;
  size_t numMapped = 0, leastFree = 0;
  /// Read without the lock.
  std::atomic<bool> hasSurplus = false, isShort = false;
};

SpinLock poolLock;
/// Never destroyed, since a session may outlive `main`.
union Pools {
  constexpr Pools() : bySize() {}
  ~Pools() {}
  std::array<Pool, Stack::kNumSizes> bySize;
};
constinit Pools pools;
size_t numStackless = 0;

[[gnu::constructor]] void lockPoolsAtFork() {
  auto unlock = [] { poolLock.unlock(); };
  pthread_atfork([] { poolLock.lock(); }, unlock, unlock);
}

bool isAtLimit() {
  size_t total = numStackless;
  for (const Pool &each : pools.bySize)
    total += each.numMapped;
  return total >= kMostStacks;
}

bool mapSlab(Stack::Size size) noexcept {
  Pool &pool = pools.bySize[size];
  size_t bytes = Stack::getBytes(size), count = kSlabBytes / bytes;
  if (isAtLimit())
    return false;
  try {
    if (pool.free.capacity() < pool.numMapped + count)
      pool.free.reserve(2 * (pool.numMapped + count));
  } catch (const std::bad_alloc &) {
    return false;
  }
  void *slab =
      mmap(nullptr, count * bytes, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (slab == MAP_FAILED)
    return false;
  // One huge page would be the memory of hundreds of tasks.
  madvise(slab, count * bytes, MADV_NOHUGEPAGE);
  for (size_t i = 0; i < count; ++i) {
    char *lowest =
        pool.free.emplace_back(static_cast<char *>(slab) + i * bytes);
    // Generated code checks its depth, but C code, which a small stack never
    // runs, does not.
    if (size != Stack::Small)
      madvise(lowest, Stack::kPageBytes, kInstallGuard);
  }
  pool.numMapped += count;
  return true;
}

/// Moves those that stay mapped to the front, and returns their number.
size_t release(std::span<char *> stacks, size_t bytes, bool mayFragment) {
  // Each hole costs the process one of its 65,530 mappings.
  constexpr size_t kShortestHole = 128;
  std::ranges::sort(stacks);
  size_t numKept = 0;
  for (size_t first = 0, end = 0; first < stacks.size(); first = end) {
    for (end = first + 1;
         end < stacks.size() && stacks[end] == stacks[end - 1] + bytes;)
      ++end;
    size_t length = (end - first) * bytes;
    if ((mayFragment || end - first >= kShortestHole) &&
        munmap(stacks[first], length) == 0)
      continue;
    madvise(stacks[first], length, MADV_DONTNEED);
    for (size_t i = first; i < end; ++i)
      stacks[numKept++] = stacks[i];
  }
  return numKept;
}

} // namespace

bool StackCache::refill(Stack::Size size, size_t count) {
  std::lock_guard guard(poolLock);
  Pool &pool = pools.bySize[size];
  if (pool.free.empty() && !mapSlab(size))
    return false;
  Shelf &shelf = shelves[size];
  shelf.count = std::min(pool.free.size(), count);
  std::copy(pool.free.end() - ptrdiff_t(shelf.count), pool.free.end(),
            shelf.stacks.begin());
  pool.free.resize(pool.free.size() - shelf.count);
  pool.leastFree = std::min(pool.leastFree, pool.free.size());
  pool.noteSupply();
  return true;
}

bool StackCache::isShort(Stack::Size size) const {
  return shelves[size].count == 0 &&
         pools.bySize[size].isShort.load(std::memory_order_relaxed);
}

bool dfops::runtime::countStacklessTasks(int64_t count) {
  std::lock_guard guard(poolLock);
  if (count > 0 && isAtLimit())
    return false;
  numStackless += count;
  return true;
}

void StackCache::spill(Stack::Size size, size_t count) {
  Shelf &shelf = shelves[size];
  std::span all(shelf.stacks.data(), shelf.count);
  {
    std::lock_guard guard(poolLock);
    Pool &pool = pools.bySize[size];
    std::ranges::copy(all.first(count), std::back_inserter(pool.free));
    pool.hasSurplus = pool.free.size() * Stack::getBytes(size) > 2 * kKeptBytes;
    pool.noteSupply();
  }
  std::ranges::copy(all.subspan(count), all.begin());
  shelf.count -= count;
}

void StackCache::flush() {
  for (Stack::Size size : {Stack::Small, Stack::Large, Stack::OfHost})
    if (shelves[size].count > 0)
      spill(size, shelves[size].count);
}

void dfops::runtime::trimStacks(bool onlyUnused) noexcept {
  constexpr size_t kFewStacks = 16384;
  for (Stack::Size size : {Stack::Small, Stack::Large, Stack::OfHost}) {
    Pool &pool = pools.bySize[size];
    if (!pool.hasSurplus.load(std::memory_order_relaxed))
      continue;
    size_t bytes = Stack::getBytes(size), numKept = kKeptBytes / bytes;
    std::lock_guard guard(poolLock);
    size_t surplus = pool.free.size() - std::min(pool.free.size(), numKept),
           count = onlyUnused ? std::min(surplus, pool.leastFree) : surplus;
    size_t numLeft = release({pool.free.data(), count}, bytes,
                             /*mayFragment=*/pool.numMapped < kFewStacks);
    pool.free.erase(pool.free.begin() + ptrdiff_t(numLeft),
                    pool.free.begin() + ptrdiff_t(count));
    pool.numMapped -= count - numLeft;
    pool.leastFree = pool.free.size();
    pool.hasSurplus = count < surplus;
  }
}
