//===- ABI.h - What generated code and the runtime agree on -----*- C -*-===//
//
// Every layout that generated code reads and every function that it calls. The
// compiler takes its offsets and signatures from this header.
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

#include <stdint.h>

#define DFOPS_ABI_VERSION 1
#define DFOPS_EXPORT __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/// The numbers are those of TensorFlow's error codes.
typedef enum DfOpsStatus {
  /// The task's scope was cancelled. No `catch` matches it, and it never
  /// reaches the host: the error that caused it does.
  DFOPS_UNWINDING = -1,
  DFOPS_OK = 0,
  DFOPS_CANCELLED = 1,
  DFOPS_UNKNOWN = 2,
  DFOPS_INVALID_ARGUMENT = 3,
  DFOPS_DEADLINE_EXCEEDED = 4,
  DFOPS_NOT_FOUND = 5,
  DFOPS_ALREADY_EXISTS = 6,
  DFOPS_PERMISSION_DENIED = 7,
  DFOPS_RESOURCE_EXHAUSTED = 8,
  DFOPS_FAILED_PRECONDITION = 9,
  DFOPS_ABORTED = 10,
  DFOPS_OUT_OF_RANGE = 11,
  DFOPS_UNIMPLEMENTED = 12,
  DFOPS_INTERNAL = 13,
  DFOPS_UNAVAILABLE = 14,
  DFOPS_DATA_LOSS = 15,
  DFOPS_UNAUTHENTICATED = 16,
} DfOpsStatus;

typedef enum DfOpsDType {
  DFOPS_BOOL,
  DFOPS_I8,
  DFOPS_I16,
  DFOPS_I32,
  DFOPS_I64,
  DFOPS_U8,
  DFOPS_U16,
  DFOPS_U32,
  DFOPS_U64,
  DFOPS_F16,
  DFOPS_BF16,
  DFOPS_F32,
  DFOPS_F64,
  DFOPS_STRING,
} DfOpsDType;

/// Bytes per element; 0 for strings.
static inline int64_t dfopsElementSize(int64_t dtype) {
  const int8_t sizes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 0};
  return sizes[dtype];
}

typedef enum DfOpsCombiner {
  DFOPS_COMBINE_UPDATE,
  DFOPS_COMBINE_ADD,
  DFOPS_COMBINE_SUB,
  DFOPS_COMBINE_MUL,
  DFOPS_COMBINE_MIN,
  DFOPS_COMBINE_MAX,
} DfOpsCombiner;

typedef enum DfOpsTakeFlags {
  DFOPS_ALLOW_SMALL_BATCH = 1,
  DFOPS_WAIT_FOR_INCOMPLETE = 2,
  /// These make a result null.
  DFOPS_SKIP_INDICES = 4,
  DFOPS_SKIP_KEYS = 8,
} DfOpsTakeFlags;

typedef enum DfOpsResourceKind {
  DFOPS_VARIABLE,
  DFOPS_MUTEX,
  DFOPS_BARRIER,
  DFOPS_QUEUE,
} DfOpsResourceKind;

/// How a slot of a task's captures or results is owned, one character each.
typedef enum DfOpsOwnership {
  DFOPS_OWNS_NOTHING = '-',
  DFOPS_OWNS_REFERENCE = 'r',
  DFOPS_OWNS_LOCK = 'l',
  DFOPS_OWNS_TASK = 't',
  DFOPS_OWNS_TEMPORARY = 'v',
} DfOpsOwnership;

/// An unknown dimension or rank, and an unbounded capacity.
#define DFOPS_UNKNOWN_SIZE (-1)
#define DFOPS_NO_DEADLINE INT64_MAX
/// In place of the ordinal of a GPU.
#define DFOPS_HOST (-1)
/// `dfopsShareWork` makes one slice below this cost, and never more than so
/// many.
#define DFOPS_LEAST_SHARED_WORK (1 << 17)
#define DFOPS_MAX_SLICES 64

//===----------------------------------------------------------------------===//
// Layouts
//===----------------------------------------------------------------------===//

/// A source location: really the first character of a C string.
typedef struct DfOpsSite DfOpsSite;

/// The header of everything that is reference-counted. A null or odd pointer
/// stands for memory that is not counted, such as a constant.
typedef struct DfOpsObject {
  int64_t references;
  void (*destroy)(struct DfOpsObject *);
} DfOpsObject;

/// A dense row-major tensor. It has no element type, which the compiler knows.
/// The data of n strings is n + 1 `int64_t` offsets and then the bytes.
///
/// A *lent* tensor is a header on the caller's stack, valid during the call.
typedef struct DfOpsTensor {
  DfOpsObject object;
  /// What keeps `data` alive: the tensor itself, unless it is lent.
  DfOpsObject *storage;
  void *data;
  const int64_t *dims;
  int64_t rank;
  int64_t elementSize;
} DfOpsTensor;

/// A number, in the low bytes of `bits`, or anything else by pointer.
typedef union DfOpsValue {
  int64_t bits;
  DfOpsTensor *tensor;
  void *pointer;
} DfOpsValue;

typedef struct DfOpsTask {
  /// `DFOPS_UNWINDING` once the task is cancelled, else 0. Loops poll it.
  int32_t cancelled;
  /// The handles of `DfOpsModule::resources`, in order.
  void *const *resources;
  /// A frame below this address must not make calls.
  uintptr_t stackLimit;
} DfOpsTask;

/// Generated code uses `bits` atomically while `initialized` is set, if the
/// variable's type is a scalar.
typedef struct DfOpsVariable {
  DfOpsObject object;
  int64_t bits;
  int32_t initialized;
} DfOpsVariable;

/// Locking swaps `state` from 0 to the task's address, and unlocking swaps it
/// back. In any other state, call the runtime.
typedef struct DfOpsMutex {
  uintptr_t state;
  const DfOpsSite *lockedAt;
} DfOpsMutex;

typedef struct DfOpsBarrier DfOpsBarrier;
typedef struct DfOpsQueue DfOpsQueue;

typedef DfOpsStatus (*DfOpsBody)(DfOpsTask *task, const DfOpsValue *values,
                                 DfOpsValue *results);

//===----------------------------------------------------------------------===//
// A compiled module. Every field is eight bytes wide.
//===----------------------------------------------------------------------===//

typedef struct DfOpsType {
  int64_t dtype;
  int64_t rank;
  const int64_t *dims;
} DfOpsType;

typedef struct DfOpsResource {
  int64_t kind;
  const char *container;
  const char *name;
  /// Whether this is a family whose members have a run-time index.
  int64_t indexed;
  /// A variable's value, a queue's components, or a barrier's key and then its
  /// components.
  int64_t numTypes;
  const DfOpsType *types;
  int64_t capacity;
  /// The position in the module of the mutex that guards a variable, or -1.
  int64_t guard;
  int64_t gpu;
} DfOpsResource;

typedef struct DfOpsFunction {
  const char *name;
  DfOpsBody body;
  int64_t numArguments;
  const DfOpsType *argumentTypes;
  int64_t numResults;
  const DfOpsType *resultTypes;
} DfOpsFunction;

/// What the host passes for a parameter of a kernel, one character each. The
/// kernel gets a pointer to its GPU's memory for all but a number.
typedef enum DfOpsPassing {
  DFOPS_PASS_NUMBER = '-',
  DFOPS_PASS_POINTER = 'p',
  /// A tensor. The next parameter is `DFOPS_PASS_EXTENT`, the number of
  /// elements that the kernel may reach; it gets the address for both.
  DFOPS_PASS_READ = 'r',
  DFOPS_PASS_WRITE = 'w',
  DFOPS_PASS_EXTENT = 'e',
  /// A scalar one, of which the kernel gets a `DfOpsVariable`.
  DFOPS_PASS_VARIABLE = 'v',
  /// The kernel gets an `int32_t` that counts locks and unlocks.
  DFOPS_PASS_MUTEX = 'm',
} DfOpsPassing;

/// The kernels that the runtime launches for variables, with their parameters.
typedef enum DfOpsStorageKernel {
  /// target, operand
  DFOPS_KERNEL_UPDATE = 1,
  /// indices, index size, number of rows
  DFOPS_KERNEL_CHECK,
  /// rows, table, indices, index size, row size
  DFOPS_KERNEL_GATHER,
  /// winners, indices, index size, whether to reset
  DFOPS_KERNEL_CLAIM,
  /// table, updates, indices, winners, index size, row size, stride of updates
  DFOPS_KERNEL_SCATTER,
} DfOpsStorageKernel;

static inline int64_t dfopsStorageKey(int64_t kernel, int64_t combiner,
                                      int64_t dtype) {
  return kernel << 16 | combiner << 8 | dtype;
}

/// The error of the first thread of a kernel that failed.
typedef struct DfOpsFault {
  int64_t code;
  /// Offsets into `DfOpsModule::kernelTexts`. No message stands for a deadlock.
  int64_t site, message;
  /// If set, the message is about this variable, and perhaps its limit.
  void *variable;
  int64_t limit;
} DfOpsFault;

/// What an emulated kernel gets in place of a task.
typedef struct DfOpsThreadIds {
  int32_t thread, block, blockSize;
} DfOpsThreadIds;

/// Its parameters are the number of threads, a `DfOpsFault` and then these.
typedef struct DfOpsKernel {
  const char *name;
  /// A string of `DfOpsPassing`.
  const char *parameters;
  int64_t canFail;
  /// Zero unless it is a `DfOpsStorageKernel`.
  int64_t storageKey;
  DfOpsBody emulated;
} DfOpsKernel;

/// All kernels of a module, as a cubin or as PTX.
typedef struct DfOpsImage {
  const char *bytes;
  int64_t size;
} DfOpsImage;

/// Exported by compiled code as `dfops_module`.
typedef struct DfOpsModule {
  int64_t abiVersion;
  int64_t numResources;
  const DfOpsResource *resources;
  int64_t numFunctions;
  const DfOpsFunction *functions;
  int64_t numKernels;
  const DfOpsKernel *kernels;
  /// In order of preference.
  int64_t numImages;
  const DfOpsImage *images;
  /// One more than the highest ordinal that it uses.
  int64_t numGpus;
  int64_t emulatesGpus;
  const char *kernelTexts;
} DfOpsModule;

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

/// Code that is compiled to be observed calls this before the op `name`, and
/// with no name where it polls.
DFOPS_EXPORT DfOpsStatus dfopsStep(DfOpsTask *task, const DfOpsSite *site,
                                   const char *name);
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

/// `captures` and `yields` are strings of `DfOpsOwnership`. Consumes the locks,
/// tasks and temporaries among the captures, even if it fails.
DFOPS_EXPORT DfOpsStatus dfopsSpawn(DfOpsTask *task, const DfOpsSite *site,
                                    DfOpsBody body, const char *captures,
                                    const char *yields,
                                    const DfOpsValue *values,
                                    DfOpsValue *results);
/// Consumes `child`, even if it fails.
DFOPS_EXPORT DfOpsStatus dfopsJoin(DfOpsTask *task, const DfOpsSite *site,
                                   DfOpsTask *child, int64_t deadline,
                                   DfOpsValue *results);
/// Cancels `child`, waits for it and consumes it with all that it yields.
DFOPS_EXPORT void dfopsTaskDrop(DfOpsTask *task, DfOpsTask *child);
/// Runs `body` on each index below `count`, followed by the captures.
DFOPS_EXPORT DfOpsStatus dfopsParallel(DfOpsTask *task, const DfOpsSite *site,
                                       DfOpsBody body, int64_t count,
                                       int64_t numCaptures,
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
// Resources
//===----------------------------------------------------------------------===//

DFOPS_EXPORT DfOpsStatus dfopsFamilyMember(DfOpsTask *task,
                                           const DfOpsSite *site, void *family,
                                           int64_t index, DfOpsValue *results);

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
DFOPS_EXPORT int32_t dfopsVariableIsInitialized(DfOpsVariable *variable);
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
/// `dfopsToHost`.
DFOPS_EXPORT DfOpsStatus dfopsVariableBeginUpdate(
    DfOpsTask *task, const DfOpsSite *site, DfOpsVariable *variable,
    int64_t rank, const DfOpsValue *values, DfOpsValue *results);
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
/// Gives the indices, the keys and then each component. `flags` is a set of
/// `DfOpsTakeFlags`.
DFOPS_EXPORT DfOpsStatus dfopsBarrierTakeMany(
    DfOpsTask *task, const DfOpsSite *site, DfOpsBarrier *barrier,
    int64_t count, int64_t flags, int64_t deadline, DfOpsValue *results);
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
/// A module with GPUs calls this before the host reads or writes elements. The
/// functions for variables, freezing and thawing do not need it.
DFOPS_EXPORT DfOpsStatus dfopsToHost(DfOpsTask *task, const DfOpsSite *site,
                                     DfOpsTensor *tensor, int64_t writes);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_ABI_H
