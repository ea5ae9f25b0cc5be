//===- Search.h - All distinct orders of a small program ------------------===//
//
// Source-set partial-order reduction with sleep sets (Abdulla et al., POPL
// 2014). Wherever two moves of a run conflict, and nothing else orders them, a
// later run tries them the other way round.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_DEBUG_SEARCH_H
#define DFOPS_LIB_RUNTIME_DEBUG_SEARCH_H

#include "DfOps/Runtime/Observe.h"

#include <array>
#include <string>
#include <vector>

namespace dfops::runtime {

/// Tasks are numbered in the order in which they start.
using TaskSet = uint64_t;
inline constexpr int kMostSearchedTasks = 64;
inline constexpr size_t kMostMoves = 10'000;

/// For each task, one more than the position of its last move that happens
/// before some point.
struct VectorClock : std::array<uint16_t, kMostSearchedTasks> {
  void join(const VectorClock &other) {
    for (size_t task = 0; task < size(); ++task)
      (*this)[task] = std::max((*this)[task], other[task]);
  }
};

/// What a move acts on.
struct Footprint {
  void add(const void *subject);
  bool conflictsWith(const Footprint &other) const;

  std::array<const void *, 6> subjects = {};
  uint8_t count = 0;
  bool changes = false, isEverything = false;
};

/// One task's run from a step, or from a wait, to its next.
struct Move {
  int task;
  Footprint footprint;
  VectorClock clock;
  /// The tasks that it starts.
  int firstChild, endOfChildren;
};

/// The choice before a move, which lasts from run to run.
struct Choice {
  int task;
  /// Which case of a `select` is tried first.
  uint32_t draw = 0, numDraws = 1;
  TaskSet enabled = 0, spinning = 0;
  /// Those to try here, and those that have been.
  TaskSet wanted = 0, tried = 0;
  /// Those whose next move would only repeat a run, and those whose move has
  /// done more than their step said.
  TaskSet asleep = 0, unforeseen = 0;
};

} // namespace dfops::runtime

struct DfOpsSearch {
  DfOpsSearch();

  /// Throws if it is not what `getOrder` gives.
  void setOrder(std::string_view order);
  std::string getOrder(bool shrinks) const;
  /// Notes that the later move should also be tried before the earlier.
  void reverse(size_t earlier, size_t later);
  DfOpsSearchState advance();

  /// A run follows these as far as they go, and then adds its own.
  std::vector<dfops::runtime::Choice> choices;
  /// Of the current run.
  std::vector<dfops::runtime::Move> moves;
  /// Before this, the run is the same as the last.
  size_t firstNew = 0;
  DfOpsSearchState state = {1, 0, 0, 0, nullptr};

private:
  std::vector<size_t> findFewestSwitches() const;
};

#endif // DFOPS_LIB_RUNTIME_DEBUG_SEARCH_H
