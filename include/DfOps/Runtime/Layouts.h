//===- Layouts.h - The types and constants of the ABI ------------*- C -*-===//

#ifndef DFOPS_RUNTIME_LAYOUTS_H
#define DFOPS_RUNTIME_LAYOUTS_H

#include <stdint.h>

#define DFOPS_ABI_VERSION 4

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
  DFOPS_COMBINE_DIV,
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
  DFOPS_TABLE,
  DFOPS_ACCUMULATOR,
  DFOPS_STAGING,
  /// Any kind of another dialect: see Monitor.h.
  DFOPS_MONITOR,
} DfOpsResourceKind;
#define DFOPS_NUM_RESOURCE_KINDS (DFOPS_MONITOR + 1)

/// How a slot of a task's captures or results is owned, one character each.
typedef enum DfOpsOwnership {
  DFOPS_OWNS_NOTHING = '-',
  DFOPS_OWNS_REFERENCE = 'r',
  DFOPS_OWNS_LOCK = 'l',
  DFOPS_OWNS_TASK = 't',
  DFOPS_OWNS_TEMPORARY = 'v',
  /// A linear value of another dialect, which is a `DfOpsObject`.
  DFOPS_OWNS_OBJECT = 'o',
} DfOpsOwnership;

/// What the compiler knows of a task's body and of all that it calls.
typedef enum DfOpsBodyTraits {
  /// Its frames take at most `DFOPS_SHALLOW_BYTES`, and it runs no foreign
  /// code.
  DFOPS_SHALLOW = 1,
  /// It runs no foreign code, and is never long without a poll or a wait.
  DFOPS_PROMPT = 2,
  /// It is both, and waits only for promises and for time. So no other task
  /// has an address in its frames, and those may leave the stack meanwhile.
  DFOPS_MOVABLE = 4,
} DfOpsBodyTraits;
#define DFOPS_SHALLOW_BYTES (48 << 10)

/// What observed code is about to do.
typedef enum DfOpsStepKind {
  DFOPS_STEP_READ,
  DFOPS_STEP_CHANGE,
  /// It takes or releases a lock, which alone gets a program nowhere.
  DFOPS_STEP_LOCK,
  /// It polls in a loop that counts its rounds, or in one that may spin.
  DFOPS_STEP_POLL,
  DFOPS_STEP_SPIN,
  /// It begins a body that loads or stores, which are no steps.
  DFOPS_STEP_MEMORY,
} DfOpsStepKind;

/// The op that a case of a `select` begins with, one character each.
typedef enum DfOpsCaseKind {
  DFOPS_CASE_DEQUEUE = 'd',
  DFOPS_CASE_ENQUEUE = 'e',
  DFOPS_CASE_AWAIT = 'a',
  DFOPS_CASE_TAKE = 't',
  DFOPS_CASE_LOCK = 'l',
  DFOPS_CASE_SHARE = 'r',
  DFOPS_CASE_SLEEP = 's',
} DfOpsCaseKind;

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
/// stands for memory that is not counted, such as a constant. A negative count
/// never changes: it marks a resource that lives as long as its session.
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
  /// Loops call `dfopsPoll` when this is not 0. It is `DFOPS_UNWINDING` once
  /// the task is cancelled.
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
  DfOpsObject object;
  uintptr_t state;
  const DfOpsSite *lockedAt;
} DfOpsMutex;

typedef struct DfOpsBarrier {
  DfOpsObject object;
} DfOpsBarrier;

typedef struct DfOpsQueue {
  DfOpsObject object;
  /// Whether a dequeue would have waited after the last change. Atomic.
  int32_t isBare;
} DfOpsQueue;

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
  /// Empty for what `dfopsResourceCreate` makes.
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
  /// Each kind has its own.
  int64_t numSettings;
  const int64_t *settings;
  /// Where a model's checkpoints have it, and which slice of that tensor it is,
  /// in TensorFlow's spelling. Empty for none.
  const char *checkpointKey, *checkpointSlice;
  /// What its dialect calls a `DFOPS_MONITOR`.
  const char *kindName;
  /// Its host. Jobs count from 1; 0 is the first host, and `DFOPS_OWN_HOST`
  /// gives each host one of its own.
  int64_t job, task;
} DfOpsResource;
#define DFOPS_OWN_HOST (-1)
/// The mutex under which calls of the host run as a whole.
#define DFOPS_CALLS_MUTEX "dfops.calls"
/// The key of a resource that may hold addresses, which no checkpoint has.
#define DFOPS_UNSAVED_KEY ".DFOPS/unsaved"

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

#define DFOPS_THREADS_PER_BLOCK 256
/// What a thread of an element-wise kernel loads at once.
#define DFOPS_BYTES_PER_THREAD 16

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
  /// Whether the threads of a block wait for each other.
  int64_t cooperates;
  /// Zero unless it is a `DfOpsStorageKernel`.
  int64_t storageKey;
  DfOpsBody emulated;
} DfOpsKernel;

/// All kernels of a module, as a cubin or as PTX.
typedef struct DfOpsImage {
  const char *bytes;
  int64_t size;
} DfOpsImage;

typedef struct DfOpsJob {
  const char *name;
  /// How many tasks it needs, or `DFOPS_UNKNOWN_SIZE`.
  int64_t size;
} DfOpsJob;

/// What passes between hosts, one character each.
typedef enum DfOpsCargo {
  DFOPS_CARGO_NUMBER = '-',
  DFOPS_CARGO_TENSOR = 't',
  DFOPS_CARGO_HANDLE = 'h',
} DfOpsCargo;

/// Code that may run on another host.
typedef struct DfOpsTrip {
  DfOpsBody body;
  /// Strings of `DfOpsCargo`.
  const char *arguments, *results;
  /// Whether it starts no task, and ends soon unless it waits.
  int64_t isBrief;
} DfOpsTrip;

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
  int64_t numJobs;
  const DfOpsJob *jobs;
  int64_t numTrips;
  const DfOpsTrip *trips;
  /// One more than the highest ordinal that it uses.
  int64_t numGpus;
  int64_t emulatesGpus;
  const char *kernelTexts;
  /// If it has jobs: the same for the hosts that run the same program.
  int64_t fingerprint;
} DfOpsModule;

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_LAYOUTS_H
