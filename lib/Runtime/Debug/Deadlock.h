//===- Deadlock.h - Finding waits that can never end ----------------------===//

#ifndef DFOPS_LIB_RUNTIME_DEBUG_DEADLOCK_H
#define DFOPS_LIB_RUNTIME_DEBUG_DEADLOCK_H

#include "../Tasks/Scheduler.h"

namespace dfops::runtime {

/// Ends waits that can never end with `DFOPS_ABORTED`. It costs nothing until a
/// task parks or finishes.
class DeadlockDetector final : public Observer {
public:
  explicit DeadlockDetector(Scheduler &scheduler) : scheduler(scheduler) {}

  /// Looks for a cycle of locks and joins through the task, or a stall.
  void taskParked(Task &task) noexcept override;
  /// Looks for a stall: every task is parked, and nothing can wake any.
  void tasksChanged() noexcept override;

private:
  std::vector<Task *> findCycle(Task &start);
  /// `forEachTask(visit)` visits the stuck tasks, and allocates nothing.
  template <typename ForEach>
  void abort(ForEach forEachTask) noexcept;
  static std::shared_ptr<const std::string> report(std::vector<Task *> tasks);
  static std::string describe(const Task &task);
  static std::string describeWait(const Task &task);

  Scheduler &scheduler;
  uint64_t numSearches = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_DEBUG_DEADLOCK_H
