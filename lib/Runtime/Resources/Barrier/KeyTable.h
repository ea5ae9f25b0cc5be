//===- KeyTable.h - Rows of a barrier, found by key -----------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_KEYTABLE_H
#define DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_KEYTABLE_H

#include "../Slab.h"

#include <algorithm>
#include <utility>

namespace dfops::runtime {

/// A hash table from keys to rows, which hold the keys. It probes linearly and
/// erases by shifting back, so that a long run leaves no tombstones.
class KeyTable {
public:
  struct Slot {
    uint32_t hash = 0;
    RowId row = kNoRow;
  };

  int64_t size() const { return count; }
  bool outgrowsCache() const { return mask >= kCachedSlots; }

  /// After this, `extra` keys may be added.
  void reserve(int64_t extra) {
    if (size_t(count + extra) * 4 >= mask * 3)
      grow(extra);
  }

  void prefetch(uint32_t hash) const {
    __builtin_prefetch(&slots[hash & mask]);
  }

  /// The slot of the row that matches, or else the empty one where it belongs.
  template <typename Matches>
  Slot &find(uint32_t hash, Matches matches) {
    size_t i = hash & mask;
    while (slots[i].row != kNoRow &&
           !(slots[i].hash == hash && matches(slots[i].row)))
      i = (i + 1) & mask;
    return slots[i];
  }

  void fill(Slot &empty, Slot contents) {
    empty = contents;
    ++count;
  }

  void insert(Slot contents) {
    fill(find(contents.hash, [](RowId) { return false; }), contents);
  }

  void erase(Slot &slot) {
    size_t hole = &slot - slots.get();
    for (size_t i = (hole + 1) & mask; slots[i].row != kNoRow;
         i = (i + 1) & mask) {
      if (((i - slots[i].hash) & mask) >= ((i - hole) & mask)) {
        slots[hole] = slots[i];
        hole = i;
      }
    }
    slots[hole] = {};
    --count;
  }

  template <typename Function>
  void forEach(Function function) const {
    for (size_t i = 0; slots && i <= mask; ++i)
      if (slots[i].row != kNoRow)
        function(slots[i].row);
  }

  /// Empties the table, and passes each row to `function`.
  template <typename Function>
  void drain(Function function) {
    std::exchange(*this, {}).forEach(function);
  }

private:
  static constexpr size_t kSparseSlots = 4096, kCachedSlots = 1 << 16;

  [[gnu::noinline]] void grow(int64_t extra) {
    // A small table is kept sparse: a collision costs a mispredicted branch.
    size_t wanted = count + extra,
           size = std::bit_ceil(std::max(wanted * 4 / 3 + 2,
                                         std::min(wanted * 64, kSparseSlots)));
    KeyTable grown;
    grown.slots = std::make_unique<Slot[]>(size);
    grown.mask = size - 1;
    for (size_t i = 0; slots && i <= mask; ++i)
      if (slots[i].row != kNoRow)
        grown.insert(slots[i]);
    *this = std::move(grown);
  }

  std::unique_ptr<Slot[]> slots;
  size_t mask = 0;
  int64_t count = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_KEYTABLE_H
