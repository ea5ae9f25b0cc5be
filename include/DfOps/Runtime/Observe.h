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
  /// In a cluster, `subject` is its host.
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
  /// The two ends of the message between hosts that has the number `value`.
  DFOPS_EVENT_SEND,
  DFOPS_EVENT_RECEIVE,
} DfOpsEventKind;

/// Its text lives as long as the session.
typedef struct DfOpsEvent {
  DfOpsEventKind kind;
  /// Counts up from 1 for spawned tasks, and down from 0 for calls of the host.
  int64_t task;
  const char *location;
  DfOpsString action, subject;
  int64_t value;
  /// How many nanoseconds ago it happened, if it was in another process.
  int64_t age;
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

/// A walk through all the orders of a small program's steps that differ in more
/// than the order of independent ones. Each needs a new session.
typedef struct DfOpsSearch DfOpsSearch;

typedef struct DfOpsSearchState {
  /// Whether the last run was new, and not another order of an earlier one.
  int wasDistinct;
  int isOver;
  /// Whether runs were left out that only go round a waiting loop more often.
  int cutsSpins;
  /// Whether several tasks have used memory, whose order the search cannot see.
  int sharesMemory;
  /// Why the search is over though it is not complete, or null.
  const char *problem;
} DfOpsSearchState;

DFOPS_EXPORT DfOpsError *dfopsSearchCreate(DfOpsSearch **search);
DFOPS_EXPORT void dfopsSearchDestroy(DfOpsSearch *search);
/// Runs one task at a time, in the search's next order and in virtual time. The
/// search must outlive the session.
DFOPS_EXPORT DfOpsError *dfopsSessionSearch(DfOpsSession *session,
                                            DfOpsSearch *search);
/// After that session has ended: gives the order that it ran in, or with
/// `shrinks` an equivalent one with the fewest switches between tasks.
DFOPS_EXPORT DfOpsError *dfopsSearchGetOrder(const DfOpsSearch *search,
                                             int shrinks, DfOpsTextSink sink,
                                             void *context);
/// And then moves on to the next.
DFOPS_EXPORT DfOpsSearchState dfopsSearchAdvance(DfOpsSearch *search);
/// Runs in an order that a search has given.
DFOPS_EXPORT DfOpsError *dfopsSessionReplay(DfOpsSession *session,
                                            const char *order);

/// Sends the lines of `dfops.print` to `sink`, instead of standard error.
DFOPS_EXPORT void dfopsSessionRedirectPrint(DfOpsSession *session,
                                            DfOpsTextSink sink, void *context);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_OBSERVE_H
