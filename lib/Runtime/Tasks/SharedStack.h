//===- SharedStack.h - One stack for many tasks, in turn ------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_SHAREDSTACK_H
#define DFOPS_LIB_RUNTIME_TASKS_SHAREDSTACK_H

#include "Task.h"

namespace dfops::runtime {

/// A parked task needs a few hundred bytes of its stack, but keeps a page. So
/// once there are many, those that the compiler finds `DFOPS_MOVABLE` become
/// tenants: each copies its frames away when it leaves its thread, and back to
/// the same address. The caller holds a shard, unless it copies.
class alignas(64) SharedStack {
public:
  /// Returns false if there is no room for the task.
  bool addTenant(Task &task, StackCache &stacks);
  /// After the occupant has ended.
  void removeTenant(StackCache &stacks);

  /// Returns whether the ready task may run. If not, it is in line.
  bool claim(Task &task);
  bool isWanted() const { return first.load(std::memory_order_relaxed); }
  /// Returns the next occupant, if any, which must be made ready.
  Task *vacate();

  /// Returns false if there is no memory for the copy.
  static bool saveFrames(Task &task) noexcept;
  static void restoreFrames(Task &task);

private:
  SpinLock lock;
  Stack stack;
  int64_t numTenants = 0;
  Task *occupant = nullptr;
  std::atomic<Task *> first = nullptr;
  Task *last = nullptr;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_SHAREDSTACK_H
