//===- Cells.cpp - The keys and values of a table as bytes ----------------===//

#include "Cells.h"

#include "../../Tensor/Strings.h"

#include <cstring>
#include <utility>

using namespace dfops::runtime;

CellType::CellType(const DfOpsType &type)
    : dtype(type.dtype), shape(type.dims, type.dims + type.rank),
      width(numElements(shape)), bytes(width * dfopsElementSize(dtype)) {}

void CellType::pack(std::string_view element, std::string &cell) const {
  if (size_t size = element.size(); holdsStrings() && width != 1)
    cell.append(reinterpret_cast<const char *>(&size), sizeof size);
  cell += element;
}

std::string_view CellType::unpack(std::string_view &cell) const {
  size_t size = holdsStrings() ? cell.size() : dfopsElementSize(dtype);
  if (holdsStrings() && width != 1) {
    std::memcpy(&size, cell.begin(), sizeof size);
    cell.remove_prefix(sizeof size);
  }
  return std::exchange(cell, cell.substr(size)).substr(0, size);
}

std::string CellType::getBlank() const {
  std::string blank;
  blank.resize(holdsStrings() && width != 1 ? width * sizeof(size_t) : bytes);
  return blank;
}

TensorRef CellType::stack(Shape tensorShape, CellViews cells) const {
  if (!holdsStrings()) {
    TensorRef tensor = allocateTensor(dfopsElementSize(dtype), tensorShape);
    char *out = bytesOf(*tensor);
    for (std::string_view cell : cells)
      out = std::ranges::copy(cell, out).out;
    return freeze(std::move(tensor));
  }
  std::vector<std::string_view> elements;
  if (width != 1) {
    elements.reserve(checkedNumElements(tensorShape));
    for (std::string_view cell : cells)
      for (int64_t i = 0; i < width; ++i)
        elements.push_back(unpack(cell));
    cells = elements;
  }
  return makeStrings(tensorShape, [&](int64_t i) { return cells[i]; });
}

Batch::Batch(const CellType &type, const DfOpsTensor &tensor, int64_t count)
    : cells(count) {
  toHost(tensor);
  if (!type.holdsStrings()) {
    for (int64_t i = 0; i < count; ++i)
      cells[i] = {bytesOf(tensor) + i * type.bytes, type.bytes};
    return;
  }
  Strings strings(tensor);
  packed.resize(type.width == 1 ? 0 : count);
  for (int64_t i = 0; i < count; ++i) {
    for (int64_t j = 0; type.width != 1 && j < type.width; ++j)
      type.pack(strings[i * type.width + j], packed[i]);
    cells[i] = type.width == 1 ? strings[i] : packed[i];
  }
}

void Cells::set(int64_t i, std::string_view cell) {
  if (type.holdsStrings())
    strings[i] = cell;
  else
    std::ranges::copy(cell, numbers.data() + i * type.bytes);
}

void Cells::append(std::string_view cell) {
  if (type.holdsStrings())
    strings.emplace_back(cell);
  else
    numbers.insert(numbers.end(), cell.begin(), cell.end());
  ++count;
}

void Cells::remove(int64_t i) {
  --count;
  if (type.holdsStrings()) {
    strings[i].swap(strings.back());
    return strings.pop_back();
  }
  if (i != count)
    set(i, (*this)[count]);
  numbers.resize(count * type.bytes);
}
