//===- ABI.h - What generated code and the runtime agree on -----*- C -*-===//
//
// Every function that generated code calls. The compiler takes its signatures
// from this header, and its offsets from Layouts.h.
//
// Conventions:
//  - Operands are borrowed unless a comment says "consumes". Results are owned.
//  - The functions that release, drop or unlock do nothing with null.
//  - `values` and `results` are arrays whose length the callee knows.
//  - A function that fails records the error in the task and leaves `results`
//    unset.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_RUNTIME_ABI_H
#define DFOPS_RUNTIME_ABI_H

#include "DfOps/Runtime/Layouts.h"

#define DFOPS_EXPORT __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

//===----------------------------------------------------------------------===//
// Tensors and strings
//===----------------------------------------------------------------------===//

DFOPS_EXPORT void dfopsRetain(DfOpsObject *object);
DFOPS_EXPORT void dfopsRelease(DfOpsObject *object);

/// A writable tensor whose dimensions are `values`.
DFOPS_EXPORT DfOpsStatus dfopsAllocate(DfOpsTask *task, const DfOpsSite *site,
                                       int64_t elementSize, int64_t rank,
                                       const DfOpsValue *values,
                                       DfOpsValue *results);
/// A tensor that nobody will write, copied only if somebody else still could.
/// Consumes a reference to `tensor->storage`.
DFOPS_EXPORT DfOpsStatus dfopsFreeze(DfOpsTask *task, const DfOpsSite *site,
                                     DfOpsTensor *tensor, DfOpsValue *results);
/// A writable tensor, copied only if somebody else can see the original.
/// Consumes a reference to `tensor->storage`.
DFOPS_EXPORT DfOpsStatus dfopsThaw(DfOpsTask *task, const DfOpsSite *site,
                                   DfOpsTensor *tensor, DfOpsValue *results);
/// Fails unless the tensor fits the partial shape `values`.
DFOPS_EXPORT DfOpsStatus dfopsCheckShape(DfOpsTask *task, const DfOpsSite *site,
                                         DfOpsTensor *tensor, int64_t rank,
                                         const DfOpsValue *values);
/// `shape` is a vector of `int64_t`.
DFOPS_EXPORT DfOpsStatus dfopsReshape(DfOpsTask *task, const DfOpsSite *site,
                                      DfOpsTensor *tensor, DfOpsTensor *shape,
                                      DfOpsValue *results);
DFOPS_EXPORT int64_t dfopsRank(DfOpsTensor *tensor);
DFOPS_EXPORT DfOpsStatus dfopsDim(DfOpsTask *task, const DfOpsSite *site,
                                  DfOpsTensor *tensor, int64_t axis,
                                  DfOpsValue *results);
DFOPS_EXPORT int64_t dfopsNumElements(DfOpsTensor *tensor);

/// Cuts `bytes` into strings of the given `lengths`, whose shape they take.
DFOPS_EXPORT DfOpsStatus dfopsSplitStrings(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           const char *bytes,
                                           DfOpsTensor *lengths,
                                           DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsToString(DfOpsTask *task, const DfOpsSite *site,
                                       int64_t dtype, DfOpsTensor *integers,
                                       DfOpsValue *results);
/// Picks the strings at `positions` from `count` tensors laid end to end. A
/// position outside them gives an empty string.
DFOPS_EXPORT DfOpsStatus dfopsPickStrings(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsTensor *positions, int64_t count,
                                          const DfOpsValue *values,
                                          DfOpsValue *results);

/// `values` alternates a dtype and a tensor, `count` times.
DFOPS_EXPORT DfOpsStatus dfopsPrint(DfOpsTask *task, const DfOpsSite *site,
                                    const char *label, int64_t count,
                                    const DfOpsValue *values);

//===----------------------------------------------------------------------===//
// Errors and tasks
//===----------------------------------------------------------------------===//

DFOPS_EXPORT void dfopsRaise(DfOpsTask *task, const DfOpsSite *site,
                             int64_t code, const char *message);
/// Gives a counted copy of the task's error, for `dfopsRestoreError`.
DFOPS_EXPORT DfOpsStatus dfopsSaveError(DfOpsTask *task, const DfOpsSite *site,
                                        DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsRestoreError(DfOpsTask *task, DfOpsObject *saved);

/// A timeout of -1 gives `DFOPS_NO_DEADLINE`.
DFOPS_EXPORT DfOpsStatus dfopsDeadline(DfOpsTask *task, const DfOpsSite *site,
                                       int64_t milliseconds,
                                       DfOpsValue *results);

DFOPS_EXPORT DfOpsStatus dfopsSleep(DfOpsTask *task, const DfOpsSite *site,
                                    int64_t deadline);
/// `kinds` is a string of `DfOpsCaseKind`. For each, `values` has how many of
/// them follow the next, how many results the op has, its site, and what its
/// own function takes but for the deadline; for a sleep, only that. Gives the
/// number of the case, or one past the last for the default, and then the
/// results of every case, which are zero for all others.
DFOPS_EXPORT DfOpsStatus dfopsSelect(DfOpsTask *task, const DfOpsSite *site,
                                     const char *kinds, int64_t hasDefault,
                                     const DfOpsValue *values,
                                     DfOpsValue *results);

/// Fails if the task is cancelled. It may let others have the thread, and waits
/// while a checkpoint is cut.
DFOPS_EXPORT DfOpsStatus dfopsPoll(DfOpsTask *task);

/// Code that is compiled to be observed calls this before the op `name`, and
/// with no name where it polls. `subject` is the resource, or null, and `kind`
/// a `DfOpsStepKind`.
DFOPS_EXPORT DfOpsStatus dfopsStep(DfOpsTask *task, const DfOpsSite *site,
                                   const char *name, void *subject,
                                   int64_t kind);
/// It calls these around each loop nest over tensors.
DFOPS_EXPORT void dfopsKernelBegin(DfOpsTask *task, const DfOpsSite *site);
DFOPS_EXPORT void dfopsKernelEnd(DfOpsTask *task, const DfOpsSite *site);

/// Opens the scope of a `try` that may start tasks.
DFOPS_EXPORT DfOpsStatus dfopsScopeEnter(DfOpsTask *task,
                                         const DfOpsSite *site);
/// Closes it, or fails and leaves it open if it was cancelled.
DFOPS_EXPORT DfOpsStatus dfopsScopeLeave(DfOpsTask *task);
/// Closes it after `status` ended the body. Returns what the `catch` sees.
DFOPS_EXPORT int32_t dfopsScopeUnwind(DfOpsTask *task, int64_t status);

/// The address of the scope that was opened last, as a group.
DFOPS_EXPORT int64_t dfopsGroupOfScope(DfOpsTask *task);
/// Waits until that scope has no tasks, after cancelling it if asked to.
DFOPS_EXPORT void dfopsGroupJoin(DfOpsTask *task, const DfOpsSite *site,
                                 int64_t cancels);

/// `traits` is a set of `DfOpsBodyTraits`, and `captures` and `yields` are
/// strings of `DfOpsOwnership`. Consumes the locks, tasks and temporaries among
/// the captures, even if it fails.
DFOPS_EXPORT DfOpsStatus dfopsSpawn(DfOpsTask *task, const DfOpsSite *site,
                                    DfOpsBody body, int64_t traits,
                                    const char *captures, const char *yields,
                                    const DfOpsValue *values,
                                    DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsSpawnIn(DfOpsTask *task, const DfOpsSite *site,
                                      DfOpsBody body, int64_t traits,
                                      const char *captures, void *group,
                                      const DfOpsValue *values);
/// Consumes `child`, even if it fails.
DFOPS_EXPORT DfOpsStatus dfopsJoin(DfOpsTask *task, const DfOpsSite *site,
                                   DfOpsTask *child, int64_t deadline,
                                   DfOpsValue *results);
/// Cancels `child`, waits for it and consumes it with all that it yields.
DFOPS_EXPORT void dfopsTaskDrop(DfOpsTask *task, DfOpsTask *child);
/// Consumes `child`, even if it fails. The task joins it when its own body
/// ends.
DFOPS_EXPORT DfOpsStatus dfopsDetach(DfOpsTask *task, const DfOpsSite *site,
                                     DfOpsTask *child);
/// How many the task has detached so far.
DFOPS_EXPORT int64_t dfopsCountDetached(DfOpsTask *task);
/// Drops those that it has detached since there were `count`.
DFOPS_EXPORT void dfopsDropDetached(DfOpsTask *task, int64_t count);
/// Runs `body` on each index below `count`, followed by the captures.
DFOPS_EXPORT DfOpsStatus dfopsParallel(DfOpsTask *task, const DfOpsSite *site,
                                       DfOpsBody body, int64_t traits,
                                       int64_t count, int64_t numCaptures,
                                       const DfOpsValue *values);

/// Cuts `size` rounds into slices that start at multiples of `granule`, and
/// runs `body` on free cores with no task, and with each slice's number, start
/// and size followed by the captures. `cost` is the number of elements that all
/// rounds compute. The body must not fail or block. Returns the number of
/// slices.
DFOPS_EXPORT int64_t dfopsShareWork(DfOpsTask *task, DfOpsBody body,
                                    int64_t size, int64_t granule, int64_t cost,
                                    int64_t numCaptures,
                                    const DfOpsValue *values);

/// `contents` is a string of `DfOpsOwnership`.
DFOPS_EXPORT DfOpsStatus dfopsPromiseCreate(DfOpsTask *task,
                                            const DfOpsSite *site,
                                            const char *contents,
                                            DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsPromiseAll(DfOpsTask *task, const DfOpsSite *site,
                                         int64_t size, DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsPromiseAdd(DfOpsTask *task, const DfOpsSite *site,
                                         DfOpsObject *all, DfOpsObject *member,
                                         DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsPromiseFulfill(DfOpsTask *task,
                                             const DfOpsSite *site,
                                             DfOpsObject *promise,
                                             const DfOpsValue *values);
DFOPS_EXPORT DfOpsStatus dfopsPromiseAwait(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsObject *promise,
                                           int64_t deadline,
                                           DfOpsValue *results);

//===----------------------------------------------------------------------===//
// Calls from foreign code, which knows no task and no status
//===----------------------------------------------------------------------===//

/// These go around a foreign call that may call back. The first gives a word
/// for the second, which fails if a callback did.
DFOPS_EXPORT int64_t dfopsBeginForeignCall(DfOpsTask *task);
DFOPS_EXPORT DfOpsStatus dfopsEndForeignCall(DfOpsTask *task, int64_t word);

/// These go around a callback. The first gives the address of its task: that
/// whose foreign call this thread is in, or else a new one.
DFOPS_EXPORT int64_t dfopsBeginCallback(const DfOpsModule *module);
DFOPS_EXPORT void dfopsEndCallback(DfOpsTask *task, int64_t status);

//===----------------------------------------------------------------------===//
// Resources
//===----------------------------------------------------------------------===//

/// Gives a counted handle. A mutex that is locked needs none to stay alive.
DFOPS_EXPORT DfOpsStatus dfopsFamilyMember(DfOpsTask *task,
                                           const DfOpsSite *site, void *family,
                                           int64_t index, DfOpsValue *results);

/// Gives the counted handle of a new resource. `maker` is from the task's
/// table.
DFOPS_EXPORT DfOpsStatus dfopsResourceCreate(DfOpsTask *task,
                                             const DfOpsSite *site, void *maker,
                                             DfOpsValue *results);
/// A tensor that stands for a handle or a promise in a variable or a queue, and
/// the inverse. `type` is a hash, which the second checks.
DFOPS_EXPORT DfOpsStatus dfopsBox(DfOpsTask *task, const DfOpsSite *site,
                                  DfOpsObject *handle, int64_t type,
                                  DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsUnbox(DfOpsTask *task, const DfOpsSite *site,
                                    DfOpsTensor *box, int64_t type,
                                    DfOpsValue *results);

/// The slow path of a scalar access: fails with `code` if there is no value.
DFOPS_EXPORT DfOpsStatus dfopsVariableRequire(DfOpsTask *task,
                                              const DfOpsSite *site,
                                              DfOpsVariable *variable,
                                              int64_t code);
/// The slow path of a scalar assignment.
DFOPS_EXPORT void dfopsVariableInitialize(DfOpsVariable *variable,
                                          const DfOpsValue *values);
/// Records the error of a `count_up_to` that found its limit.
DFOPS_EXPORT DfOpsStatus dfopsVariableAtLimit(DfOpsTask *task,
                                              const DfOpsSite *site,
                                              DfOpsVariable *variable,
                                              int64_t limit);
DFOPS_EXPORT DfOpsStatus dfopsVariableIsInitialized(DfOpsTask *task,
                                                    const DfOpsSite *site,
                                                    DfOpsVariable *variable,
                                                    DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsVariableDestroy(DfOpsTask *task,
                                              const DfOpsSite *site,
                                              DfOpsVariable *variable,
                                              int64_t ignoreMissing);

/// These do the whole of a scalar access, on any device.
DFOPS_EXPORT DfOpsStatus dfopsScalarRead(DfOpsTask *task, const DfOpsSite *site,
                                         DfOpsVariable *variable,
                                         DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsScalarAssign(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsVariable *variable,
                                           const DfOpsValue *values);
DFOPS_EXPORT DfOpsStatus dfopsScalarUpdate(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsVariable *variable,
                                           int64_t combiner,
                                           const DfOpsValue *values);
DFOPS_EXPORT DfOpsStatus dfopsScalarFetchAdd(DfOpsTask *task,
                                             const DfOpsSite *site,
                                             DfOpsVariable *variable,
                                             const DfOpsValue *values,
                                             DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsScalarCountUpTo(DfOpsTask *task,
                                              const DfOpsSite *site,
                                              DfOpsVariable *variable,
                                              const DfOpsValue *values,
                                              DfOpsValue *results);

/// These are for variables whose type is not a scalar.
DFOPS_EXPORT DfOpsStatus dfopsVariableRead(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsVariable *variable,
                                           DfOpsValue *results);
/// `frozen` must not be lent.
DFOPS_EXPORT DfOpsStatus dfopsVariableAssign(DfOpsTask *task,
                                             const DfOpsSite *site,
                                             DfOpsVariable *variable,
                                             DfOpsTensor *frozen,
                                             int64_t validateShape);
DFOPS_EXPORT DfOpsStatus dfopsVariableUpdate(DfOpsTask *task,
                                             const DfOpsSite *site,
                                             DfOpsVariable *variable,
                                             int64_t combiner,
                                             DfOpsTensor *operand);
/// Gives the variable's tensor for the caller to write, if its shape is
/// `values`. All other access waits until `dfopsVariableEndUpdate`, so nothing
/// between the two may block, or fail other than `dfopsLaunch` and
/// `dfopsToHost`. `snapshot` is null, or a tensor of which the caller has one
/// reference, and which it allows the update to overwrite.
DFOPS_EXPORT DfOpsStatus dfopsVariableBeginUpdate(
    DfOpsTask *task, const DfOpsSite *site, DfOpsVariable *variable,
    DfOpsTensor *snapshot, int64_t rank, const DfOpsValue *values,
    DfOpsValue *results);
/// Consumes a reference to `updated->storage`.
DFOPS_EXPORT void dfopsVariableEndUpdate(DfOpsVariable *variable,
                                         DfOpsTensor *updated);
DFOPS_EXPORT DfOpsStatus dfopsVariableCountUpTo(DfOpsTask *task,
                                                const DfOpsSite *site,
                                                DfOpsVariable *variable,
                                                int64_t limit,
                                                DfOpsValue *results);
/// Indices are `int32_t` or `int64_t`, by their element size.
DFOPS_EXPORT DfOpsStatus dfopsVariableGather(DfOpsTask *task,
                                             const DfOpsSite *site,
                                             DfOpsVariable *variable,
                                             DfOpsTensor *indices,
                                             DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsVariableScatter(
    DfOpsTask *task, const DfOpsSite *site, DfOpsVariable *variable,
    int64_t combiner, DfOpsTensor *indices, DfOpsTensor *updates);

/// A variable of zeros with the partial shape `values`.
DFOPS_EXPORT DfOpsStatus dfopsTemporaryCreate(
    DfOpsTask *task, const DfOpsSite *site, const char *label, int64_t gpu,
    int64_t dtype, int64_t rank, const DfOpsValue *values, DfOpsValue *results);
DFOPS_EXPORT void dfopsTemporaryDrop(DfOpsVariable *temporary);

DFOPS_EXPORT DfOpsStatus dfopsMutexLock(DfOpsTask *task, const DfOpsSite *site,
                                        DfOpsMutex *mutex, int64_t deadline);
/// Locks it as a reader.
DFOPS_EXPORT DfOpsStatus dfopsMutexShare(DfOpsTask *task, const DfOpsSite *site,
                                         DfOpsMutex *mutex, int64_t deadline);
DFOPS_EXPORT void dfopsMutexUnlock(DfOpsMutex *mutex);
/// Unlocks, waits until another holder has unlocked, and locks again. On
/// failure the mutex is not held.
DFOPS_EXPORT DfOpsStatus dfopsMutexAwaitChange(DfOpsTask *task,
                                               const DfOpsSite *site,
                                               DfOpsMutex *mutex,
                                               int64_t deadline);

DFOPS_EXPORT DfOpsStatus dfopsBarrierInsertMany(
    DfOpsTask *task, const DfOpsSite *site, DfOpsBarrier *barrier,
    int64_t component, DfOpsTensor *keys, DfOpsTensor *batch);
/// Does `count` of those in turn, up to the first that fails. `values` has the
/// site, the component and the batch of each. With `spellsKeys`, the keys are
/// `i64` that stand for their decimal strings.
DFOPS_EXPORT DfOpsStatus dfopsBarrierInsertJoined(
    DfOpsTask *task, const DfOpsSite *site, DfOpsBarrier *barrier,
    DfOpsTensor *keys, int64_t spellsKeys, int64_t count,
    const DfOpsValue *values);
/// Gives the indices, the keys and then each component. `flags` is a set of
/// `DfOpsTakeFlags`.
DFOPS_EXPORT DfOpsStatus dfopsBarrierTakeMany(
    DfOpsTask *task, const DfOpsSite *site, DfOpsBarrier *barrier,
    int64_t count, int64_t flags, int64_t deadline, DfOpsValue *results);
/// Takes exactly `count` keys. `values` has, for each component, memory for its
/// batch or null. All must be numbers of static shape.
DFOPS_EXPORT DfOpsStatus dfopsBarrierTakeInto(DfOpsTask *task,
                                              const DfOpsSite *site,
                                              DfOpsBarrier *barrier,
                                              int64_t count, int64_t deadline,
                                              const DfOpsValue *values);
DFOPS_EXPORT DfOpsStatus dfopsBarrierClose(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsBarrier *barrier,
                                           int64_t cancelPending);
DFOPS_EXPORT int64_t dfopsBarrierReadySize(DfOpsBarrier *barrier);
DFOPS_EXPORT int64_t dfopsBarrierIncompleteSize(DfOpsBarrier *barrier);

/// Tensors of static shape may be lent; others must be frozen.
DFOPS_EXPORT DfOpsStatus dfopsQueueEnqueue(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsQueue *queue, int64_t deadline,
                                           const DfOpsValue *values);
DFOPS_EXPORT DfOpsStatus dfopsQueueEnqueueMany(DfOpsTask *task,
                                               const DfOpsSite *site,
                                               DfOpsQueue *queue,
                                               int64_t deadline,
                                               const DfOpsValue *values);
DFOPS_EXPORT DfOpsStatus dfopsQueueDequeue(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsQueue *queue, int64_t deadline,
                                           DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsQueueDequeueMany(
    DfOpsTask *task, const DfOpsSite *site, DfOpsQueue *queue, int64_t count,
    int64_t allowSmallBatch, int64_t deadline, DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsQueueClose(DfOpsTask *task, const DfOpsSite *site,
                                         DfOpsQueue *queue,
                                         int64_t cancelPending,
                                         int64_t deadline);
DFOPS_EXPORT int64_t dfopsQueueSize(DfOpsQueue *queue);
DFOPS_EXPORT int32_t dfopsQueueIsClosed(DfOpsQueue *queue);

//===----------------------------------------------------------------------===//
// GPUs
//===----------------------------------------------------------------------===//

/// Brings the tensors among `values` to the GPU, and starts the kernel of that
/// number. Waits for it only if it can fail.
DFOPS_EXPORT DfOpsStatus dfopsLaunch(DfOpsTask *task, const DfOpsSite *site,
                                     int64_t gpu, int64_t kernel,
                                     int64_t numThreads,
                                     const DfOpsValue *values);
/// `values` are the sizes of a product: of its stack, rows, columns and depth.
/// Gives whether `dfopsGpuMultiply` can compute it.
DFOPS_EXPORT DfOpsStatus dfopsGpuCanMultiply(DfOpsTask *task,
                                             const DfOpsSite *site, int64_t gpu,
                                             const DfOpsValue *values,
                                             DfOpsValue *results);
/// `c += a * b`, on dense stacks of matrices of `f32` or `f64`, without
/// waiting.
DFOPS_EXPORT DfOpsStatus dfopsGpuMultiply(DfOpsTask *task,
                                          const DfOpsSite *site, int64_t gpu,
                                          DfOpsTensor *a, int64_t isATransposed,
                                          DfOpsTensor *b, int64_t isBTransposed,
                                          DfOpsTensor *c,
                                          const DfOpsValue *values);

// For the threads of an emulated kernel that cooperates.

DFOPS_EXPORT int32_t dfopsEmulateThread(void);
DFOPS_EXPORT int32_t dfopsEmulateSwap(int32_t value, int32_t laneMask);
DFOPS_EXPORT void dfopsEmulateBarrier(void);
/// A word for each warp of the block.
DFOPS_EXPORT void *dfopsEmulateShared(void);

/// A module with GPUs calls this before the host reads or writes elements. The
/// functions for variables, freezing and thawing do not need it.
DFOPS_EXPORT DfOpsStatus dfopsToHost(DfOpsTask *task, const DfOpsSite *site,
                                     DfOpsTensor *tensor, int64_t writes);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_ABI_H
