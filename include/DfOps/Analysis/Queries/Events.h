//===- Events.h - What a whole program may do -----------------------------===//
//
// One abstract run of each entry point, through calls and tasks, gives the four
// facts that checks and optimisations need of each op: which resource it acts
// on, which locks are held, what runs beside it, and which branches led to it.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_ANALYSIS_QUERIES_EVENTS_H
#define DFOPS_ANALYSIS_QUERIES_EVENTS_H

#include "DfOps/Analysis/Symbolic/Concurrency.h"
#include "DfOps/Analysis/Symbolic/Conditions.h"
#include "DfOps/Analysis/Symbolic/Locks.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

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
  /// Whether it waits with no timeout, if it waits at all.
  bool mayWaitForEver() const;
  /// Adds a note for each call that leads here, innermost first.
  void noteCalls(InFlightDiagnostic &diagnostic) const;

  Operation *op;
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
};

bool writesVariable(Operation *op);
bool takesLock(Operation *op);

class EventAnalysis {
public:
  using Events = SmallVector<const Event *, 0>;

  /// The module must pass the single-consumer check.
  explicit EventAnalysis(Operation *module);

  const ResourceTable &getResources() const { return resources; }
  const std::deque<Event> &getEvents() const { return events; }
  const std::deque<Task> &getTasks() const { return tasks; }
  /// The events that may act on it, other than through an unknown handle.
  ArrayRef<const Event *> getEvents(const Resource &resource) const {
    return byResource[resource.number];
  }
  /// Whether some op acts on an unknown handle that may be this resource.
  bool mayBeUsedUnseen(const Resource &resource) const;

  /// Drops the events that run alone, and groups the rest so that none runs at
  /// once with one of another group.
  SmallVector<Events> groupByPhase(ArrayRef<const Event *> selection) const;

  /// The match that is closest to `event` in the run, or null. In a very large
  /// program it looks only so far, which keeps a search from every event
  /// linear.
  const Event *findNear(const Event &event, ArrayRef<const Event *> sorted,
                        function_ref<bool(const Event &)> matches) const;

private:
  friend class Interpreter;

  ResourceTable resources;
  TermTable terms;
  TermSet::Factory sets;
  std::deque<Frame> frames;
  std::deque<Task> tasks;
  std::deque<LockSet> lockSets;
  std::deque<Event> events;
  llvm::BumpPtrAllocator arena;
  /// Classes of task terms: those that overlap in time are in one.
  llvm::IntEqClasses phases;
  bool hasMergedTasks = false;
  std::vector<Events> byResource;
  DenseSet<TypeID> unknownKinds;
};

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_QUERIES_EVENTS_H
