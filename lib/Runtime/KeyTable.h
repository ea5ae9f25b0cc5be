//===- KeyTable.h - Rows of a barrier, found by key -----------------------===//

#ifndef DFOPS_LIB_RUNTIME_KEYTABLE_H
#define DFOPS_LIB_RUNTIME_KEYTABLE_H

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace dfops::runtime {

using RowId = uint32_t;
inline constexpr RowId kNoRow = UINT32_MAX;

/// Rows of one size that never move, with a free list.
class Slab {
public:
  explicit Slab(size_t rowBytes)
      : rowBytes(rowBytes),
        chunkShift(std::bit_width(kChunkBytes / rowBytes / 2)) {}

  char *operator[](RowId id) const {
    return chunks[id >> chunkShift].get() +
           (id & ((RowId(1) << chunkShift) - 1)) * rowBytes;
  }

  RowId allocate() {
    if (RowId id = firstFree; id != kNoRow) {
      std::memcpy(&firstFree, (*this)[id], sizeof(RowId));
      return id;
    }
    if (numUsed == kNoRow)
      throw std::bad_alloc();
    if (numUsed >> chunkShift == chunks.size())
      chunks.push_back(
          std::make_unique_for_overwrite<char[]>(rowBytes << chunkShift));
    return numUsed++;
  }

  void free(RowId id) {
    std::memcpy((*this)[id], &firstFree, sizeof(RowId));
    firstFree = id;
  }

private:
  static constexpr size_t kChunkBytes = size_t(16) << 10;
  const size_t rowBytes;
  const unsigned chunkShift;
  std::vector<std::unique_ptr<char[]>> chunks;
  RowId numUsed = 0, firstFree = kNoRow;
};

/// A hash table from keys to rows, which hold the keys. It probes linearly and
/// erases by shifting back, so that a long run leaves no tombstones.
class KeyTable {
public:
  int64_t size() const { return count; }

  /// After this, `extra` insertions cannot throw.
  void reserve(int64_t extra) {
    if (size_t(count + extra) * 4 >= slots.size() * 3)
      grow(extra);
  }

  [[gnu::noinline]] void grow(int64_t extra) {
    // A small table is kept sparse: a collision costs a mispredicted branch.
    size_t wanted = count + extra,
           needed = std::max(wanted * 4 / 3 + 1,
                             std::min(wanted * 16, kSparseSlots));
    std::vector<Slot> old =
        std::exchange(slots, std::vector<Slot>(std::bit_ceil(needed)));
    count = 0;
    for (Slot slot : old)
      if (slot.row != kNoRow)
        insert(slot.hash, slot.row);
  }

  template <typename Matches>
  RowId find(uint32_t hash, Matches matches) const {
    size_t i = wrap(hash);
    while (slots[i].row != kNoRow &&
           !(slots[i].hash == hash && matches(slots[i].row)))
      i = wrap(i + 1);
    return slots[i].row;
  }

  void insert(uint32_t hash, RowId row) {
    size_t i = wrap(hash);
    while (slots[i].row != kNoRow)
      i = wrap(i + 1);
    slots[i] = {hash, row};
    ++count;
  }

  void erase(uint32_t hash, RowId row) {
    size_t hole = wrap(hash);
    while (slots[hole].row != row)
      hole = wrap(hole + 1);
    for (size_t i = wrap(hole + 1); slots[i].row != kNoRow; i = wrap(i + 1)) {
      if (wrap(i - slots[i].hash) >= wrap(i - hole)) {
        slots[hole] = slots[i];
        hole = i;
      }
    }
    slots[hole] = {};
    --count;
  }

  /// Empties the table, and passes each row to `function`.
  template <typename Function>
  void drain(Function function) {
    for (Slot slot : std::exchange(slots, {}))
      if (slot.row != kNoRow)
        function(slot.row);
    count = 0;
  }

private:
  static constexpr size_t kSparseSlots = 2048;

  struct Slot {
    uint32_t hash = 0;
    RowId row = kNoRow;
  };

  size_t wrap(size_t position) const { return position & (slots.size() - 1); }

  std::vector<Slot> slots;
  int64_t count = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_KEYTABLE_H
