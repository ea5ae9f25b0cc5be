//===- SpinLock.h - A lock for a few instructions -------------------------===//

#ifndef DFOPS_LIB_RUNTIME_SUPPORT_SPINLOCK_H
#define DFOPS_LIB_RUNTIME_SUPPORT_SPINLOCK_H

#include <atomic>
#include <thread>

namespace dfops::runtime {

/// Tells the processor that this is a polling loop.
inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

/// Guards the inside of a resource, and is never held across a wait. A lock and
/// unlock cost one atomic instruction, where `std::mutex` needs two.
class SpinLock {
public:
  void lock() {
    if (held.exchange(true, std::memory_order_acquire))
      lockContended();
  }
  void unlock() { held.store(false, std::memory_order_release); }

private:
  [[gnu::noinline]] void lockContended() {
    // Backing off lets the holder keep the cache line for a run of operations.
    constexpr int kLongestPause = 128;
    int pause = 32;
    do {
      if (pause > kLongestPause) {
        std::this_thread::yield();
        continue;
      }
      for (int i = 0; i < pause; ++i)
        relax();
      pause *= 2;
    } while (held.load(std::memory_order_relaxed) ||
             held.exchange(true, std::memory_order_acquire));
  }

  std::atomic<bool> held = false;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_SUPPORT_SPINLOCK_H
