//===- Interrupt.h - Looking in on calls that take long ---------*- C -*-===//
//
// For a host that must do something on the thread of a call, as Python runs
// signal handlers, or that learns late whether a wait can still end. It does
// not touch a session that has a schedule.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_RUNTIME_INTERRUPT_H
#define DFOPS_RUNTIME_INTERRUPT_H

#include "DfOps/Runtime/Session.h"

#ifdef __cplusplus
extern "C" {
#endif

/// May call into the session, and cancel it. The call that it interrupts keeps
/// its mutexes meanwhile.
typedef void (*DfOpsInterruptHandler)(void);

/// Each running call of the host calls `handler` on its own thread and then
/// goes on: at once if it waits, and otherwise where it would next see a
/// cancellation.
DFOPS_EXPORT void dfopsSessionInterrupt(DfOpsSession *session,
                                        DfOpsInterruptHandler handler);

/// The number of the host's calls if all of them wait and only another call of
/// the host could end that; otherwise 0.
DFOPS_EXPORT int64_t dfopsSessionCountStalledCalls(DfOpsSession *session);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_INTERRUPT_H
