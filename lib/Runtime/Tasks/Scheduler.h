//===- Scheduler.h - Waiting, waking and cancelling -----------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_SCHEDULER_H
#define DFOPS_LIB_RUNTIME_TASKS_SCHEDULER_H

#include "../Support/SpinLock.h"
#include "Linear.h"
#include "Observer.h"
#include "Task.h"
#include "ThreadPool.h"

#include <mutex>

namespace dfops::runtime {

/// What a task waits for.
struct Wait {
  /// Completes "waits ...": a verb such as "to lock", and its object.
  std::string_view action, object;
  int64_t deadline = DFOPS_NO_DEADLINE;
  /// The lock whose holder must move first.
  Lock *lock = nullptr;
  /// The tasks that must all finish first.
  std::span<Task *const> tasks = {};
  /// Only another task's progress ends the wait, so in a deadlock the error
  /// belongs to that task.
  bool followsOthers = false;
  bool cancellable = true;
  const DfOpsSite *site = nullptr;
};

/// Knows every task of a session, and is the only place where one blocks.
class Scheduler {
public:
  /// The observer must outlive the scheduler, or be removed. One that wants
  /// turns replaces any other such, and is refused while a call runs.
  void addObserver(Observer &observer);
  void removeObserver(Observer &observer);

  bool reportsEvents() const { return hasListeners; }
  /// The test is all that an event costs when nobody wants it.
  DfOpsStatus notify(DfOpsEventKind kind, int64_t task, const DfOpsSite *site,
                     std::string_view action = "",
                     std::string_view subject = "", int64_t value = 0) const {
    if (!hasListeners) [[likely]]
      return DFOPS_OK;
    return broadcast({kind, task, site ? toString(site) : "",
                      toDfOpsString(action), toDfOpsString(subject), value});
  }

  /// Whether one task runs at a time, so that spinning is of no use.
  bool takesTurns() const { return pacer; }
  /// A point at which the turn may pass: before an op, or a poll.
  void step(bool isOp);
  /// Nanoseconds on the clock that deadlines use.
  int64_t now() const;

  /// Spins briefly, then parks until `wake`, the deadline, a cancellation or an
  /// abort. `DFOPS_OK` means "look again": it may come without a cause.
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
  /// Asks those tasks to call `serveInterrupt`, at a wait or a poll.
  void interruptAll(void (*handler)());
  /// Calls the handler, if one is due. No lock may be held.
  void serveInterrupt(Task &task);
  /// The number of tasks that the host started, if only it can wake any task.
  int64_t countStalledCalls();

  /// Counts host threads that may yet end a wait. `count` may be negative.
  void addHosts(int64_t count);

  void enterScope(Task &task);
  DfOpsStatus leaveScope(Task &task);
  DfOpsStatus unwindScope(Task &task, DfOpsStatus status);

  using Clock = std::chrono::steady_clock;

  // Pausing, by one thread at a time. A task pauses when it starts or polls,
  // and a parked one stays so.

  /// Returns whether all have paused by that time. The request lasts until
  /// `resume`.
  bool pause(Clock::time_point until);
  /// Lets the paused holders of these locks go on until they have let go of
  /// them. The locks must live until `resume`. Returns whether there were any.
  bool continueHolders(std::span<Lock *const> locks);
  void resume();
  /// Pauses the task if that is asked for.
  void poll(Task &task);
  /// How often `cancelAll` was called.
  int64_t getNumCancellations() const { return numCancellations; }

  /// How many of these tasks are parked.
  size_t countParked(std::span<Task *const> tasks);

  ThreadPool &getThreads() { return threads; }

  // For observers, which hold the lock.

  /// Whether tasks are parked, and no task, deadline or host can wake any.
  bool isStalled() const { return numActive == 0 && firstParked; }
  /// `visit` may unpark the task that it is given.
  template <typename Visit>
  void forEachParked(Visit visit) {
    for (Task *task = firstParked; task;)
      visit(*std::exchange(task, task->nextParked));
  }
  /// Makes the task look again at what it waits for.
  void unpark(Task &task);
  /// Ends the wait of a parked task with `DFOPS_ABORTED`.
  void abortWait(Task &task, std::shared_ptr<const std::string> reason);

private:
  template <typename Method, typename... Arguments>
  void tellObservers(Method method, Arguments &...arguments) {
    for (Observer *each = firstObserver; each; each = each->next)
      (each->*method)(arguments...);
  }
  DfOpsStatus broadcast(const DfOpsEvent &event) const;
  void unlist(Observer &observer);

  DfOpsStatus block(Call call, const Wait &wait);
  DfOpsStatus park(Call call, const Wait &wait);
  void markParked(Task &task, const Wait &wait);
  void cancel(Scope &scope);
  void popScope(Task &task);
  /// Sets the word that the task polls.
  void signal(Task &task, bool isCancelled) const;
  void signalAll();
  void noteStopped();
  void awaitResume(Task &task, std::unique_lock<std::mutex> &guard);

  /// `pacer` is the one that wants turns, and a listener one that wants events.
  Observer *firstObserver = nullptr, *pacer = nullptr;
  bool hasListeners = false;

  std::mutex lock;
  Task *firstParked = nullptr;
  /// Tasks that run or that a deadline will wake, and attached hosts.
  int64_t numActive = 0;
  int64_t numHosts = 0, numStarted = 0, numHostCalls = 0;
  std::atomic<int64_t> numCancellations = 0;
  enum class Phase : uint8_t { Running, Pausing, Paused };
  Phase phase = Phase::Running;
  /// Tasks that are neither parked nor paused.
  int64_t numRunning = 0;
  std::condition_variable phaseChanged;
  /// Its children are the tasks that the host started.
  Scope host;
  /// Last, so that its threads end before the lock that they use is destroyed.
  ThreadPool threads;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_SCHEDULER_H
