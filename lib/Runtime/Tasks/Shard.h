//===- Shard.h - The part of the scheduler that one thread uses -----------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_SHARD_H
#define DFOPS_LIB_RUNTIME_TASKS_SHARD_H

#include "SharedStack.h"

#include <set>

namespace dfops::runtime {

/// Changed under a lock, and perhaps read without it.
class Gauge {
public:
  int64_t get() const { return value.load(std::memory_order_relaxed); }
  void add(int64_t amount) {
    value.store(get() + amount, std::memory_order_relaxed);
  }

private:
  std::atomic<int64_t> value = 0;
};

/// Why a task lets go of its thread.
enum class Departure : uint8_t { Parks, Pauses, Yields };

/// A thread, for as long as it runs a session's tasks: a worker, or that of a
/// call of the host.
struct Carrier : Fiber::Handover {
  Carrier(Scheduler &scheduler, bool isWorker)
      : scheduler(scheduler), isWorker(isWorker) {}
  Carrier(const Carrier &) = delete;

  /// That of this thread, or null.
  static Carrier *get();

  Scheduler &scheduler;
  const bool isWorker;
  Shard *shard = nullptr;
  /// Where the thread is while it runs no other task.
  Fiber own;
  /// The one that this thread had before.
  Carrier *outer = nullptr;
  /// Set when the task that cannot leave it may go on.
  std::atomic<int> signal = 0;
  /// Whether that of a host is running other tasks meanwhile.
  std::atomic<bool> hasGuest = false;

  // What a switch leaves to be done once the stack is left.
  Task *departed = nullptr;
  Departure departure = Departure::Parks;
  bool holdsShard = false;
  Fiber ended;
  Stack endedStack;
  SharedStack *endedTenancy = nullptr;

  // The shard's lock guards the rest.
  Carrier *next = nullptr;
  Task *current = nullptr;
  bool hasSwitched = true, isStuck = false, mustLeave = false;
};

/// The tasks that are ready on a thread, and what else it would otherwise share
/// with the others. Whoever holds the locks of all shards sees no task park,
/// wake, start or end.
struct alignas(64) Shard {
  bool hasWork() const { return size.get() > 0 || getNewest(); }
  Task *getNewest() const { return newest.load(std::memory_order_relaxed); }

  void pushBack(Task &task) {
    task.queuedIn.store(this, std::memory_order_relaxed);
    task.previousReady = last;
    task.nextReady = nullptr;
    (last ? last->nextReady : first) = &task;
    last = &task;
    size.add(1);
  }

  /// Returns whether another has had to make room.
  bool pushNewest(Task &task) {
    bool displaces = demoteNewest();
    task.queuedIn.store(this, std::memory_order_relaxed);
    newest.store(&task, std::memory_order_relaxed);
    return displaces;
  }

  /// Null if the task must wait for its stack, and so is no longer ready.
  Task *take(Task &task) {
    remove(task);
    return !task.sharedStack || task.sharedStack->claim(task) ? &task : nullptr;
  }

  bool demoteNewest() {
    Task *old = getNewest();
    if (old)
      pushBack(remove(*old));
    return old;
  }

  Task &remove(Task &task) {
    task.queuedIn.store(nullptr, std::memory_order_relaxed);
    if (&task == getNewest()) {
      newest.store(nullptr, std::memory_order_relaxed);
      return task;
    }
    hasAdvanced |= &task == first;
    (task.previousReady ? task.previousReady->nextReady : first) =
        task.nextReady;
    (task.nextReady ? task.nextReady->previousReady : last) =
        task.previousReady;
    size.add(-1);
    return task;
  }

  SpinLock lock;
  /// Whether the first in line has left since the last tick, and whether it has
  /// waited so long that it goes before the newest.
  bool hasAdvanced = true, isOverdue = false;
  /// The task that was woken last runs next, while its data is in the cache.
  std::atomic<Task *> newest = nullptr;
  Task *first = nullptr, *last = nullptr;
  Gauge size, numSwitches;
  /// A guest may be keeping a call of the host from its thread.
  std::atomic<bool> hasWaitingHost = false;
  Carrier *firstCarrier = nullptr;

  // Only the sums over all shards mean anything.
  /// Tasks that run, or that a deadline will wake.
  Gauge numActive;
  /// Tasks that are neither parked nor paused.
  Gauge numRunning;

  /// The numbers that it may give to new tasks.
  int64_t nextNumber = 0, endOfNumbers = 0;
  /// The tasks that wait with a deadline, and last those that wait for a lock.
  std::set<std::pair<int64_t, Task *>> watched;
  StackCache stacks;
  /// For the tasks that it starts, in rotation.
  std::vector<SharedStack> sharedStacks;
  size_t numTenantsStarted = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_SHARD_H
