//===- Rows.cpp - How queues and barriers store an element ----------------===//

#include "Rows.h"

#include "../Tensor/Strings.h"

using namespace dfops::runtime;

/// Keeps the size of a row, and of any number of rows that fit in memory, from
/// overflowing.
static constexpr int64_t kMaxComponentBytes = int64_t(1) << 40;

Column::Column(const DfOpsType &type, size_t offset)
    : type(type), offset(offset), bytes(sizeof(DfOpsValue)),
      elementSize(dfopsElementSize(type.dtype)) {
  isReference = type.dtype == DFOPS_STRING || !hasStaticShape(type);
  if (isReference)
    return;
  int64_t size = elementSize;
  for (int64_t dim : shapeOf(type))
    if (__builtin_mul_overflow(size, dim, &size) || size > kMaxComponentBytes)
      throw std::bad_alloc();
  bytes = size;
}

std::string Column::describeShape() const {
  return type.rank == DFOPS_UNKNOWN_SIZE ? "any shape"
                                         : "shape " + toString(shapeOf(type));
}

void Column::store(char *row, DfOpsValue value) const {
  if (isReference)
    retain(&value.tensor->object);
  copy(row + offset,
       isReference || type.rank == 0 ? &value : value.tensor->data);
}

void Column::storeSlice(char *row, const DfOpsTensor &batch,
                        int64_t position) const {
  Shape shape = shapeOf(batch).subspan(1);
  int64_t size = numElements(shape);
  TensorRef element;
  if (type.dtype == DFOPS_STRING) {
    Strings strings(batch);
    element = makeStrings(
        shape, [&](int64_t i) { return strings[position * size + i]; });
  } else {
    element = freeze(allocateTensor(batch.elementSize, shape));
    size *= batch.elementSize;
    std::copy_n(bytesOf(batch) + position * size, size, bytesOf(*element));
  }
  store(row, {.tensor = element.get()});
}

DfOpsValue Column::load(const char *row) const {
  if (isReference)
    return {.tensor = retainTensor(referenceIn(row)).release()};
  DfOpsValue value = {};
  if (type.rank != 0)
    value.tensor =
        freeze(HeapTensor::create(elementSize, shapeOf(type), bytes)).release();
  copy(type.rank == 0 ? &value : value.tensor->data, row + offset);
  return value;
}

void Column::discard(DfOpsValue loaded) const {
  if (!isNumber(type))
    release(&loaded.tensor->object);
}

TensorRef Column::allocateBatchOfHighRank(int64_t count) const {
  return allocateTensor(elementSize, concatShapes({&count, 1}, shapeOf(type)));
}

TensorRef Column::stackStrings(std::span<DfOpsTensor *const> elements) const {
  int64_t count = std::ssize(elements), size = numElements(shapeOf(type));
  return makeStrings(concatShapes({&count, 1}, shapeOf(type)), [&](int64_t i) {
    return Strings(*elements[i / size])[i % size];
  });
}

std::vector<Column>
dfops::runtime::layOutColumns(std::span<const DfOpsType> types, size_t offset) {
  std::vector<Column> columns;
  for (const DfOpsType &type : types)
    offset = columns.emplace_back(type, offset).getEnd();
  return columns;
}
