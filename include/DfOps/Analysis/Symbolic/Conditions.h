//===- Conditions.h - What the branches taken imply -----------------------===//

#ifndef DFOPS_ANALYSIS_SYMBOLIC_CONDITIONS_H
#define DFOPS_ANALYSIS_SYMBOLIC_CONDITIONS_H

#include "DfOps/Analysis/Symbolic/Terms.h"

namespace mlir::dfops {

struct Event;

/// The last branch taken on the way to some point. Null means none.
struct Condition {
  /// How many of the last branches a query looks at.
  static constexpr unsigned kReach = 16;

  enum class Role : uint8_t {
    Branch,
    /// It keeps a loop going, or ends it.
    Round,
    LoopExit,
    /// The region of a `mutex_lock ... when`.
    When,
  };

  /// Whether the task has waited for it to hold.
  bool isAwaited() const { return role >= Role::LoopExit; }

  /// Never a `Not`.
  const Term *test;
  bool outcome;
  const Condition *previous;
  unsigned depth;
  Role role;
  /// The look at a resource that it is about, or null.
  const Event *look;
};

/// The value of a boolean, if it is constant or a branch has tested it.
std::optional<bool> decide(const Term *test, const Condition *conditions);

/// Whether the branch is taken if `leaf` equals `value`, where that decides it.
std::optional<bool> isTakenWith(const Condition &branch, const Term *leaf,
                                const Term *value);

/// Whether `lhs <= rhs` follows, for indices that are not negative.
bool isAtMost(const Term *lhs, const Term *rhs, const Condition *conditions);

/// What holds where two paths meet.
const Condition *getCommonConditions(const Condition *lhs,
                                     const Condition *rhs);

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_SYMBOLIC_CONDITIONS_H
