//===- Locks.h - Which locks are held -------------------------------------===//

#ifndef DFOPS_ANALYSIS_SYMBOLIC_LOCKS_H
#define DFOPS_ANALYSIS_SYMBOLIC_LOCKS_H

#include "DfOps/Analysis/Symbolic/Terms.h"

namespace mlir::dfops {

enum class Certainty : uint8_t { No, Maybe, Yes };

struct HeldLock {
  /// Tells apart all but where they were taken.
  unsigned getKey() const {
    return 8 * mutex->id + 4 * isCarried + 2 * isShared + isCertain;
  }

  const Term *mutex;
  Location takenAt;
  /// False if only some of the paths that lead here hold it.
  bool isCertain = true;
  /// Whether other readers may hold it too.
  bool isShared = false;
  /// Whether it comes from the last round of a loop.
  bool isCarried = false;
};

/// The locks that one task holds at one point, oldest first.
struct LockSet {
  /// The entry that certainly holds this very mutex, or null.
  const HeldLock *find(const Term *mutex) const;
  /// An entry that may hold it, or null.
  const HeldLock *findAlias(const Term *mutex) const;
  Certainty holds(const Term *mutex) const;

  SmallVector<HeldLock, 2> locks;
  /// Whether the task may hold others, of which the analysis lost track.
  bool isPartial = false;
};

/// Whether tasks that hold these locks certainly exclude each other.
bool shareLock(const LockSet &lhs, const LockSet &rhs);

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_SYMBOLIC_LOCKS_H
