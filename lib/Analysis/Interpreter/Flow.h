//===- Flow.h - Branches and loops of the abstract run --------------------===//
//
// Locks and tasks are linear, so a round of a loop ends with what it began
// with, and one visit to its body is enough: there is no fixed point to find.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_ANALYSIS_INTERPRETER_FLOW_H
#define DFOPS_LIB_ANALYSIS_INTERPRETER_FLOW_H

#include "State.h"

#include "DfOps/Analysis/Facts/Origins.h"
#include "DfOps/Analysis/Facts/Ownership.h"

namespace mlir::dfops {

class FlowInterpreter : protected InterpreterState {
protected:
  FlowInterpreter(AbstractRun &result, Operation *module);
  virtual ~FlowInterpreter() = default;

  /// Gets each op that is reached, other than terminators.
  virtual void visit(Operation *op) = 0;

  Edges visitRegion(Region &region, Edge entry,
                    function_ref<void(Operation *, Edges &)> leave = nullptr);
  void enter(ValueRange targets, Edge edge, bool isLoopHead = false);
  void visitRegionBranch(RegionBranchOpInterface op);
  void visitTry(TryOp op);
  void visitOtherRegions(Operation *op);
  Values visitBody(Region &body);
  const Term *getCarriedTerm(Value carried, const Term *initial);

  /// Goes on where the value has this outcome.
  void branchOn(Value test, bool outcome,
                Condition::Role role = Condition::Role::Branch);
  void branchOn(const Known &test, bool outcome, Condition::Role role);

  /// Whether its task is detached, or a member of a group.
  static bool isLeftRunning(SpawnOp spawn);

  bool isTried = false;

private:
  void visitBlock(Block &block);
  const Loop *createLoop(Operation *op);
  void defineInduction(Operation *op);
  /// Whether a value on the way to the next round comes from a look in this
  /// one.
  bool carriesLook(ArrayRef<Edge> edges, size_t firstEvent) const;

  Ownership ownership;
  OriginAnalysis origins;
  /// The ops around such a spawn, and around calls that lead to one.
  DenseSet<Operation *> detaching;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_ANALYSIS_INTERPRETER_FLOW_H
