//===- State.h - Values, locks and tasks of the abstract run --------------===//
//
// The interpreter has five layers, each a class derived from the one before:
// state, flow, memory, ops and calls.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_ANALYSIS_INTERPRETER_STATE_H
#define DFOPS_LIB_ANALYSIS_INTERPRETER_STATE_H

#include "DfOps/Analysis/Interpreter/Run.h"

#include "llvm/ADT/FoldingSet.h"

#include <map>

namespace mlir::dfops {

class InterpreterState {
protected:
  explicit InterpreterState(AbstractRun &result) : result(result) {}

  /// A read of a variable that some value was computed from.
  struct Reading {
    const Event *event;
    /// Of these locks, those taken before `time` have been held ever since.
    const LockSet *held;
    uint64_t time;
  };
  using Readings = SmallVector<Reading, 1>;

  /// What is known of a value.
  struct Known {
    const Term *term = nullptr;
    Readings readings = {};
    /// For a lock.
    uint64_t takenAtTime = 0;
    LocationAttr takenAt = {};
    bool isShared = false;
  };
  using Values = SmallVector<Known, 2>;

  struct Branch : Condition {
    ArrayRef<Reading> readings;
  };

  struct OwnedLock : HeldLock {
    /// Null for a critical section, and for a lock of a caller.
    Value owner;
    uint64_t since;
  };

  struct State {
    SmallVector<OwnedLock, 4> locks;
    bool locksArePartial = false;
    /// Caches `locks`. Null after a change.
    const LockSet *lockSet = nullptr;
    Moment moment;
    /// Always a `Branch`.
    const Condition *conditions = nullptr;
    bool isReachable = true;
  };

  /// One way into a block or out of an op.
  struct Edge {
    State state;
    Values values;
  };
  using Edges = SmallVector<Edge, 0>;

  struct TaskState {
    Values results;
    /// The tasks that moved into it.
    SmallVector<const Term *> adopted;
    /// Its parent's locks when it started.
    Reading start = {};
  };

  Known &lookup(Value value);
  const Term *getTerm(Value value);
  const Term *createUnknown();
  void define(Value value, Known known);
  void defineUnknown(ValueRange targets, const Readings &readings = {});
  /// Moves the locks among the values out of the state.
  Values take(ValueRange operands);
  void addLock(OwnedLock lock);
  void removeLock(Value lock);
  const LockSet *getLockSet();
  const LockSet *internLocks(LockSet locks);
  void mergeState(State &into, const State &other);
  /// Where paths meet. The values are null if none of them is reachable.
  Edge merge(Edges edges, TypeRange types);

  Moment getMoment() const;

  // Readings.cpp: what values and branches owe to looks at resources.
  const LockSet *getHeldSince(const Reading &reading);
  static void addReadings(Readings &into, ArrayRef<Reading> readings);
  void assume(const Term *test, bool outcome, ArrayRef<Reading> readings,
              Condition::Role role = Condition::Role::Branch);
  void forEachTestedReading(
      function_ref<void(const Branch &, const Reading &)> visit) const;
  /// Finds the read that gave the written values, or decided on the write.
  void findBasis(Event &write, ValueRange written);
  void findValidation(Event &write);
  void pairWithLastRead(Event &write, Value written);
  void findCheck(Event &event);

  // Signals.cpp: hand-offs between tasks.
  void addSignal(const Event &event, Count count,
                 const Condition *branch = nullptr);
  void addSignalOf(const Event &event);
  void addSignalsOf(const Branch &branch);
  /// Takes the task to be past its signals from this position on.
  void passSignals(size_t first);

  const Term *createInstance(Operation *op);
  void addRunning(const Term *tasks);
  void removeRunning(const Term *tasks);

  AbstractRun &result;
  TermTable &terms = result.terms;
  const Frame *frame = nullptr;
  DenseMap<Value, Known> *values = nullptr;
  State state;
  uint64_t clock = 1;
  int64_t budget = 0;
  DenseMap<const Task *, TaskState> taskStates;
  /// Of each task and variable, unless the task has written it since.
  DenseMap<std::pair<const Task *, const Term *>, Reading> lastReads;
  /// What the value in each temporary, or place in memory, was computed from.
  DenseMap<const Term *, Readings> stored;
  /// Whether this is the second visit to the body of a loop.
  bool isRevisit = false;

private:
  std::map<llvm::FoldingSetNodeID, const LockSet *> lockSets;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_ANALYSIS_INTERPRETER_STATE_H
