//===- Task.h - A thread of control and its error -------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_TASK_H
#define DFOPS_LIB_RUNTIME_TASKS_TASK_H

#include "../Support/Failure.h"
#include "../Support/Printer.h"
#include "../Support/SpinLock.h"
#include "Fiber.h"

#include "DfOps/Runtime/ABI.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

namespace dfops::runtime {

class Lock;
class Scheduler;
class Selection;
class SharedStack;
class Task;
struct Carrier;
struct Shard;
struct Wait;

inline const char *toString(const DfOpsSite *site) {
  return reinterpret_cast<const char *>(site);
}

struct Error {
  DfOpsStatus code = DFOPS_OK;
  const DfOpsSite *site = nullptr;
  std::string message;
};

/// What an error cancels: a task's whole body, or a `try` or a group in it.
/// Only a holder of all shards cancels a scope or gives it another parent.
struct Scope {
  /// The task that runs the scope's code.
  Task *task = nullptr;
  Scope *parent = nullptr;
  /// The open scope and the tasks started here, as a doubly linked list.
  Scope *firstChild = nullptr, *previous = nullptr, *next = nullptr;
  /// Who waits for the end of a body, or for the last member of a group.
  Task *awaiter = nullptr;
  /// Taken under a shard's, for the list and the awaiter.
  SpinLock lock;
  bool cancelled = false;
  /// Whether the error of a task in it belongs to its parent.
  bool forwardsErrors = false;
  /// The error of the first task that failed in it.
  std::optional<Error> error;
};

/// A session's accelerators, which tasks only hand on.
class Devices {};

/// The host of a cluster that a task belongs to.
struct Whereabouts {
  std::string name;
};

/// What a task inherits from the one that starts it.
struct Context {
  /// Null for a task that runs no generated code.
  const DfOpsModule *module;
  Devices *devices;
  const Printer *printer;
  const Whereabouts *host = nullptr;
};

class Task : public DfOpsTask {
public:
  Task(Scheduler &scheduler, Context context, void *const *resources,
       const DfOpsSite *startedAt)
      : DfOpsTask{0, resources, 0}, scheduler(scheduler), context(context),
        startedAt(startedAt) {
    body.task = this;
  }
  Task(const Task &) = delete;

  static Task &from(DfOpsTask *task) { return *static_cast<Task *>(task); }

  bool isCancelled() {
    return std::atomic_ref(cancelled).load(std::memory_order_relaxed) ==
           DFOPS_UNWINDING;
  }
  /// Empty without a cluster.
  std::string_view getHostName() const {
    return context.host ? std::string_view(context.host->name) : "";
  }
  /// Whether its current wait is bound to fail.
  bool isInterrupted() { return isCancelled() || aborted; }
  /// If so, what it shows other tasks during a wait must not be on its stack.
  bool sharesStack() const { return sharedStack; }
  void forgetAbort() { aborted.store(false, std::memory_order_relaxed); }
  bool isFinished() {
    std::lock_guard guard(body.lock);
    return finished;
  }

  // These need all shards.

  /// Null unless it is parked.
  const Wait *getWait() const {
    return permit == Permit::Parked ? wait : nullptr;
  }
  /// Whether another task, or a `try`, shares the scope that it started in.
  bool hasSiblings() const { return body.previous || body.next; }

  // What each wait and wake touches comes first, in few cache lines.
  Scheduler &scheduler;
  /// The `select` whose cases it is entering.
  Selection *selection = nullptr;
  /// Is called once, before it first parks.
  void (*beforePark)(Task &) = nullptr;
  /// The thread that it cannot leave, if any.
  Carrier *home = nullptr;
  /// Set once, when it enters the scheduler.
  int64_t number = 0;
  /// How often it has let go of its thread.
  uint32_t numSuspensions = 0;

private:
  friend class Scheduler;
  friend class SharedStack;
  friend struct Shard;

  enum class Permit : uint8_t { None, Signalled, Parked };
  std::atomic<Permit> permit = Permit::None;
  std::atomic<bool> aborted = false;
  bool isPrompt = false;
  /// Whether a wait has ended because there was no memory for its frames.
  bool lacksMemory = false;
  const Wait *wait = nullptr;
  /// What the host wants called on the task's thread.
  std::atomic<void (*)()> interruptHandler = nullptr;
  /// Its place among those that are ready.
  std::atomic<Shard *> queuedIn = nullptr;
  Task *previousReady = nullptr, *nextReady = nullptr;
  SharedStack *sharedStack = nullptr;
  Stack stack;
  Fiber fiber;

  /// Its frames, while another task may be on its shared stack.
  std::vector<char> savedFrames;
  bool finished = false, isPaused = false, isAskedToYield = false;
  uint32_t numDraws = 0;
  Scope body;
  Scope *innermost = &body;
  /// It does not pause while it holds this.
  Lock *pausesAfter = nullptr;
  std::shared_ptr<const std::string> abortReason;

public:
  const Context context;
  /// The variable that it is updating in place, if any.
  DfOpsVariable *updating = nullptr;
  /// Null for the task that the host started.
  const DfOpsSite *const startedAt;
  /// Why the last call failed.
  Error error;
  /// How the body ended, once `isFinished`.
  DfOpsStatus outcome = DFOPS_OK;
  /// Whether it is a call of another process, on a thread of the runtime.
  bool isGuest = false;
  /// The tasks that it joins at its end, each with the count before it.
  std::vector<std::pair<int64_t, DfOpsTask *>> detached;
  int64_t numDetached = 0;
  /// How many foreign calls and callbacks it is inside, and the first error of
  /// a callback that has ended.
  int numForeignCalls = 0, numCallbacks = 0;
  std::optional<Error> callbackError;
  /// The mutexes that it holds as a reader.
  std::vector<Lock *> sharedLocks;
  /// For an observer that searches the tasks while it holds all shards.
  uint64_t lastSearch = 0;
};

/// Joins the tasks that it has detached, or drops them if its body has failed.
/// Returns how the task ends.
DfOpsStatus endDetached(Task &task, DfOpsStatus status);

/// One call from generated code into the runtime.
struct Call {
  /// Records an error. The message reuses its buffer, so that an error that is
  /// caught in a loop allocates nothing.
  template <typename... Parts>
  [[gnu::cold, gnu::noinline]] DfOpsStatus fail(DfOpsStatus code,
                                                const Parts &...parts) const {
    task.error.code = code;
    task.error.site = site;
    task.error.message.clear();
    append(task.error.message, parts...);
    return code;
  }

  Task &task;
  const DfOpsSite *site;
};

/// Runs the body of an ABI function. Exceptions stop here.
template <typename Body>
DfOpsStatus guarded(DfOpsTask *task, const DfOpsSite *site,
                    Body body) noexcept {
  Call call{Task::from(task), site};
  // The message fits a string's inline buffer.
  constexpr std::string_view kOutOfMemory = "out of memory";
  try {
    return body(call);
  } catch (Failure &failure) {
    call.task.error = {failure.code, site, std::move(failure.message)};
    return failure.code;
  } catch (const std::bad_alloc &) {
    return call.fail(DFOPS_RESOURCE_EXHAUSTED, kOutOfMemory);
  } catch (const std::length_error &) {
    return call.fail(DFOPS_RESOURCE_EXHAUSTED, kOutOfMemory);
  }
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_TASK_H
