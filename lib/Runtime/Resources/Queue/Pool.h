//===- Pool.h - Elements that leave by priority or by chance --------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_QUEUE_POOL_H
#define DFOPS_LIB_RUNTIME_RESOURCES_QUEUE_POOL_H

#include "../../Tasks/Scheduler.h"
#include "../Slab.h"
#include "../State.h"

#include <deque>

namespace dfops::runtime {

/// Has the members of a `Ring`. The rows that have been chosen come first.
class Pool {
public:
  Pool(const DfOpsResource &spec, size_t rowBytes);

  int64_t size() const { return std::ssize(chosen) + std::ssize(others); }
  char *operator[](int64_t i) const {
    int64_t numChosen = std::ssize(chosen);
    return slab[(i < numChosen ? chosen[i] : others[i - numChosen]).row];
  }

  char *prepareBack();
  void commitBack();

  int64_t countClaimed(int64_t wanted) const {
    return shuffles ? std::min(wanted, std::ssize(chosen)) : 0;
  }
  int64_t countNeeded(int64_t wanted) const { return shuffles ? 0 : wanted; }
  void seedIfNeeded(const Scheduler &scheduler);
  int64_t offer(int64_t wanted, bool isClosed);
  void choose(int64_t count);
  void popFront(int64_t count);
  void freeIfEmpty();

  uint64_t getResidue() const { return numDraws; }
  void restore(uint64_t residue) { numDraws = residue; }
  void save(State &state) const;
  void load(const State &state);
  void swap(Pool &other) noexcept;

private:
  struct Entry {
    /// The lowest priority is the top of the heap.
    bool operator<(const Entry &other) const {
      return priority > other.priority;
    }
    int64_t priority;
    RowId row;
  };

  void add(Entry entry);
  void putChosenBack();
  uint32_t peekDraw() const;

  bool shuffles;
  int64_t numKept = 0;
  uint64_t seed = 0, seed2 = 0, numDraws = 0;

  Slab slab;
  RowId prepared = kNoRow;
  std::deque<Entry> chosen;
  /// A heap, unless it shuffles. It has room for the chosen ones too.
  std::vector<Entry> others;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_QUEUE_POOL_H
