//===- Monitor.h - Resources and waits of other dialects --------*- C -*-===//
//
// A handle type of another dialect names a *monitor* of the session: a few
// bytes of state, zero at first, and the tasks that wait for them to change.
// Its waits time out, are cancelled, are explored and show in deadlock reports
// as DfOps' own do. Checkpoints leave it out.
//
// An op with `DfOps_CallsRuntime` becomes a call of
//
//   DfOpsStatus f(DfOpsTask *, const DfOpsSite *, OPERANDS...,
//                 int64_t deadline, DfOpsValue *results)
//
// with a deadline only if it waits, and results only if it has any but a lock.
// An integer is an `int64_t`, a tensor or a string a `DfOpsTensor *`, and a
// handle a `DfOpsMonitor *`. A lock is the monitor that it holds. Another
// linear value is a `DfOpsObject *`, which DfOps releases if an error leaves it
// behind. To fail, `f` calls `dfopsRaise` and returns the same code.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_RUNTIME_MONITOR_H
#define DFOPS_RUNTIME_MONITOR_H

#include "DfOps/Runtime/ABI.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DfOpsMonitor DfOpsMonitor;
#define DFOPS_MONITOR_BYTES 64

/// Runs alone on the state, and must be quick and never block. Returns nonzero
/// if it has done its work, after which the waiting tasks try again.
typedef int (*DfOpsAttempt)(void *state, void *context);

/// Makes attempts until one succeeds. `action` completes "waits ...", as
/// "to acquire " does. If the result is a lock, `release` is what ends it, on
/// error paths too; otherwise it is null.
DFOPS_EXPORT DfOpsStatus dfopsMonitorWait(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsMonitor *monitor,
                                          int64_t deadline, const char *action,
                                          DfOpsAttempt attempt, void *context,
                                          void (*release)(void *state));
/// Makes one attempt, and returns its result.
DFOPS_EXPORT int dfopsMonitorTry(DfOpsMonitor *monitor, DfOpsAttempt attempt,
                                 void *context);

#ifdef __cplusplus
}

#include <type_traits>

namespace dfops {

/// The functions above, for a state of type `State`.
template <typename State>
class Monitor {
  static_assert(sizeof(State) <= DFOPS_MONITOR_BYTES && alignof(State) <= 16 &&
                std::is_trivially_copyable_v<State>);

public:
  explicit Monitor(DfOpsMonitor *handle) : handle(handle) {}

  /// Waits until `attempt(State &)` returns true.
  template <typename Attempt>
  DfOpsStatus wait(DfOpsTask *task, const DfOpsSite *site, int64_t deadline,
                   const char *action, Attempt attempt) const {
    return dfopsMonitorWait(task, site, handle, deadline, action, call<Attempt>,
                            &attempt, nullptr);
  }

  /// Waits until `State::tryAcquire` returns true. The end of the lock calls
  /// `State::release`.
  DfOpsStatus acquire(DfOpsTask *task, const DfOpsSite *site,
                      int64_t deadline) const {
    auto attempt = [](State &state) { return state.tryAcquire(); };
    return dfopsMonitorWait(
        task, site, handle, deadline, "to acquire ", call<decltype(attempt)>,
        &attempt, [](void *state) { static_cast<State *>(state)->release(); });
  }

  /// Runs `change(State &)`, and wakes the tasks that wait.
  template <typename Change>
  void update(Change change) const {
    auto attempt = [&](State &state) { return change(state), true; };
    dfopsMonitorTry(handle, call<decltype(attempt)>, &attempt);
  }

private:
  template <typename Attempt>
  static int call(void *state, void *attempt) noexcept {
    return (*static_cast<Attempt *>(attempt))(*static_cast<State *>(state));
  }

  DfOpsMonitor *handle;
};

} // namespace dfops
#endif

#endif // DFOPS_RUNTIME_MONITOR_H
