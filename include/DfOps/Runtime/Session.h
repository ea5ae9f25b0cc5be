//===- Session.h - Running compiled modules from a host ---------*- C -*-===//
//
// Conventions:
//  - A function that can fail returns null on success, and otherwise an error
//    for the caller to destroy. Its outputs are then unset.
//  - Any number of threads may use one session at once.
//  - Tensors are DLPack's, in host memory, with any strides. One that is passed
//    in is borrowed for the call and never written. One that is given out is
//    dense, belongs to the caller alone and may outlive the session: call its
//    `deleter`.
//  - In the child of a `fork`, a session of the parent fails every call with
//    `DFOPS_FAILED_PRECONDITION`, and the functions that cannot fail leave it
//    alone. New sessions work, with the same modules.
//  - A timeout is in milliseconds; -1 waits for ever and 0 polls.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_RUNTIME_SESSION_H
#define DFOPS_RUNTIME_SESSION_H

#include "DfOps/Runtime/ABI.h"

#include <dlpack/dlpack.h>

#ifdef __cplusplus
extern "C" {
#endif

//===----------------------------------------------------------------------===//
// Errors
//===----------------------------------------------------------------------===//

typedef struct DfOpsError DfOpsError;

/// Copies the text. Never null: without memory, it is an error that says so.
DFOPS_EXPORT DfOpsError *
dfopsErrorCreate(DfOpsStatus code, const char *location, const char *message);
/// `DFOPS_OK` for null.
DFOPS_EXPORT DfOpsStatus dfopsErrorCode(const DfOpsError *error);
/// The op that failed, as `file:line:column` or a node's name; or empty.
DFOPS_EXPORT const char *dfopsErrorLocation(const DfOpsError *error);
DFOPS_EXPORT const char *dfopsErrorMessage(const DfOpsError *error);
/// Does nothing with null.
DFOPS_EXPORT void dfopsErrorDestroy(DfOpsError *error);

//===----------------------------------------------------------------------===//
// Tensors
//===----------------------------------------------------------------------===//

/// An element of a tensor of strings. It need not end in a null character.
typedef struct DfOpsString {
  const char *data;
  int64_t size;
} DfOpsString;

/// For a `DfOpsDType`. Booleans have DLPack's code 6 and 8 bits, and strings
/// are `kDLOpaqueHandle` with 128 bits.
DFOPS_EXPORT DLDataType dfopsGetDLDataType(int64_t dtype);

/// Receives text that is valid during the call.
typedef void (*DfOpsTextSink)(void *context, DfOpsString text);

/// Writes the tensor as nested lists, as `dfops.print` does.
DFOPS_EXPORT DfOpsError *dfopsFormatTensor(const DLTensor *tensor,
                                           DfOpsTextSink sink, void *context);

//===----------------------------------------------------------------------===//
// Sessions and calls
//===----------------------------------------------------------------------===//

/// Owns resources and threads. Modules in one session share resources by name.
typedef struct DfOpsSession DfOpsSession;
/// A module whose handles are resolved in a session, which owns it.
typedef struct DfOpsInstance DfOpsInstance;

DFOPS_EXPORT DfOpsError *dfopsSessionCreate(DfOpsSession **session);
/// No call may be running in the session. Returns once the threads of its tasks
/// are gone. Does nothing with null.
DFOPS_EXPORT void dfopsSessionDestroy(DfOpsSession *session);

/// Says that a host thread may yet call into the session, so that tasks which
/// wait on queues, barriers and conditions are in no deadlock until the
/// matching `dfopsSessionDetachHost`. A cycle of locks and joins is one all the
/// same.
DFOPS_EXPORT void dfopsSessionAttachHost(DfOpsSession *session);
DFOPS_EXPORT void dfopsSessionDetachHost(DfOpsSession *session);

/// The calls that are running end soon, with `DFOPS_CANCELLED`. Later ones are
/// not affected.
DFOPS_EXPORT void dfopsSessionCancel(DfOpsSession *session);

/// Fails, and adds no resource, if the module has another ABI version or
/// disagrees with the session about a resource. It must outlive the session.
DFOPS_EXPORT DfOpsError *dfopsSessionLoad(DfOpsSession *session,
                                          const DfOpsModule *module,
                                          DfOpsInstance **instance);

/// The public function of that name, or null.
DFOPS_EXPORT const DfOpsFunction *
dfopsModuleFindFunction(const DfOpsModule *module, const char *name);

/// Runs a function on this thread. Dense numbers of known rank are not copied.
DFOPS_EXPORT DfOpsError *
dfopsInstanceCall(DfOpsInstance *instance, const char *function,
                  int64_t numArguments, const DLTensor *arguments,
                  int64_t numResults, DLManagedTensor **results);

//===----------------------------------------------------------------------===//
// Checkpoints and models. Other calls may run meanwhile: they pause at an
// instant when no mutex is held, and `timeout` bounds the wait for that.
//===----------------------------------------------------------------------===//

/// Writes the state of every resource to `PREFIX.index` and `PREFIX.data-*`.
/// An earlier checkpoint of that name stays whole until this one is.
DFOPS_EXPORT DfOpsError *dfopsSessionSave(DfOpsSession *session,
                                          const char *prefix, int64_t timeout);
/// Changes every resource that the checkpoint has, or none.
DFOPS_EXPORT DfOpsError *
dfopsSessionRestore(DfOpsSession *session, const char *prefix, int64_t timeout);

/// For a module that was compiled from a SavedModel: reads the weights in its
/// folder, and runs its initialisers.
DFOPS_EXPORT DfOpsError *dfopsInstanceStartModel(DfOpsInstance *instance,
                                                 const char *folder);
/// The function that it calls, and the variable to which it assigns the folder.
#define DFOPS_MODEL_INIT "__saved_model_init_op"
#define DFOPS_MODEL_FOLDER "__saved_model_folder"

//===----------------------------------------------------------------------===//
// Resources. Each function does what the op of its name does.
//===----------------------------------------------------------------------===//

/// Valid for as long as its session. It names a resource and keeps no memory
/// alive, so it needs no release.
typedef struct DfOpsHandle {
  DfOpsSession *session;
  const DfOpsResource *resource;
  const void *entry;
  int64_t index;
} DfOpsHandle;

/// Finds a resource that a loaded module declares. `container` is null for the
/// default one, and `index` is null unless the resource has one.
DFOPS_EXPORT DfOpsError *
dfopsSessionFind(DfOpsSession *session, DfOpsResourceKind kind,
                 const char *container, const char *name, const int64_t *index,
                 DfOpsHandle *handle);

/// These hold the variable's guard, if it has one, and wait for it.
DFOPS_EXPORT DfOpsError *dfopsHandleRead(const DfOpsHandle *variable,
                                         int64_t timeout,
                                         DLManagedTensor **value);
DFOPS_EXPORT DfOpsError *dfopsHandleAssign(const DfOpsHandle *variable,
                                           int64_t timeout,
                                           const DLTensor *value);

DFOPS_EXPORT DfOpsError *dfopsHandleEnqueue(const DfOpsHandle *queue,
                                            int64_t timeout,
                                            int64_t numComponents,
                                            const DLTensor *components);
DFOPS_EXPORT DfOpsError *dfopsHandleEnqueueMany(const DfOpsHandle *queue,
                                                int64_t timeout,
                                                int64_t numComponents,
                                                const DLTensor *batches);
DFOPS_EXPORT DfOpsError *dfopsHandleDequeue(const DfOpsHandle *queue,
                                            int64_t timeout,
                                            int64_t numComponents,
                                            DLManagedTensor **components);
/// `flags` is 0, or `DFOPS_ALLOW_SMALL_BATCH` for `dequeue_up_to`.
DFOPS_EXPORT DfOpsError *dfopsHandleDequeueMany(const DfOpsHandle *queue,
                                                int64_t count, int64_t flags,
                                                int64_t timeout,
                                                int64_t numComponents,
                                                DLManagedTensor **batches);

DFOPS_EXPORT DfOpsError *dfopsHandleInsertMany(const DfOpsHandle *barrier,
                                               int64_t component,
                                               const DLTensor *keys,
                                               const DLTensor *values);
/// Gives the indices, the keys and then each component. `flags` may have
/// `DFOPS_ALLOW_SMALL_BATCH` and `DFOPS_WAIT_FOR_INCOMPLETE`.
DFOPS_EXPORT DfOpsError *dfopsHandleTakeMany(const DfOpsHandle *barrier,
                                             int64_t count, int64_t flags,
                                             int64_t timeout,
                                             int64_t numResults,
                                             DLManagedTensor **results);

/// For a queue or a barrier.
DFOPS_EXPORT DfOpsError *dfopsHandleClose(const DfOpsHandle *handle,
                                          int cancelPending, int64_t timeout);
/// The elements of a queue, or the ready keys of a barrier.
DFOPS_EXPORT DfOpsError *dfopsHandleSize(const DfOpsHandle *handle,
                                         int64_t *size);
DFOPS_EXPORT DfOpsError *dfopsHandleIncompleteSize(const DfOpsHandle *barrier,
                                                   int64_t *size);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_SESSION_H
