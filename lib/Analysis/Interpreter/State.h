//===- State.h - The abstract run that finds the events -------------------===//
//
// Locks and tasks are linear, so a round of a loop ends with what it began
// with, and one visit to its body is enough: there is no fixed point to find.
// A function is visited once for each distinct context. Past a budget that is
// linear in the size of the program, and in recursion, contexts are merged.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_ANALYSIS_INTERPRETER_STATE_H
#define DFOPS_LIB_ANALYSIS_INTERPRETER_STATE_H

#include "DfOps/Analysis/Queries/Events.h"
#include "DfOps/Analysis/Facts/Origins.h"
#include "DfOps/Analysis/Facts/Ownership.h"

#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/FoldingSet.h"

#include <map>

namespace mlir::dfops {

/// The id of a task in the same phase as a moment that is not alone.
inline unsigned getPhaseMember(const Moment &moment) {
  return moment.task->getParent() || moment.running.isEmpty()
             ? moment.task->term->id
             : moment.running.getRootWithoutRetain()->getValue();
}

class Interpreter {
public:
  Interpreter(EventAnalysis &result, Operation *module);
  void run();

private:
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

  /// A function's state at entry. A null term is unknown.
  struct Context : Edge {
    void profile(llvm::FoldingSetNodeID &id) const;
  };

  struct Summary {
    unsigned firstTermId = 0;
    SmallVector<const Term *> arguments;
    /// Empty until the visit has ended.
    std::optional<Edge> exit;
  };

  struct FunctionState {
    std::map<llvm::FoldingSetNodeID, Summary> summaries;
    std::optional<Context> merged;
    unsigned numMerges = 0, numActive = 0;
  };

  struct TaskState {
    Values results;
    /// The tasks that moved into it.
    SmallVector<const Term *> adopted;
  };

  // Values and locks: InterpreterState.cpp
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
  const LockSet *getHeldSince(const Reading &reading);
  static void addReadings(Readings &into, ArrayRef<Reading> readings);
  void assume(const Term *test, bool outcome, ArrayRef<Reading> readings);
  void mergeState(State &into, const State &other);
  /// Where paths meet. The values are null if none of them is reachable.
  Edge merge(Edges edges, TypeRange types);

  // Control flow: InterpreterFlow.cpp
  Edges visitRegion(Region &region, Edge entry,
                    function_ref<void(Operation *, Edges &)> leave = nullptr);
  void enter(ValueRange targets, Edge edge, bool isLoopHead = false);
  void visitBlock(Block &block);
  void visitRegionBranch(RegionBranchOpInterface op);
  void visitTry(TryOp op);
  void visitOtherRegions(Operation *op);
  Values visitBody(Region &body);
  const Term *getCarriedTerm(Value carried, const Term *initial);

  // Ops: Interpreter.cpp
  void visit(Operation *op);
  void visitPure(Operation *op);
  void visitAccess(Operation *op);
  void visitLock(Operation *op);
  void visitSpawn(SpawnOp op);
  void visitParallel(ParallelOp op);
  void visitJoin(JoinOp op);
  void visitPromiseUse(Operation *op);
  void findBasis(Event &write);
  Event &record(Operation *op, const Term *subject);
  Task &createTask(Operation *op, bool isRepeated);
  Task &startTask(Operation *op, bool isRepeated);
  void addRunning(const Term *tasks);
  void removeRunning(const Term *tasks);
  const Term *createInstance(Operation *op);

  // Calls: InterpreterCalls.cpp
  void visitEntryPoint(FunctionOpInterface function);
  void visitCall(CallOpInterface call);
  Context getContext(CallOpInterface call, Values arguments);
  void mergeContext(FunctionOpInterface callee, Context &context);
  void mergeArgument(Known &into, const Known &other, Type type);
  void visitFunction(const Frame &callee, Context context, Summary &summary);
  void restart(Readings &readings, uint64_t time);

  EventAnalysis &result;
  TermTable &terms = result.terms;
  Operation *module;
  Ownership ownership;
  OriginAnalysis origins;
  SymbolTableCollection symbols;

  const Frame *frame = nullptr;
  DenseMap<Value, Known> *values = nullptr;
  State state;
  bool isTried = false;
  uint64_t clock = 1;
  int64_t budget = 0;
  unsigned callDepth = 0;
  bool hasFamilies = false;

  std::map<Operation *, FunctionState> functions;
  std::map<llvm::FoldingSetNodeID, const LockSet *> lockSets;
  DenseMap<const Task *, TaskState> taskStates;
  /// What had passed when each promise was fulfilled, and its values.
  DenseMap<const Term *, std::pair<TermSet, Values>> fulfilled;
  /// Visits too deep in calls for the stack, to make later.
  std::vector<std::tuple<const Frame *, Context, Summary *>> postponed;
  const Task *anyTask = nullptr;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_ANALYSIS_INTERPRETER_STATE_H
