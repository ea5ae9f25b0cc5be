//===- Observer.h - How a tool follows the scheduler ----------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_OBSERVER_H
#define DFOPS_LIB_RUNTIME_TASKS_OBSERVER_H

#include "DfOps/Runtime/Observe.h"

#include <span>

namespace dfops::runtime {

class ShardGuard;
class Task;
struct Scope;

/// All that the scheduler knows of the tools that watch or steer it. Observers
/// are told in the order in which they were added.
class Observer {
public:
  /// What a session pays for only while an observer wants it.
  enum class Wants : uint8_t { Nothing, Events, Turns };

  explicit Observer(Wants wants = Wants::Nothing) : wants(wants) {}
  Observer(const Observer &) = delete;
  virtual ~Observer() = default;

  /// No task moves meanwhile. It is called soon after a task has begun to wait
  /// for a lock, with all that do, and when no task can run.
  virtual void inspect(ShardGuard &,
                       std::span<Task *const> /*lockers*/) noexcept {}

  /// For `Wants::Events`: on any thread, and perhaps under the lock of a
  /// resource. An error that it returns for a step fails that op.
  virtual DfOpsStatus receive(const DfOpsEvent &) noexcept { return DFOPS_OK; }

  // For `Wants::Turns`: one observer decides which task runs, and what time it
  // is. No task moves meanwhile.

  virtual void taskEntered(Task &) {}
  /// The task may be freed once this returns.
  virtual void taskLeaving(Task &, const Scope & /*parent*/) noexcept {}
  /// The running task is before an op, or at a poll. `choose` follows.
  virtual void step(const void * /*subject*/, DfOpsStepKind) {}
  /// What else the running task does before its next step.
  enum class Deed : uint8_t {
    /// To `subject`, or to anything if that is null.
    Changes,
    /// Sees the end of a task, or of all in a scope.
    Joins,
    /// Finds that a wait cannot end at once, and leaves it.
    GivesUp,
  };
  virtual void note(Deed, const void * /*subject*/) noexcept {}
  /// The task to run, if any can. It also ends the waits whose deadlines have
  /// passed.
  virtual Task *choose(ShardGuard &) noexcept { return nullptr; }
  /// A number below `count`, for a choice that the running task leaves to
  /// chance.
  virtual uint32_t draw(uint32_t /*count*/) { return 0; }
  /// At any time.
  virtual int64_t now() const { return 0; }

private:
  friend class Scheduler;

  const Wants wants;
  Observer *next = nullptr;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_OBSERVER_H
