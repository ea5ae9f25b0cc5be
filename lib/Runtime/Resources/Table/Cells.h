//===- Cells.h - The keys and values of a table as bytes ------------------===//
//
// A cell is one key or one value. Numbers and a single string are their own
// bytes; each of several strings follows its length.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_TABLE_CELLS_H
#define DFOPS_LIB_RUNTIME_RESOURCES_TABLE_CELLS_H

#include "../../Tensor/Tensor.h"

namespace dfops::runtime {

using CellViews = std::span<const std::string_view>;

struct CellType {
  explicit CellType(const DfOpsType &type);

  bool holdsStrings() const { return dtype == DFOPS_STRING; }
  /// Adds the bytes of an element to a cell.
  void pack(std::string_view element, std::string &cell) const;
  /// Takes the first element off a cell.
  std::string_view unpack(std::string_view &cell) const;
  /// The cell of zeros or of empty strings.
  std::string getBlank() const;
  /// A frozen tensor of this shape, which has the elements of the cells.
  TensorRef stack(Shape tensorShape, CellViews cells) const;

  int64_t dtype;
  std::vector<int64_t> shape;
  /// The number of elements, and of bytes if they are numbers.
  int64_t width;
  size_t bytes;
};

/// The first `count` cells of a tensor, which it borrows.
class Batch {
public:
  Batch(const CellType &type, const DfOpsTensor &tensor, int64_t count);
  Batch(const Batch &) = delete;

  CellViews get() const { return cells; }

private:
  std::vector<std::string_view> cells;
  std::vector<std::string> packed;
};

/// A list of cells that owns them.
class Cells {
public:
  explicit Cells(const CellType &type) : type(type) {}

  int64_t size() const { return count; }
  std::string_view operator[](int64_t i) const {
    if (type.holdsStrings())
      return strings[i];
    return {numbers.data() + i * type.bytes, type.bytes};
  }
  void set(int64_t i, std::string_view cell);
  void append(std::string_view cell);
  /// Moves the last cell into its place. It does not throw.
  void remove(int64_t i);
  void swap(Cells &other) noexcept {
    std::swap(count, other.count);
    numbers.swap(other.numbers);
    strings.swap(other.strings);
  }

  const CellType &type;

private:
  int64_t count = 0;
  std::vector<char> numbers;
  std::vector<std::string> strings;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_TABLE_CELLS_H
