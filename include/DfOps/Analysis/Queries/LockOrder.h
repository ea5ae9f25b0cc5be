//===- LockOrder.h - Which mutex is taken under which ---------------------===//

#ifndef DFOPS_ANALYSIS_QUERIES_LOCKORDER_H
#define DFOPS_ANALYSIS_QUERIES_LOCKORDER_H

#include "DfOps/Analysis/Queries/Events.h"

#include "mlir/Pass/AnalysisManager.h"

namespace mlir::dfops {

/// A wait with no timeout for one mutex, while another is held.
struct LockEdge {
  /// How the indices compare, within one family.
  enum class Direction : uint8_t { Unknown, Ascending, Descending };

  const Term *getFrom() const { return held->mutex; }
  const Term *getTo() const { return event->subject; }
  Direction getDirection() const;

  const LockSet &getAllHeld() const { return *(waiter ? waiter : event)->held; }

  const Event *event;
  const HeldLock *held;
  /// If it is another task that holds it: where that waits for this one.
  const Event *waiter = nullptr;
};

void forEachLockEdge(const Event &event, function_ref<void(LockEdge)> visit);

/// Cycles of edges that may all wait at once. No op starts more than one.
struct LockCycles {
  LockCycles(Operation *, AnalysisManager &analyses)
      : LockCycles(analyses.getAnalysis<EventAnalysis>()) {}
  explicit LockCycles(const EventAnalysis &analysis);

  /// Each edge wants the mutex that the next one holds.
  std::vector<SmallVector<LockEdge, 2>> cycles;
  /// Where the search ran out of its budget, or null.
  const Event *abandonedAt = nullptr;
};

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_QUERIES_LOCKORDER_H
