//===- Observer.h - How a tool follows the scheduler ----------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_OBSERVER_H
#define DFOPS_LIB_RUNTIME_TASKS_OBSERVER_H

#include "DfOps/Runtime/Observe.h"

#include <mutex>

namespace dfops::runtime {

class Task;

/// All that the scheduler knows of the tools that watch or steer it. Observers
/// are told in the order in which they were added.
class Observer {
public:
  using Guard = std::unique_lock<std::mutex>;

  /// What a session pays for only while an observer wants it.
  enum class Wants : uint8_t { Nothing, Events, Turns };

  explicit Observer(Wants wants = Wants::Nothing) : wants(wants) {}
  Observer(const Observer &) = delete;
  virtual ~Observer() = default;

  // Every observer is told of these, under the scheduler's lock.

  virtual void taskEntered(Task &) {}
  virtual void taskParked(Task &) noexcept {}
  /// The task may be freed once this returns.
  virtual void taskLeaving(Task &) noexcept {}
  /// A task has left, or the host has cancelled its calls, come or gone.
  virtual void tasksChanged() noexcept {}

  /// For `Wants::Events`: on any thread, and perhaps under the lock of a
  /// resource. An error that it returns for a step fails that op.
  virtual DfOpsStatus receive(const DfOpsEvent &) noexcept { return DFOPS_OK; }

  // For `Wants::Turns`: one observer decides which task runs, and what time it
  // is. It also ends the waits whose deadlines have passed.

  /// Returns when the task, which has begun or parked, may run.
  virtual void awaitTurn(Task &, Guard &) {}
  /// The running task is before an op, or at a poll, and may lose its turn.
  virtual void step(bool /*isOp*/, Guard &) {}
  /// Without the lock.
  virtual int64_t now() const { return 0; }

private:
  friend class Scheduler;

  const Wants wants;
  Observer *next = nullptr;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_OBSERVER_H
