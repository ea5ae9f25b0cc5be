//===- Task.h - A thread of control and its error -------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_TASK_H
#define DFOPS_LIB_RUNTIME_TASKS_TASK_H

#include "../Support/Failure.h"
#include "../Support/Printer.h"

#include "DfOps/Runtime/ABI.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

namespace dfops::runtime {

class Lock;
class Scheduler;
class Task;
struct Wait;

inline const char *toString(const DfOpsSite *site) {
  return reinterpret_cast<const char *>(site);
}

struct Error {
  DfOpsStatus code = DFOPS_OK;
  const DfOpsSite *site = nullptr;
  std::string message;
};

/// What an error cancels: a task's whole body, or a `try` in it. The
/// scheduler's lock guards the tree of scopes.
struct Scope {
  /// The task that runs the scope's code.
  Task *task = nullptr;
  Scope *parent = nullptr;
  /// The open `try` and the tasks started here, as a doubly linked list.
  Scope *firstChild = nullptr, *previous = nullptr, *next = nullptr;
  bool cancelled = false;
  /// The error of the first task that failed in it.
  std::optional<Error> error;
};

/// A session's accelerators, which tasks only hand on.
class Devices {};

/// What a task inherits from the one that starts it.
struct Context {
  /// Null for a task that runs no generated code.
  const DfOpsModule *module;
  Devices *devices;
  const Printer *printer;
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
  /// Whether its current wait is bound to fail.
  bool isInterrupted() { return isCancelled() || aborted; }
  void forgetAbort() { aborted = false; }
  bool isFinished() const { return finished.load(std::memory_order_acquire); }

  // These need the scheduler's lock.

  /// Null unless it is parked.
  const Wait *getWait() const { return wait; }
  /// Whether it has been woken, though it may still be parked.
  bool isSignalled() const { return permit != Permit::Parked; }
  /// Whether another task, or a `try`, shares the scope that it started in.
  bool hasSiblings() const { return body.previous || body.next; }

  /// Sets `stackLimit` for the calling thread.
  void bindToThread();

  Scheduler &scheduler;
  const Context context;
  /// The variable that it is updating in place, if any.
  DfOpsVariable *updating = nullptr;
  /// Null for the task that the host started.
  const DfOpsSite *const startedAt;
  /// Set once, when it enters the scheduler.
  int64_t number = 0;
  /// Why the last call failed.
  Error error;
  /// How the body ended, once `isFinished`.
  DfOpsStatus outcome = DFOPS_OK;
  /// The tasks that it joins at its end, each with the count before it.
  std::vector<std::pair<int64_t, DfOpsTask *>> detached;
  int64_t numDetached = 0;
  /// How many callbacks it is inside, and the first error of one that has
  /// ended.
  int numCallbacks = 0;
  std::optional<Error> callbackError;
  /// For an observer that searches the tasks under the scheduler's lock.
  uint64_t lastSearch = 0;

private:
  friend class Scheduler;

  enum class Permit : uint8_t { None, Signalled, Parked };
  std::atomic<Permit> permit = Permit::None;
  std::atomic<bool> finished = false, aborted = false;

  // The scheduler's lock guards the rest.
  Scope body;
  Scope *innermost = &body;
  /// Set while the task is parked.
  const Wait *wait = nullptr;
  Task *previousParked = nullptr, *nextParked = nullptr;
  std::condition_variable unparked;
  Task *joiner = nullptr;
  bool isPaused = false;
  /// It does not pause while it holds this.
  Lock *pausesAfter = nullptr;
  std::shared_ptr<const std::string> abortReason;
  /// What the host wants called on the task's thread.
  std::atomic<void (*)()> interruptHandler = nullptr;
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
