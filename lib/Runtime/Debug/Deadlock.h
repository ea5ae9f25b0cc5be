//===- Deadlock.h - Finding waits that can never end ----------------------===//

#ifndef DFOPS_LIB_RUNTIME_DEADLOCK_H
#define DFOPS_LIB_RUNTIME_DEADLOCK_H

#include "Scheduler.h"

namespace dfops::runtime {

/// Ends waits that can never end with `DFOPS_ABORTED`. It runs only when a task
/// parks or finishes, under the scheduler's lock.
class DeadlockDetector {
public:
  explicit DeadlockDetector(Scheduler &scheduler) : scheduler(scheduler) {}

  /// Looks for a cycle of locks and joins through a task that has just parked
  /// without a deadline, and then as `checkAllBlocked` does.
  void checkAfterParking(Task &task) noexcept;
  void checkAllBlocked() noexcept;

private:
  std::vector<Task *> findCycle(Task &start);
  /// `forEachTask(visit)` visits the stuck tasks, and allocates nothing.
  template <typename ForEach>
  void abort(ForEach forEachTask) noexcept;
  static std::shared_ptr<const std::string> report(std::vector<Task *> tasks);
  static std::string describe(const Task &task);
  static std::string describeWait(const Task &task);

  Scheduler &scheduler;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_DEADLOCK_H
