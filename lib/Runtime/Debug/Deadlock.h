//===- Deadlock.h - Finding waits that can never end ----------------------===//

#ifndef DFOPS_LIB_RUNTIME_DEBUG_DEADLOCK_H
#define DFOPS_LIB_RUNTIME_DEBUG_DEADLOCK_H

#include "../Tasks/Scheduler.h"

#include <map>

namespace dfops::runtime {

/// Ends waits that can never end with `DFOPS_ABORTED`.
class DeadlockDetector final : public Observer {
public:
  explicit DeadlockDetector(Scheduler &scheduler) : scheduler(scheduler) {}

  /// Looks for cycles of locks and joins, and then for a stall: every task is
  /// parked, and nothing can wake any.
  void inspect(ShardGuard &guard,
               std::span<Task *const> lockers) noexcept override;

  /// For a stall of several processes, under all shards: this one's lines of
  /// the report, and whether one of its waits is not just for another task.
  std::pair<std::string, bool> describeStall();
  void abortStall(ShardGuard &guard, std::string lines, bool hasCause);

private:
  /// The tasks that must move before the wait can end.
  std::vector<Task *> getBlockers(const Wait &wait);
  std::vector<Task *> findCycle(Task &start);
  /// `forEachTask(visit)` visits the stuck tasks, and allocates nothing.
  template <typename ForEach>
  void abort(ShardGuard &guard, ForEach forEachTask) noexcept;
  template <typename ForEach>
  void abortWaits(ShardGuard &guard, ForEach forEachTask,
                  const std::shared_ptr<const std::string> &text,
                  bool hasCause);
  static std::shared_ptr<const std::string> report(std::vector<Task *> tasks);
  static std::string describe(const Task &task);
  static std::string describeWait(const Task &task);
  static std::string describe(const Task &task, const Wait &wait);

  Scheduler &scheduler;
  /// A task is marked with this once the search has left it, and with one less
  /// while it is on the path.
  uint64_t search = 0;
  /// Found when a search first needs them.
  std::optional<std::multimap<Lock *, Task *>> readers;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_DEBUG_DEADLOCK_H
