//===- Rows.h - How queues and barriers store an element ------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_ROWS_H
#define DFOPS_LIB_RUNTIME_RESOURCES_ROWS_H

#include "State.h"

#include <algorithm>
#include <cstring>

namespace dfops::runtime {

/// One component of a stored element, at a fixed place in the element's row.
/// Numbers of static shape are stored in the row itself; for anything else the
/// row holds a reference to a tensor.
class Column {
public:
  Column(const DfOpsType &type, size_t offset);

  const DfOpsType &getType() const { return type; }
  bool holdsReference() const { return isReference; }
  size_t getEnd() const { return offset + bytes; }

  /// Whether `batch` is a stack of elements that fit the type.
  bool acceptsBatch(const DfOpsTensor &batch) const {
    if (isReference)
      return batch.rank > 0 && fits(shapeOf(batch).subspan(1), type);
    return batch.rank == type.rank + 1 &&
           std::equal(type.dims, type.dims + type.rank, batch.dims + 1,
                      std::equal_to());
  }
  std::string describeShape() const;

  void store(char *row, DfOpsValue value) const;
  /// May throw only if the column `holdsReference`.
  void storeFromBatch(char *row, const DfOpsTensor &batch,
                      int64_t position) const {
    isReference ? storeSlice(row, batch, position)
                : copy(row + offset, bytesOf(batch) + position * bytes);
  }

  /// Gives an owned copy of the component.
  DfOpsValue load(const char *row) const;
  void discard(DfOpsValue loaded) const;
  /// Stacks the components of `count` rows. The type's rank must be known.
  /// Those that are smaller than others are padded with zeros or empty strings.
  template <typename RowAt>
  TensorRef loadBatch(int64_t count, RowAt rowAt) const {
    if (isReference) {
      std::vector<DfOpsTensor *> elements(count);
      for (int64_t i = 0; i < count; ++i)
        elements[i] = referenceIn(rowAt(i));
      return stack(elements);
    }
    // The rows are in memory, so their size cannot overflow.
    int64_t dims[] = {count, type.rank ? type.dims[0] : 0};
    TensorRef batch =
        type.rank > 1
            ? allocateBatchOfHighRank(count)
            : HeapTensor::create(elementSize, Shape(dims).first(type.rank + 1),
                                 count * bytes);
    copyBatch(bytesOf(*batch), count, rowAt);
    return freeze(std::move(batch));
  }
  /// The same into memory, unless the column `holdsReference`.
  template <typename RowAt>
  void copyBatch(char *target, int64_t count, RowAt rowAt) const {
    // A copy, which the bytes that are written cannot alias.
    const Column self = *this;
    for (int64_t i = 0; i < count; ++i)
      self.copy(target + i * self.bytes, rowAt(i) + self.offset);
  }

  /// Adds the components of the rows to a checkpoint.
  void save(State &state, const std::string &name,
            std::span<char *const> rows) const;

  /// Drops the reference that the row holds, if any.
  void clear(char *row) const {
    if (isReference)
      release(&referenceIn(row)->object);
  }

private:
  void copy(void *target, const void *source) const {
    // Constant sizes spare small components a call.
    constexpr size_t kChunk = 16;
    if (bytes == sizeof(int64_t))
      std::memcpy(target, source, sizeof(int64_t));
    else if (bytes % kChunk == 0 && bytes <= 8 * kChunk)
      for (size_t at = 0; at < 8 * kChunk && at < bytes; at += kChunk)
        std::memcpy(static_cast<char *>(target) + at,
                    static_cast<const char *>(source) + at, kChunk);
    else
      std::copy_n(static_cast<const char *>(source), bytes,
                  static_cast<char *>(target));
  }
  DfOpsTensor *referenceIn(const char *row) const {
    DfOpsValue value;
    std::memcpy(&value, row + offset, sizeof(value));
    return value.tensor;
  }
  void storeSlice(char *row, const DfOpsTensor &batch, int64_t position) const;
  TensorRef allocateBatchOfHighRank(int64_t count) const;
  TensorRef stack(std::span<DfOpsTensor *const> elements) const;

  const DfOpsType &type;
  size_t offset, bytes;
  int64_t elementSize;
  bool isReference;
};

/// What `Column::save` saved of `count` rows, checked against the column.
class SavedColumn {
public:
  SavedColumn(const Column &column, const State &state, const std::string &name,
              int64_t count);

  /// Does not throw.
  void store(char *row, int64_t position) const;

private:
  const Column &column;
  TensorRef batch;
  std::vector<TensorRef> elements;
};

/// Lays the columns out one after another, from `offset`.
std::vector<Column> layOutColumns(std::span<const DfOpsType> types,
                                  size_t offset);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_ROWS_H
