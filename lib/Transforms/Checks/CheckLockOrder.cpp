//===- CheckLockOrder.cpp - Cycles in the order of locks ------------------===//

#include "EventCheck.h"

#include "DfOps/Analysis/Queries/LockOrder.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKLOCKORDERPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

InFlightDiagnostic dfops::reportCycle(ArrayRef<LockEdge> cycle) {
  const LockEdge &first = cycle.front();
  InFlightDiagnostic warning = emitWarning(first.event->op->getLoc())
                               << "tasks may deadlock in a lock-order cycle: "
                               << first.getFrom()->describe();
  for (const LockEdge &edge : cycle)
    warning << " -> " << edge.getTo()->describe();
  for (const LockEdge &edge : cycle) {
    warning.attachNote(edge.event->op->getLoc())
        << (&edge == &first ? "one" : "another") << " task waits here for "
        << edge.getTo()->describe()
        << (edge.waiter ? "" : " while it holds " + edge.getFrom()->describe());
    if (edge.waiter)
      warning.attachNote(edge.waiter->op->getLoc())
          << "this waits for that task while it holds "
          << edge.getFrom()->describe();
    noteTaken(warning, *edge.held);
    noteContext(warning, *edge.event);
  }
  bool isOneFamily =
      first.getFrom()->getIndex() &&
      first.getFrom()->getResource() == first.getTo()->getResource();
  warning.attachNote(first.event->op->getLoc())
      << (isOneFamily ? "lock the lower index first, as 'arith.minui' and "
                        "'arith.maxui' give them"
                      : "take the mutexes in one order everywhere");
  return warning;
}

namespace {

struct CheckLockOrderPass
    : dfops::impl::CheckLockOrderPassBase<CheckLockOrderPass> {
  void runOnOperation() override {
    auto &found = getAnalysis<LockCycles>();
    for (ArrayRef<LockEdge> cycle : found.cycles)
      reportCycle(cycle);
    if (found.abandonedAt)
      emitWarning(found.abandonedAt->op->getLoc(),
                  "the order of locks is too tangled to search in full, so a "
                  "cycle may be missed");
    markAllAnalysesPreserved();
  }
};

} // namespace
