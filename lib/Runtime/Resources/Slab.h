//===- Slab.h - Rows that never move --------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_SLAB_H
#define DFOPS_LIB_RUNTIME_RESOURCES_SLAB_H

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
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
    RowId id = firstFree;
    if (id == kNoRow)
      return extend();
    std::memcpy(&firstFree, (*this)[id], sizeof(RowId));
    return id;
  }

  /// Frees the rows from `first` to `last`, each of which starts with the
  /// number of the next.
  void free(RowId first, char *last) {
    std::memcpy(last, &firstFree, sizeof(RowId));
    firstFree = first;
  }

  void freeAll() {
    chunks.clear();
    numUsed = 0;
    firstFree = kNoRow;
  }

private:
  static constexpr size_t kChunkBytes = size_t(16) << 10;

  [[gnu::noinline]] RowId extend() {
    if (numUsed == kNoRow)
      throw std::bad_alloc();
    if (numUsed >> chunkShift == chunks.size())
      chunks.push_back(
          std::make_unique_for_overwrite<char[]>(rowBytes << chunkShift));
    return numUsed++;
  }

  size_t rowBytes;
  unsigned chunkShift;
  std::vector<std::unique_ptr<char[]>> chunks;
  RowId numUsed = 0, firstFree = kNoRow;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_SLAB_H
