//===- SmallBlocks.h - Memory for small tensors ---------------------------===//

#ifndef DFOPS_LIB_RUNTIME_SUPPORT_SMALLBLOCKS_H
#define DFOPS_LIB_RUNTIME_SUPPORT_SMALLBLOCKS_H

#include <cstddef>
#include <new>
#include <utility>

namespace dfops::runtime {

/// Each thread keeps a few freed blocks of one size. A loop over small tensors
/// would otherwise spend half its time in `malloc` and `free`.
class SmallBlocks {
public:
  static constexpr size_t kBytes = 256;

  // Not inline, since a task may come back from a wait on another thread.
  [[gnu::noinline]] static void *allocate() {
    if (!cache.first)
      return operator new(kBytes);
    ++cache.room;
    return std::exchange(cache.first, cache.first->next);
  }

  [[gnu::noinline]] static void free(void *memory) {
    if (cache.room == 0)
      return openOrDelete(memory);
    --cache.room;
    cache.first = new (memory) Block{cache.first};
  }

private:
#if defined(__SANITIZE_ADDRESS__)
  // A cached block would hide a use after free.
  static constexpr int kMostCached = 0;
#else
  static constexpr int kMostCached = 32;
#endif

  struct Block {
    Block *next;
  };
  /// Without a destructor, so that it is reached with no check.
  struct Cache {
    Block *first;
    int room;
    bool wasOpened;
  };
  struct Closer {
    ~Closer() {
      while (cache.first)
        operator delete(allocate());
      cache.room = 0;
    }
  };

  /// Makes room on a thread's first `free`.
  [[gnu::noinline]] static void openOrDelete(void *memory) {
    operator delete(memory);
    if (std::exchange(cache.wasOpened, true))
      return;
    thread_local Closer closer;
    cache.room = kMostCached;
  }

  [[gnu::tls_model(
      "initial-exec")]] static inline constinit thread_local Cache cache = {};
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_SUPPORT_SMALLBLOCKS_H
