//===- Rows.h - How queues and barriers store an element ------------------===//

#ifndef DFOPS_LIB_RUNTIME_ROWS_H
#define DFOPS_LIB_RUNTIME_ROWS_H

#include "Tensor.h"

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
    return batch.rank > 0 && fits(shapeOf(batch).subspan(1), type);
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
  /// Stacks the components of `count` rows. The type's shape must be static.
  template <typename RowAt>
  TensorRef loadBatch(int64_t count, RowAt rowAt) const {
    if (isReference) {
      std::vector<DfOpsTensor *> elements(count);
      for (int64_t i = 0; i < count; ++i)
        elements[i] = referenceIn(rowAt(i));
      return stackStrings(elements);
    }
    TensorRef batch = allocateBatch(count);
    for (int64_t i = 0; i < count; ++i)
      copy(bytesOf(*batch) + i * bytes, rowAt(i) + offset);
    return batch;
  }

  /// Drops the reference that the row holds, if any.
  void clear(char *row) const {
    if (isReference)
      release(&referenceIn(row)->object);
  }

private:
  void copy(void *target, const void *source) const {
    // A constant size spares the common case a call.
    if (bytes == sizeof(int64_t))
      std::memcpy(target, source, sizeof(int64_t));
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
  TensorRef allocateBatch(int64_t count) const;
  TensorRef stackStrings(std::span<DfOpsTensor *const> elements) const;

  const DfOpsType &type;
  size_t offset, bytes;
  bool isReference;
};

/// Lays the columns out one after another, from `offset`.
std::vector<Column> layOutColumns(std::span<const DfOpsType> types,
                                  size_t offset);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_ROWS_H
