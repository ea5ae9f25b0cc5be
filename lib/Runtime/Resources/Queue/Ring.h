//===- Ring.h - Elements that leave in the order that they came -----------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_QUEUE_RING_H
#define DFOPS_LIB_RUNTIME_RESOURCES_QUEUE_RING_H

#include "../../Tasks/Scheduler.h"
#include "../State.h"

#include <cstring>

namespace dfops::runtime {

/// A growing ring of rows. Its members are what a queue asks of its elements.
class Ring {
public:
  Ring(const DfOpsResource &, size_t rowBytes) : rowBytes(rowBytes) {}

  int64_t size() const { return count; }
  char *operator[](int64_t i) const {
    return rows.get() + ((head + i) & (slots - 1)) * rowBytes;
  }

  /// The row that `commitBack` will add.
  char *prepareBack() {
    if (count == slots)
      resize(std::max<int64_t>(2 * slots, 1));
    return (*this)[count];
  }
  void commitBack() {
    if (++count + kLookahead < slots)
      __builtin_prefetch((*this)[count + kLookahead], /*rw=*/1);
  }

  /// How many a dequeue that waits for `wanted` has claimed.
  int64_t countClaimed(int64_t wanted) const { return std::min(wanted, count); }
  /// How many it must hold at once, whatever its capacity, for such a dequeue.
  static int64_t countNeeded(int64_t) { return 0; }
  /// Before a dequeue.
  void seedIfNeeded(const Scheduler &) {}
  /// How many of `wanted` a dequeue could take now.
  int64_t offer(int64_t wanted, bool) const { return std::min(wanted, count); }
  /// Brings so many of those that were offered to the front.
  void choose(int64_t) {}
  void popFront(int64_t n) {
    head += n;
    count -= n;
    if (count > kLookahead)
      __builtin_prefetch((*this)[kLookahead]);
  }
  void freeIfEmpty() {
    if (count > 0)
      return;
    rows.reset();
    slots = 0;
  }

  /// What an empty queue remembers, in 63 bits.
  static uint64_t getResidue() { return 0; }
  void restore(uint64_t) {}
  /// What a checkpoint has besides the rows, which are added before `load`.
  void save(State &) const {}
  void load(const State &) {}
  void swap(Ring &other) noexcept { std::swap(*this, other); }

private:
  /// The other end's core had these rows last, and a miss holds up the lock.
  static constexpr int64_t kLookahead = 16;

  void resize(int64_t newSlots) {
    auto grown = std::make_unique_for_overwrite<char[]>(newSlots * rowBytes);
    for (int64_t i = 0; i < count; ++i)
      std::memcpy(grown.get() + i * rowBytes, (*this)[i], rowBytes);
    rows = std::move(grown);
    slots = newSlots;
    head = 0;
  }

  size_t rowBytes;
  std::unique_ptr<char[]> rows;
  int64_t slots = 0, count = 0;
  uint64_t head = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_QUEUE_RING_H
