//===- Concurrency.h - What may run at once -------------------------------===//

#ifndef DFOPS_ANALYSIS_SYMBOLIC_CONCURRENCY_H
#define DFOPS_ANALYSIS_SYMBOLIC_CONCURRENCY_H

#include "DfOps/Analysis/Symbolic/Terms.h"

#include "llvm/ADT/ImmutableSet.h"

namespace mlir::dfops {

/// The `id`s of the terms of tasks and promises. Equal small sets share their
/// root.
using TermSet = llvm::ImmutableSet<unsigned>;

struct LockSet;
struct Signal;

/// A number of times, or none if that is not known.
using Count = std::optional<int64_t>;

/// One visit to a loop, or to a `parallel` whose body is visited once for all.
struct Loop {
  Count rounds;
  const Loop *outer;
  /// The task that goes round. Null for a `parallel`.
  const Task *task;
  /// How many branches were taken on the way in.
  unsigned numConditions = 0;
  unsigned depth = outer ? outer->depth + 1 : 1;
};

const Loop *getCommonLoop(const Loop *lhs, const Loop *rhs);

/// Where a task stands in relation to others.
struct Moment {
  /// Whether nothing else runs at this moment.
  bool isAlone() const;

  const Task *task = nullptr;
  /// Tasks that it has started, or been given, and may not have joined.
  TermSet running{nullptr};
  /// Other tasks' children that it has joined, promises known fulfilled, and
  /// the marks of the signals behind it.
  TermSet passed{nullptr};
  /// The innermost, which may be of an ancestor.
  const Loop *loop = nullptr;
  /// The next term's `id`, which orders it among the marks of its task.
  unsigned time = 0;
};

/// An entry point, or the tasks that one `spawn` or `parallel` starts in one
/// calling context.
struct Task {
  const Task *getParent() const { return start.task; }

  /// A function, a `spawn` or a `parallel`. Null for the task that stands for
  /// any, where the analysis has merged contexts.
  Operation *op = nullptr;
  /// Of its parent.
  Moment start = {};
  /// Its own term.
  const Term *term = nullptr;
  /// Whether several of it run at once.
  bool isRepeated = false;
  unsigned depth = 0;
  /// The promises that it fulfills.
  SmallVector<const Term *, 0> promises = {};
  SmallVector<const Signal *, 0> signals = {};
  /// The locks that its parent holds when it starts, and from there to its
  /// join. Null for none.
  const LockSet *heldAtStart = nullptr, *heldByParent = nullptr;
};

/// Entry points run one after another, unless they are repeated. With `shared`,
/// the two are known to be inside the same instance of that task.
bool mayRunAtOnce(const Moment &lhs, const Moment &rhs,
                  const Task *shared = nullptr);

/// Whether `task` is `ancestor`, or started by it at any depth.
bool isWithin(const Task *task, const Task *ancestor);

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_SYMBOLIC_CONCURRENCY_H
