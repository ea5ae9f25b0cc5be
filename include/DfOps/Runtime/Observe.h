//===- Observe.h - Watching and steering a session's tasks ------*- C -*-===//
//
// Only code that was compiled to be observed reports its steps, locks and
// kernels, or switches tasks at each op. Call these before anything runs in the
// session.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_RUNTIME_OBSERVE_H
#define DFOPS_RUNTIME_OBSERVE_H

#include "DfOps/Runtime/Session.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum DfOpsEventKind {
  DFOPS_EVENT_TASK_BEGIN,
  DFOPS_EVENT_TASK_END,
  /// The op `action` is about to run.
  DFOPS_EVENT_STEP,
  /// `action` and then `subject` complete "waits ...".
  DFOPS_EVENT_WAIT_BEGIN,
  DFOPS_EVENT_WAIT_END,
  /// Of the mutex `subject`. The task is that which locked it.
  DFOPS_EVENT_LOCKED,
  DFOPS_EVENT_UNLOCKED,
  /// The queue `subject` now holds `value` elements.
  DFOPS_EVENT_DEPTH,
  DFOPS_EVENT_KERNEL_BEGIN,
  DFOPS_EVENT_KERNEL_END,
} DfOpsEventKind;

/// Its text lives as long as the session.
typedef struct DfOpsEvent {
  DfOpsEventKind kind;
  /// Counts up from 1 for spawned tasks, and down from 0 for calls of the host.
  int64_t task;
  const char *location;
  DfOpsString action, subject;
  int64_t value;
} DfOpsEvent;

/// Is called on any thread, perhaps under a lock, and must not call into the
/// session. If it returns an error code for a step, the op fails with it.
typedef DfOpsStatus (*DfOpsObserver)(void *context, const DfOpsEvent *event);

DFOPS_EXPORT void dfopsSessionObserve(DfOpsSession *session,
                                      DfOpsObserver observer, void *context);

/// Runs one task at a time, in an order that the seed decides, and in virtual
/// time. The seed's upper 32 bits estimate the number of steps.
DFOPS_EXPORT DfOpsError *dfopsSessionSchedule(DfOpsSession *session,
                                              uint64_t seed);

/// Sends the lines of `dfops.print` to `sink`, instead of standard error.
DFOPS_EXPORT void dfopsSessionRedirectPrint(DfOpsSession *session,
                                            DfOpsTextSink sink, void *context);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_OBSERVE_H
