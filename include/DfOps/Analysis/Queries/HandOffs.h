//===- HandOffs.h - Order through queues, barriers and flags --------------===//
//
// What a task does before it gives a signal comes before what another does once
// it has taken that. Where the numbers of gives and takes are known they must
// fit; where they are not, the program is trusted to have counted right.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_ANALYSIS_QUERIES_HANDOFFS_H
#define DFOPS_ANALYSIS_QUERIES_HANDOFFS_H

#include "DfOps/Analysis/Interpreter/Run.h"

namespace mlir::dfops {

class HandOffs {
public:
  /// How one moment comes before another, from weakest to strongest. The two in
  /// the middle pair each round of one loop with a round of another.
  enum class Order : uint8_t { None, NextRound, SameRound, Always };

  explicit HandOffs(const AbstractRun &run);

  /// A branch on `contested` orders nothing, unless the task waited for it.
  Order getOrder(const Moment &from, const Moment &to,
                 const Term *contested) const;
  /// Whether one task holds a token from `first` to `last`, of which there is
  /// only one and which the task at `other` holds.
  bool shareToken(const Moment &first, const Moment &last,
                  const Moment &other) const;
  /// All that may be on the same channel, among others.
  ArrayRef<const Signal *> getPeers(const Signal &signal) const;

private:
  bool mayPair(const Signal &sent, const Signal &received) const;
  bool isEnough(const Signal &sent, bool sentRepeats, const Signal &received,
                bool receivedRepeats) const;
  unsigned countReceipts(const Signal &sent, const Moment &at) const;
  const Signal *findPrevious(const Signal &like, const Moment &at) const;
  bool takesOnlyToken(const Signal &signal, const Moment &at) const;

  DenseMap<const void *, SmallVector<const Signal *, 0>> channels;
  /// Once it is spent, any two moments with signals count as ordered.
  mutable int64_t budget;
};

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_QUERIES_HANDOFFS_H
