//===- EventCheck.h - What the checks on events share ---------------------===//

#ifndef DFOPS_LIB_TRANSFORMS_CHECKS_EVENTCHECK_H
#define DFOPS_LIB_TRANSFORMS_CHECKS_EVENTCHECK_H

#include "DfOps/Analysis/Queries/Events.h"
#include "DfOps/Transforms/Passes.h"

namespace mlir::dfops {

/// Whether the op is about to get its first diagnostic from this check. It may
/// have an event in each of many contexts.
class FirstReport {
public:
  bool operator()(const Event &event) { return ops.insert(event.op).second; }

private:
  DenseSet<Operation *> ops;
};

struct LockEdge;
InFlightDiagnostic reportCycle(ArrayRef<LockEdge> cycle);

/// Notes how an event is reached: its calls, and the start of its task.
inline void noteContext(InFlightDiagnostic &diagnostic, const Event &event) {
  event.noteCalls(diagnostic);
  if (const Task *task = event.moment.task; task->getParent())
    diagnostic.attachNote(task->op->getLoc()) << "in a task started here";
}

inline void noteTaken(InFlightDiagnostic &diagnostic, const HeldLock &lock) {
  diagnostic.attachNote(lock.takenAt)
      << lock.mutex->describe() << " is locked here";
}

} // namespace mlir::dfops

#endif // DFOPS_LIB_TRANSFORMS_CHECKS_EVENTCHECK_H
