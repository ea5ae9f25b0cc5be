//===- Run.h - The abstract run of a whole program ------------------------===//
//
// One abstract run of each entry point, through calls and tasks, gives the four
// facts that checks and optimisations need of each op: which resource it acts
// on, which locks are held, what runs beside it, and which branches led to it.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_ANALYSIS_INTERPRETER_RUN_H
#define DFOPS_ANALYSIS_INTERPRETER_RUN_H

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Analysis/Symbolic/Concurrency.h"
#include "DfOps/Analysis/Symbolic/Conditions.h"
#include "DfOps/Analysis/Symbolic/Locks.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/IntEqClasses.h"

namespace mlir::dfops {

/// A function in one calling context, with the first call that had it.
struct Frame {
  FunctionOpInterface function;
  Operation *call = nullptr;
  const Frame *caller = nullptr;
  FunctionOpInterface entryPoint = function;
  /// Whether that call is under a branch, or in the body of a `try`.
  bool isConditional = false, isTried = false;
};

/// An op that acts on a resource or waits, in one calling context.
struct Event {
  bool does(Access ways) const { return llvm::any(access & ways); }
  /// Whether it only asks if its variable has a value.
  bool asksForValue() const {
    return does(Access::Reads) && !does(Access::NeedsValue);
  }
  /// Whether its subject is the tasks that it waits for.
  bool joins() const { return !isa<ResourceOpInterface>(op); }
  bool sharesLock() const {
    return !joins() && cast<ResourceOpInterface>(op).sharesLock();
  }
  /// Whether it waits with no timeout and no other case, if it waits at all.
  bool mayWaitForEver() const;
  /// Adds a note for each call that leads here, innermost first.
  void noteCalls(InFlightDiagnostic &diagnostic) const;

  Operation *op;
  Access access;
  const Frame *frame;
  /// The resource, temporary, task or promise that it acts on.
  const Term *subject;
  /// Before the op.
  const LockSet *held;
  Moment moment;
  const Condition *conditions;
  bool isTried;
  /// Its position in the abstract run.
  unsigned number;

  /// For a variable: the mutex that it needs, or null.
  const Term *guard = nullptr;
  /// For a write: a read of the same variable that gave its value or decided
  /// that it runs, and the locks held all the way from there.
  const Event *basis = nullptr;
  const LockSet *heldSinceBasis = nullptr;
  bool basisIsCondition = false;
  /// Whether it stores a constant, and its basis is just the last read.
  bool isReset = false;

  /// For a look: whether a branch tests it, and whether the task writes the
  /// variable before it lets go of the lock.
  mutable bool isTested = false, isClaimed = false;
  /// The integer that it gives or stores, or null.
  const Term *value = nullptr;
  /// The rows or keys that it acts on. Empty for all, or for unknown ones.
  ArrayRef<const Term *> rows = {};
  /// Of the branches that led here: the freshest that tests a look, that look,
  /// and the locks held all the way from there.
  const Condition *check = nullptr;
  const Event *checked = nullptr;
  const LockSet *heldSinceCheck = nullptr;
};

/// One side of a hand-off through a queue, a barrier or a promise. A write of
/// an integer variable gives one too, and a branch on its value takes it.
struct Signal {
  /// How often it is given or taken in one round of `outer`, or in all.
  Count getTotal(const Loop *outer = nullptr) const;
  /// The same in one instance of its task.
  Count getOwnTotal(const Loop *outer = nullptr) const;
  bool isBehind(const Moment &later) const {
    return later.passed.contains(mark);
  }
  /// Whether its task goes round a loop that has both it and `other`.
  bool repeatsWith(const Moment &other) const;
  const Term *getChannel() const { return event->subject; }
  Type getType() const { return event->op->getOperand(0).getType(); }

  /// The op, or the look that the branch tests.
  const Event *event;
  const Condition *branch;
  bool takes;
  /// In one execution. Zero in a second visit, as the first has counted it.
  Count count;
  Moment moment;
  /// The `id` that it adds to what its task has passed.
  unsigned mark;
  /// Whether a `try` takes the closing of its channel for the end of the input.
  mutable bool expectsClose = false;
};

Count add(Count lhs, Count rhs);

/// The events of a run, and all that they point to.
struct AbstractRun {
  explicit AbstractRun(Operation *module)
      : resources(module), hostIndices(findHostIndices(module)) {}

  ResourceTable resources;
  DenseMap<Operation *, Value> hostIndices;
  TermTable terms;
  TermSet::Factory sets, largeSets{/*canonicalize=*/false};
  std::deque<Frame> frames;
  std::deque<Task> tasks;
  std::deque<LockSet> lockSets;
  std::deque<Event> events;
  /// The reads and writes of memory while other tasks run.
  std::deque<Event> memoryEvents;
  std::deque<Signal> signals;
  /// The looks that decide, together, whether a loop goes on.
  std::vector<SmallVector<const Event *, 1>> polls;
  llvm::BumpPtrAllocator arena;
  /// Classes of task terms: those that overlap in time are in one.
  llvm::IntEqClasses phases;
  bool hasMergedTasks = false;
  /// Whether the signals count every op on a queue, a barrier or a promise.
  bool hasAllSignals = true;
  /// Whether any number of calls of the entry points run at once.
  bool callsOverlap = false;
};

/// The id of a task in the same phase as a moment that is not alone.
unsigned getPhaseMember(const Moment &moment);

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_INTERPRETER_RUN_H
