//===- Scheduler.h - Waiting, waking and cancelling -----------------------===//

#ifndef DFOPS_LIB_RUNTIME_SCHEDULER_H
#define DFOPS_LIB_RUNTIME_SCHEDULER_H

#include "Hooks.h"
#include "SpinLock.h"
#include "Task.h"
#include "ThreadPool.h"

#include <mutex>

namespace dfops::runtime {

/// What a task waits for.
struct Wait {
  /// Completes "waits ...": a verb such as "to lock", and its object.
  std::string_view action, object;
  int64_t deadline = DFOPS_NO_DEADLINE;
  /// The mutex whose holder must move first.
  DfOpsMutex *mutex = nullptr;
  /// The tasks that must all finish first.
  std::span<Task *const> tasks = {};
  /// Only another task's progress ends the wait, so in a deadlock the error
  /// belongs to that task.
  bool followsOthers = false;
  bool cancellable = true;
  const DfOpsSite *site = nullptr;
};

class Explorer;

/// Knows every task of a session, and is the only place where one blocks.
class Scheduler {
public:
  Scheduler();
  ~Scheduler();

  /// From now on, tasks take turns in the order that the seed decides.
  void explore(uint64_t seed);
  bool isExploring() const { return bool(explorer); }
  /// A point at which an explored schedule may switch tasks: before an op, or a
  /// poll.
  void step(bool isOp);
  /// Nanoseconds on the clock that deadlines use.
  int64_t now() const;

  /// Spins briefly, then parks until `wake`, the deadline, a cancellation or a
  /// deadlock. `DFOPS_OK` means "look again": it may come without a cause.
  DfOpsStatus wait(Call call, Wait wait) noexcept;

  /// As above, with the resource's lock released meanwhile.
  DfOpsStatus wait(Call call, const Wait &what,
                   std::unique_lock<SpinLock> &guard) noexcept {
    guard.unlock();
    DfOpsStatus status = wait(call, what);
    guard.lock();
    return status;
  }

  /// Ends the task's current or next wait. The caller keeps the task alive,
  /// usually by holding the lock that its wait must take again.
  static void wake(Task &task);

  /// Adds the task to the innermost scope of `spawner`, if it has one.
  void enter(Task &task, Task *spawner);
  /// Called on the task's own thread, before its body.
  void begin(Task &task);
  /// Ends the task, and hands an error to the scope that started it. Another
  /// thread may free the task before this returns.
  void finish(Task &task, DfOpsStatus status, bool hasBegun = true);
  /// Waits until every task of `wait.tasks` has finished.
  DfOpsStatus join(Call call, Wait wait);
  void cancel(Task &task);
  /// Cancels the tasks that the host started.
  void cancelAll();

  /// Counts host threads that may yet end a wait. `count` may be negative.
  void addHosts(int64_t count);

  void enterScope(Task &task);
  DfOpsStatus leaveScope(Task &task);
  DfOpsStatus unwindScope(Task &task, DfOpsStatus status);

  /// How many of these tasks are parked.
  size_t countParked(std::span<Task *const> tasks);

  ThreadPool &getThreads() { return threads; }

  Hooks hooks;

private:
  friend class DeadlockDetector;
  friend class Explorer;

  DfOpsStatus block(Call call, const Wait &wait);
  /// For a host that has unparked tasks while none had the turn.
  void resumeIfIdle();

  DfOpsStatus park(Call call, const Wait &wait);
  void markParked(Task &task, const Wait &wait);
  void unpark(Task &task);
  void cancel(Scope &scope);
  void popScope(Task &task);

  std::mutex lock;
  Task *firstParked = nullptr;
  /// Tasks that run or that a deadline will wake, and attached hosts.
  int64_t numActive = 0;
  int64_t numHosts = 0, numStarted = 0, numHostCalls = 0;
  /// Its children are the tasks that the host started.
  Scope host;
  std::unique_ptr<Explorer> explorer;
  uint64_t numSearches = 0;
  /// Last, so that its threads end before the lock that they use is destroyed.
  ThreadPool threads;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_SCHEDULER_H
