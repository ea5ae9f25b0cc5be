//===- LargeBlocks.cpp - Memory for large tensors -------------------------===//

#include "LargeBlocks.h"

#include "SpinLock.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <new>
#include <pthread.h>
#include <sys/mman.h>
#include <utility>

using namespace dfops::runtime;

namespace {

#if defined(__SANITIZE_ADDRESS__)
// A kept block would hide a use after free.
constexpr size_t kMostBytes = 0;
#else
constexpr size_t kMostBytes = size_t(256) << 20;
#endif
constexpr int kMostBlocks = 128;

/// In front of the caller's memory.
struct alignas(16) Block {
  size_t bytes;
  Block *next;
};

/// Huge pages spare scattered rows a miss of the TLB each, and MPI the pinning
/// of every small page.
constexpr size_t kHugePage = size_t(2) << 20;

std::align_val_t getAlignment(size_t bytes) {
  return std::align_val_t(bytes >= 2 * kHugePage ? kHugePage : alignof(Block));
}

void destroyBlock(Block *block) {
  operator delete(block, getAlignment(block->bytes));
}

struct Pool {
  /// The last that was freed, which the caches may still hold.
  Block *take(size_t bytes) {
    for (int i = count; i-- > 0;)
      if (sizes[i] == bytes)
        return remove(i);
    return nullptr;
  }

  Block *remove(int i) {
    Block *block = blocks[i];
    std::copy(blocks + i + 1, blocks + count, blocks + i);
    std::copy(sizes + i + 1, sizes + count, sizes + i);
    --count;
    kept -= block->bytes;
    return block;
  }

  /// Frees the oldest, outside the lock, until so many bytes are kept at most.
  void shrink(std::unique_lock<SpinLock> &guard, size_t most) {
    Block *dead = nullptr;
    while (kept > most || count == kMostBlocks) {
      Block *oldest = remove(0);
      oldest->next = std::exchange(dead, oldest);
    }
    guard.unlock();
    while (dead)
      destroyBlock(std::exchange(dead, dead->next));
  }

  SpinLock lock;
  Block *blocks[kMostBlocks] = {};
  size_t sizes[kMostBlocks] = {};
  int count = 0;
  size_t kept = 0, used = 0, mostUsed = 0;
};

constinit Pool pool;

[[gnu::constructor]] void prepareForFork() {
  auto unlock = [] { pool.lock.unlock(); };
  pthread_atfork([] { pool.lock.lock(); }, unlock, unlock);
}

/// Eight sizes to each power of two, so that little is wasted and much reused.
size_t roundUp(size_t bytes) {
  size_t step = std::bit_floor(bytes) / 8;
  return bytes > kMostBytes ? bytes : (bytes + step - 1) & -step;
}

Block *createBlock(size_t bytes) {
  std::align_val_t alignment = getAlignment(bytes);
  void *memory = operator new(bytes, alignment, std::nothrow);
  if (!memory) {
    LargeBlocks::trim();
    memory = operator new(bytes, alignment);
  }
  if (size_t(alignment) == kHugePage)
    madvise(memory, bytes & -kHugePage, MADV_HUGEPAGE);
  return new (memory) Block{bytes, nullptr};
}

} // namespace

void *LargeBlocks::allocate(size_t bytes) {
  bytes = roundUp(sizeof(Block) + bytes);
  std::unique_lock guard(pool.lock);
  Block *block = pool.take(bytes);
  if (!block) {
    size_t needed = pool.used + bytes;
    pool.shrink(guard, 2 * std::max(pool.mostUsed, needed) - needed);
    block = createBlock(bytes);
    guard.lock();
  }
  pool.used += bytes;
  pool.mostUsed = std::max(pool.mostUsed, pool.used);
  return block + 1;
}

void LargeBlocks::free(void *memory) {
  Block *block = static_cast<Block *>(memory) - 1;
  std::unique_lock guard(pool.lock);
  pool.used -= block->bytes;
  if (block->bytes > kMostBytes) {
    guard.unlock();
    return destroyBlock(block);
  }
  pool.blocks[pool.count] = block;
  pool.sizes[pool.count++] = block->bytes;
  pool.kept += block->bytes;
  pool.shrink(guard, kMostBytes);
}

void LargeBlocks::trim() {
  std::unique_lock guard(pool.lock);
  pool.mostUsed = pool.used;
  pool.shrink(guard, 0);
}
