//===- Linear.h - What one task at a time owns ----------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_LINEAR_H
#define DFOPS_LIB_RUNTIME_TASKS_LINEAR_H

#include "Task.h"

#include <algorithm>

namespace dfops::runtime {

/// A mutex, as far as tasks pass its lock on and wait for its holder. `state`
/// is the holder's address, and flags in the low bits.
class Lock : public DfOpsMutex {
public:
  static Lock &inSlot(void *value) {
    return static_cast<Lock &>(*static_cast<DfOpsMutex *>(value));
  }

  bool isHeld() { return word().load() > kMustWake; }
  bool isShared() { return word().load() & kShared; }
  /// Null if it is free, shared or on its way between two tasks.
  Task *getHolder() {
    uintptr_t holder = word().load() & ~(kMustWake | kInTransit | kShared);
    return static_cast<Task *>(reinterpret_cast<DfOpsTask *>(holder));
  }
  bool isHeldBy(Task &task) {
    return getHolder() == &task || std::ranges::count(task.sharedLocks, this);
  }

  /// Either task may be null, for the way between them.
  void move(Task *from, Task *to) noexcept {
    uintptr_t old = word().load();
    if (old & kShared)
      return moveShare(from, to);
    while (!word().compare_exchange_weak(
        old, (old & kMustWake) | (to ? addressOf(*to) : kInTransit))) {
    }
  }

  virtual void unlock() = 0;

protected:
  static constexpr uintptr_t kMustWake = 1, kInTransit = 2, kShared = 4;

  ~Lock() = default;

  static uintptr_t addressOf(Task &task) {
    return reinterpret_cast<uintptr_t>(static_cast<DfOpsTask *>(&task));
  }
  std::atomic_ref<uintptr_t> word() { return std::atomic_ref(state); }

  void moveShare(Task *from, Task *to) noexcept {
    if (from)
      if (auto held = std::ranges::find(from->sharedLocks, this);
          held != from->sharedLocks.end())
        from->sharedLocks.erase(held);
    try {
      if (to)
        to->sharedLocks.push_back(this);
    } catch (const std::bad_alloc &) {
      // It then counts as on its way, which only puts off a deadlock report.
    }
  }
};

/// A variable, as far as tasks pass a temporary one on.
class Temporary : public DfOpsVariable {
public:
  static Temporary &inSlot(void *value) {
    return static_cast<Temporary &>(*static_cast<DfOpsVariable *>(value));
  }

  virtual void drop() = 0;

protected:
  ~Temporary() = default;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_LINEAR_H
