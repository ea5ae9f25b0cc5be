//===- Selection.h - Letting exactly one of several waits take effect -----===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_SELECTION_H
#define DFOPS_LIB_RUNTIME_TASKS_SELECTION_H

#include "Scheduler.h"

namespace dfops::runtime {

/// A `select` that is running.
class Selection {
public:
  /// Takes the place of the wait of the case that was entered last.
  virtual DfOpsStatus waitInCase(const Wait &wait) noexcept = 0;

protected:
  friend class Case;
  static constexpr int kOpen = -1;

  ~Selection() = default;

  /// Taken under a resource's, for `chosen`.
  SpinLock decision;
  int chosen = kOpen;
  /// The case that its task is in.
  int current = 0;
};

/// What an op that waits must be granted before it changes anything. Outside a
/// `select` it always is.
class Case {
public:
  static Case of(const Task &task) {
    return task.selection ? Case(task.selection, task.selection->current)
                          : Case(nullptr, 0);
  }
  Case(Selection *selection, int number)
      : selection(selection), number(number) {}

  /// Two cases are locked in this order.
  bool operator<(const Case &other) const {
    return selection < other.selection;
  }
  void lock() const {
    if (!selection)
      return;
    Scheduler::note(Observer::Deed::Changes, selection);
    selection->decision.lock();
  }
  void unlock() const {
    if (selection)
      selection->decision.unlock();
  }

  // These need the lock.
  bool isOpen() const {
    return !selection || selection->chosen == Selection::kOpen;
  }
  void take() const {
    if (selection)
      selection->chosen = number;
  }

  /// If no other case has taken effect, runs `attempt`, which says whether this
  /// one has.
  template <typename Attempt>
  bool choose(Attempt &&attempt) const {
    std::lock_guard guard(*this);
    bool isDone = isOpen() && attempt();
    if (isDone)
      take();
    return isDone;
  }
  bool choose() const { return choose(std::true_type()); }

private:
  Selection *selection;
  int number;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_SELECTION_H
