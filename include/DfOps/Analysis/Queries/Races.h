//===- Races.h - Whether two ops may meet ---------------------------------===//

#ifndef DFOPS_ANALYSIS_QUERIES_RACES_H
#define DFOPS_ANALYSIS_QUERIES_RACES_H

#include "DfOps/Analysis/Queries/Events.h"
#include "DfOps/Analysis/Queries/HandOffs.h"

#include "mlir/Pass/AnalysisManager.h"

namespace mlir::dfops {

/// All that can keep two events apart, from the cheapest to ask to the dearest.
class RaceAnalysis {
public:
  RaceAnalysis(Operation *module, AnalysisManager &analyses);

  bool
  isInvalidated(const AnalysisManager::PreservedAnalyses &preserved) const {
    return !preserved.isPreserved<EventAnalysis>();
  }

  const HandOffs &getHandOffs() const { return handOffs; }

  /// Whether they may run at once, on the same resource and rows.
  bool mayMeet(const Event &lhs, const Event &rhs) const;
  /// Whether a lock, an election or a token keeps `other` out from `first` to
  /// `last`, between which that task holds `held`.
  bool excludes(const Event &first, const Event &last, const LockSet &held,
                const Event &other) const;
  /// Whether hand-offs put `other` before `first` or after `last`.
  bool areOrdered(const Event &first, const Event &last,
                  const Event &other) const;
  /// Whether they put one before the other, at least within a round of a loop.
  bool precedes(const Event &earlier, const Event &later) const;
  /// Whether none of the above keeps them apart.
  bool mayRace(const Event &event, const LockSet &held,
               const Event &other) const {
    return !shareLock(held, *other.held) && mayMeet(event, other) &&
           !excludes(event, event, held, other) &&
           !areOrdered(event, event, other);
  }

private:
  bool mayBeSame(const Term *lhs, const Term *rhs, const Task *repeated) const;
  bool mayOverlap(const Event &lhs, const Event &rhs,
                  const Task *repeated) const;

  HandOffs handOffs;
  mutable DenseMap<std::tuple<const Term *, const Term *, const Task *>, bool>
      solved;
};

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_QUERIES_RACES_H
