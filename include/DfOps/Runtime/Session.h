//===- Session.h - Running compiled modules from a host ---------*- C -*-===//

#ifndef DFOPS_RUNTIME_SESSION_H
#define DFOPS_RUNTIME_SESSION_H

#include "DfOps/Runtime/ABI.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Owns resources and threads. Modules in one session share resources by name.
typedef struct DfOpsSession DfOpsSession;
/// A module whose handles are resolved in a session, which owns it.
typedef struct DfOpsInstance DfOpsInstance;

/// Receives text that is valid during the call and not null-terminated.
typedef void (*DfOpsTextSink)(void *context, const char *text, int64_t size);

/// Receives an error. `location` is empty if the program did not cause it.
typedef void (*DfOpsErrorSink)(void *context, const char *location,
                               const char *message);

/// Returns null if memory runs out.
DFOPS_EXPORT DfOpsSession *dfopsSessionCreate(void);
/// No call may be running in the session.
DFOPS_EXPORT void dfopsSessionDestroy(DfOpsSession *session);

/// Says that a host thread may yet call into the session, so that tasks which
/// wait on queues, barriers and conditions are in no deadlock until the
/// matching `dfopsSessionDetachHost`. A cycle of locks and joins is one all the
/// same.
DFOPS_EXPORT void dfopsSessionAttachHost(DfOpsSession *session);
DFOPS_EXPORT void dfopsSessionDetachHost(DfOpsSession *session);

/// `module` must outlive the session.
DFOPS_EXPORT DfOpsStatus dfopsSessionLoad(DfOpsSession *session,
                                          const DfOpsModule *module,
                                          DfOpsInstance **instance,
                                          DfOpsErrorSink onError,
                                          void *context);

/// Runs a function of the instance's module on this thread. The arguments'
/// element types must be the function's; their shapes are checked. Pass each
/// result's `object` to `dfopsRelease`.
DFOPS_EXPORT DfOpsStatus dfopsInstanceCall(DfOpsInstance *instance,
                                           const DfOpsFunction *function,
                                           DfOpsTensor *const *arguments,
                                           DfOpsTensor **results,
                                           DfOpsErrorSink onError,
                                           void *context);

/// A tensor for the host to fill before its first use, or null if it is too
/// large. Not for strings.
DFOPS_EXPORT DfOpsTensor *dfopsTensorCreate(int64_t dtype, int64_t rank,
                                            const int64_t *dims);
/// A tensor of strings that lie end to end in `bytes`, or null.
DFOPS_EXPORT DfOpsTensor *dfopsTensorCreateStrings(int64_t rank,
                                                   const int64_t *dims,
                                                   const char *bytes,
                                                   const int64_t *lengths);
/// Gives the string at a flat position, and its length in `size`.
DFOPS_EXPORT const char *dfopsTensorString(const DfOpsTensor *tensor,
                                           int64_t position, int64_t *size);
/// Writes the tensor as nested lists, as `dfops.print` does.
DFOPS_EXPORT DfOpsStatus dfopsTensorFormat(const DfOpsTensor *tensor,
                                           int64_t dtype, DfOpsTextSink sink,
                                           void *context);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_SESSION_H
