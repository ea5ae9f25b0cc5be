//===- Scheduler.h - Waiting, waking and cancelling -----------------------===//
//
// Tasks have stacks of their own, and take turns on about one thread for each
// core. A spawn, a park and a wake lock only the shard of their thread. What is
// rare, such as a cancellation or the search for a deadlock, locks all shards.
//
// Locks are taken in this order: a resource's, the shards', a scope's or a
// shared stack's.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_SCHEDULER_H
#define DFOPS_LIB_RUNTIME_TASKS_SCHEDULER_H

#include "Crew.h"
#include "Linear.h"
#include "Observer.h"
#include "Shard.h"
#include "ThreadPool.h"

#include <chrono>

namespace dfops::runtime {

class ChildTask;

/// What a task waits for.
struct Wait {
  /// Completes "waits ...": a verb such as "to lock", and its object.
  std::string_view action, object;
  int64_t deadline = DFOPS_NO_DEADLINE;
  /// The lock whose holders must move first.
  Lock *lock = nullptr;
  /// The task that must finish first, or the scope whose tasks all must.
  Task *task = nullptr;
  const Scope *group = nullptr;
  /// Only another task's progress ends the wait, so in a deadlock the error
  /// belongs to that task.
  bool followsOthers = false;
  bool cancellable = true;
  /// Whether readers may hold the lock along with it.
  bool shares = false;

  // The scheduler fills in the rest.
  /// Its place among the cases of a `select`.
  mutable int caseNumber = 0;
  mutable const DfOpsSite *site = nullptr;
  /// For a `select`, its first case; for a case, the next.
  mutable const Wait *alternative = nullptr;
};

/// A call of the host. It runs on the host's thread, and on its stack.
struct HostTask : Task {
  HostTask(Scheduler &scheduler, Context context, void *const *resources)
      : Task(scheduler, context, resources, nullptr),
        carrier(scheduler, /*isWorker=*/false) {}

  Carrier carrier;
};

/// Holds the shard of this thread, or all of them. Afterwards it finds threads
/// for the tasks that have become ready.
class ShardGuard {
public:
  enum Reach : uint8_t { Own, All };

  explicit ShardGuard(Scheduler &scheduler, Reach reach = Own);
  explicit ShardGuard(Carrier &carrier, bool isLocked = false)
      : scheduler(carrier.scheduler), shard(*carrier.shard) {
    if (!isLocked)
      shard.lock.lock();
  }
  ShardGuard(const ShardGuard &) = delete;
  ~ShardGuard() {
    if (reach != Own || needsSearcher || needsOverseer) [[unlikely]]
      release();
    else if (!staysLocked)
      shard.lock.unlock();
  }

  Scheduler &scheduler;
  /// Where the tasks that it wakes go.
  Shard &shard;

private:
  friend class Scheduler;
  void release();
  /// Leaves the lock to a later guard of this thread, unless it has more to do
  /// than to unlock. Returns whether it does.
  bool keepLocked() { return staysLocked = !needsSearcher && !needsOverseer; }

  const Reach reach = Own;
  bool needsSearcher = false, needsOverseer = false, staysLocked = false;
};

/// Knows every task of a session, and is the only place where one blocks.
class Scheduler {
public:
  Scheduler();
  ~Scheduler();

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
                      toDfOpsString(action), toDfOpsString(subject), value, 0});
  }
  DfOpsStatus broadcast(const DfOpsEvent &event) const;

  /// Whether one task runs at a time.
  bool takesTurns() const { return pacer; }
  /// Whether this thread has nothing better to do than to wait for another.
  bool maySpin() const;
  /// A point at which the turn may pass: before an op, or a poll.
  void step(Task &task, const void *subject, DfOpsStepKind kind);
  /// Tells the observer that decides the turns, if there is one.
  static void note(Observer::Deed deed, const void *subject = nullptr) {
    Carrier *carrier = Carrier::get();
    if (!carrier || !carrier->scheduler.pacer) [[likely]]
      return;
    ShardGuard guard(*carrier);
    carrier->scheduler.pacer->note(deed, subject);
  }
  /// Nanoseconds on the clock that deadlines use.
  int64_t now() const;
  /// A random number below `count`.
  uint32_t draw(Task &task, uint32_t count);

  // Waiting.

  /// Parks until `wake`, the deadline, a cancellation or an abort. `DFOPS_OK`
  /// means "look again": it may come without a cause, and on another thread.
  DfOpsStatus wait(Call call, const Wait &wait) noexcept;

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
  /// Waits until `wait.task` has finished.
  DfOpsStatus join(Call call, Wait wait);
  /// Returns false if the innermost scope has no tasks. Otherwise waits, at
  /// most until that is so.
  bool awaitMembers(Call call, std::string_view what);

  // Starting and ending.

  /// Called on the task's thread, before its body.
  void enter(HostTask &task);
  void leave(HostTask &task, DfOpsStatus status);
  /// Calls `body()` on a stack whose size is known.
  template <typename Body>
  void callOnKnownStack(Body body) {
    isOnKnownStack()
        ? body()
        : callOnNewStack([](void *erased) { (*static_cast<Body *>(erased))(); },
                         &body);
  }
  /// Returns false if there is no stack or thread for it. `traits` is a set of
  /// `DfOpsBodyTraits`.
  bool start(ChildTask &task, Scope &scope, int64_t traits);
  /// The same, for a task that is as a call of the host.
  bool startRoot(ChildTask &task) { return start(task, host, 0); }
  void cancel(Task &task);
  /// Cancels the tasks that the host started.
  void cancelAll();
  /// How often `cancelAll` was called.
  int64_t getNumCancellations() const { return numCancellations; }

  // Scopes.

  static Scope &getInnermostScope(Task &task) { return *task.innermost; }
  void enterScope(Task &task, Scope &scope);
  void cancelScope(Task &task);
  /// Fails, and leaves it open, if it is cancelled.
  DfOpsStatus leaveScope(Task &task);
  DfOpsStatus unwindScope(Task &task, DfOpsStatus status);

  // The host.

  /// Asks its tasks to call `serveInterrupt`, at a wait or a poll.
  void interruptAll(void (*handler)());
  /// Calls the handler, if one is due. No lock may be held.
  void serveInterrupt(Task &task);
  /// The number of tasks that the host started, if only it can wake any task.
  int64_t countStalledCalls();
  /// Counts host threads that may yet end a wait. `count` may be negative.
  void addHosts(int64_t count);

  using Clock = std::chrono::steady_clock;

  // Pausing, by one thread at a time. A task pauses when it polls, and a parked
  // one stays so.

  /// Returns whether all have paused by that time. The request lasts until
  /// `resume`.
  bool pause(Clock::time_point until);
  /// Lets the paused holders of these locks go on until they have let go of
  /// them. The locks must live until `resume`. Returns whether there were any.
  bool continueHolders(std::span<Lock *const> locks);
  void resume();
  /// Pauses the task, or lets others have its thread, if that is asked for.
  void poll(Task &task);

  bool isParked(Task &task);
  ThreadPool &getThreads() { return threads; }
  Crew &getCrew() { return crew; }

  // For observers, while no task moves.

  /// Whether tasks are parked, and no task, deadline or host can wake any.
  bool isStalled() const { return hasTasks() && isQuiet(0); }
  bool hasTasks() const { return host.firstChild; }
  /// Whether only so many hosts could make any task run.
  bool isQuiet(int64_t hosts) const {
    return numHosts == hosts && sum(&Shard::numActive) == 0;
  }
  template <typename Visit>
  void forEachTask(Visit visit) {
    for (Scope *scope = host.firstChild; scope; scope = getNext(*scope, host))
      if (scope == &scope->task->body)
        visit(*scope->task);
  }
  void cancelAll(ShardGuard &guard);
  /// Makes the task look again at what it waits for.
  void unpark(ShardGuard &guard, Task &task);
  /// Ends the wait of a parked task with `DFOPS_ABORTED`.
  void abortWait(ShardGuard &guard, Task &task,
                 std::shared_ptr<const std::string> reason);

private:
  friend class ShardGuard;

  void unlist(Observer &observer);
  void inspect(ShardGuard &guard, std::span<Task *const> lockers);
  int64_t sum(Gauge Shard::*gauge) const;
  Shard &getOwnShard();
  Shard &getSharedShard() { return shards[numCores]; }

  // Wait.cpp
  DfOpsStatus block(Call call, const Wait &wait);
  void park(Task &task, const Wait &wait);

  // Switch.cpp
  void attach(Carrier &carrier);
  void detach(Carrier &carrier);
  void makeReady(ShardGuard &guard, Task &task, bool isLast = false);
  Task *takeReady(ShardGuard &guard, Carrier &carrier, Task *wanted = nullptr);
  void setAside(ShardGuard &guard, Task &task, Departure departure);
  void suspend(Task &task, Departure departure, Task *wanted = nullptr);
  void awaitSignal(Task &task);
  Fiber &getFiber(Carrier &carrier, Task *task);
  void transfer(Carrier &carrier, Fiber &from, Task *next);
  void vacate(ShardGuard &guard, SharedStack &stack);
  void settle(Carrier &carrier);
  static void runTasks(Fiber::Handover &handover) noexcept;
  static bool isOnKnownStack();
  static uintptr_t findStackLimit();
  void callOnNewStack(void (*body)(void *), void *argument);

  // Workers.cpp
  void requestSearcher(ShardGuard &guard, bool isUrgent);
  bool hasFreeCore() const;
  bool claimSearcher();
  bool addSearcher();
  void work();
  Task *search(Carrier &carrier);
  Task *steal(Carrier &thief, Shard &victim);
  bool nap();
  bool hasWork();
  void noteIdle();

  // Overseer.cpp
  bool startThreads();
  void alertOverseer();
  void oversee();
  void askToYield(Carrier &carrier);
  void shareThreads(ShardGuard &guard);
  void balance(Shard &shard);
  void findDeadlocks(ShardGuard &guard);

  // Turns.cpp
  void passTurn(ShardGuard &guard);
  Task *awaitTurn(Carrier &carrier);
  void takeTurn(Task &task);

  // Scope.cpp
  static Scope *getNext(Scope &scope, Scope &root, bool descends = true);
  template <typename NeedsAll, typename Close>
  void closeScope(Scope &scope, NeedsAll needsAll, Close close);
  bool findStack(Shard &shard, Task &task, int64_t traits);
  void addTask(ShardGuard &guard, Task &task, Scope &parent);
  void removeScope(ShardGuard &guard, Scope &scope);
  void cancel(ShardGuard &guard, Scope &root);
  void popScope(ShardGuard &guard, Task &task);
  void finish(Task &task, DfOpsStatus status);

  // Pause.cpp
  /// Sets the word that the task polls.
  void signal(Task &task, bool isCancelled) const;
  void continuePaused(ShardGuard &guard, Task &task);

  const int numCores;
  /// One for each worker, and as many again that the host's threads share.
  std::vector<Shard> shards;

  // Changed only under all shards.
  /// `pacer` is the one that wants turns, and a listener one that wants events.
  Observer *firstObserver = nullptr, *pacer = nullptr;
  bool hasListeners = false;
  int64_t numHosts = 0;
  enum Phase : int { Running, Pausing, Paused };
  std::atomic<Phase> phase = Running;
  std::atomic<int64_t> numCancellations = 0;
  /// When the overseer will next look at the deadlines.
  int64_t overseerWakesAt = DFOPS_NO_DEADLINE;
  /// With a pacer: the task that may run.
  Task *turn = nullptr;

  std::atomic<bool> hasThreads = false, isTicking = false, isClosing = false;
  /// A thread is stuck while it is in a kernel or in C for more than a tick.
  std::atomic<int> numStuck = 0, numWorkers = 0;
  /// Workers that look for tasks. One of them may nap between two looks.
  std::atomic<int> numSearching = 0;
  std::atomic<bool> isNapping = false;

  alignas(64) std::atomic<int> numBusyHosts = 0;
  std::atomic<int64_t> numStarted = 0, numHostCalls = 0;
  /// Its children are the tasks that the host started.
  Scope host;

  /// For threads that go to sleep, and those that wake them.
  std::mutex sleepLock;
  std::condition_variable napEnded, overseerAlerted;
  bool isOverseerAlerted = false, hasOverseer = false;
  Crew crew;
  /// Last, so that its threads end before what they use is destroyed.
  ThreadPool threads;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_SCHEDULER_H
