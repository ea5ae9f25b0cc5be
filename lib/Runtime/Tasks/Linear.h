//===- Linear.h - What one task at a time owns ----------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_LINEAR_H
#define DFOPS_LIB_RUNTIME_TASKS_LINEAR_H

#include "Task.h"

namespace dfops::runtime {

/// A mutex, as far as tasks pass its lock on and wait for its holder. `state`
/// is the holder's address, and flags in the low bits.
class Lock : public DfOpsMutex {
public:
  static Lock &inSlot(void *value) {
    return static_cast<Lock &>(*static_cast<DfOpsMutex *>(value));
  }

  bool isHeld() { return word().load() > kMustWake; }
  /// Null if it is free or on its way between two tasks.
  Task *getHolder() {
    uintptr_t holder = word().load() & ~(kMustWake | kInTransit);
    return static_cast<Task *>(reinterpret_cast<DfOpsTask *>(holder));
  }
  void setHolder(Task *holder) {
    uintptr_t old = word().load();
    while (!word().compare_exchange_weak(
        old, (old & kMustWake) | (holder ? addressOf(*holder) : kInTransit))) {
    }
  }

  virtual void unlock() = 0;

protected:
  static constexpr uintptr_t kMustWake = 1, kInTransit = 2;

  ~Lock() = default;

  static uintptr_t addressOf(Task &task) {
    return reinterpret_cast<uintptr_t>(static_cast<DfOpsTask *>(&task));
  }
  std::atomic_ref<uintptr_t> word() { return std::atomic_ref(state); }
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
