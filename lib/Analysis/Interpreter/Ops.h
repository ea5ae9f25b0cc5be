//===- Ops.h - The ops of the abstract run --------------------------------===//

#ifndef DFOPS_LIB_ANALYSIS_INTERPRETER_OPS_H
#define DFOPS_LIB_ANALYSIS_INTERPRETER_OPS_H

#include "Memory.h"

namespace mlir::dfops {

class OpInterpreter : protected MemoryInterpreter {
protected:
  OpInterpreter(AbstractRun &result, Operation *module);

  /// Any op but a call.
  void visit(Operation *op) override;
  Task &createTask(Operation *op, bool isRepeated);

  /// Takes over the tasks from `firstId` on that outlive the code that ends so.
  void keepRunning(const Moment &end, unsigned firstId,
                   bool membersOnly = false);

  /// Stands for the tasks that the run no longer tells apart.
  const Task *anyTask = nullptr;
  SymbolTableCollection symbols;

private:
  void visitPure(Operation *op);
  void visitResourceOp(ResourceOpInterface op);
  void visitWrite(Event &event);
  void defineResults(Event &event);
  ArrayRef<const Term *> getRows(Value indices);
  void visitAcquire(ResourceOpInterface op, const Term *mutex);
  void visitPromiseUse(const Event &event);
  void pass(const Term *promise);
  void visitSpawn(SpawnOp op);
  void visitGroup(TaskGroupOp op);
  void visitParallel(ParallelOp op);
  void visitJoin(JoinOp op);
  void takeConsumedOperands(Operation *op);
  Event &record(Operation *op, const Term *subject,
                Access access = Access::None);
  Task &startTask(Operation *op, bool isRepeated);

  /// What had passed when each promise was fulfilled, and its values.
  DenseMap<const Term *, std::pair<TermSet, Values>> fulfilled;
  /// The promises that were added to each, and the detached task, if any, that
  /// has ended once it is fulfilled.
  DenseMap<const Term *, SmallVector<const Term *>> members;
  DenseMap<const Term *, const Term *> endedTasks;
  DenseMap<Operation *, const Term *> functionTerms;
  /// By the id of its term: a task that nothing joins by name, and its group.
  std::map<unsigned, std::pair<const Term *, const Term *>> unnamed;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_ANALYSIS_INTERPRETER_OPS_H
