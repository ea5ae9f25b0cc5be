//===- Rows.cpp - How queues and barriers store an element ----------------===//

#include "Rows.h"

#include "../Tensor/Strings.h"
#include "Packing.h"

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
  TensorRef element = copyElements(batch, position * numElements(shape), shape);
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

/// Calls `copy(from, to, count)` for each run of the element's items that stays
/// together in the larger shape.
template <typename Copy>
static void forEachRun(Shape element, Shape padded, Copy copy) {
  int64_t run = 1, size = numElements(element);
  size_t numOuter = element.size();
  while (numOuter > 0) {
    run *= element[--numOuter];
    if (element[numOuter] != padded[numOuter])
      break;
  }
  for (int64_t from = 0; from < size; from += run) {
    int64_t to = 0, rest = from / run,
            stride = numElements(padded.subspan(numOuter));
    for (size_t axis = numOuter; axis-- > 0; stride *= padded[axis]) {
      to += rest % element[axis] * stride;
      rest /= element[axis];
    }
    copy(from, to, run);
  }
}

TensorRef Column::stack(std::span<DfOpsTensor *const> elements) const {
  int64_t count = std::ssize(elements);
  std::vector<int64_t> shape = concatShapes({&count, 1}, shapeOf(type));
  for (int64_t axis = 0; axis < type.rank; ++axis) {
    int64_t &largest = shape[axis + 1];
    largest = std::max<int64_t>(largest, 0);
    for (const DfOpsTensor *element : elements)
      largest = std::max(largest, element->dims[axis]);
  }
  if (checkedNumElements(shape) < 0)
    throw std::bad_alloc();
  Shape padded = Shape(shape).subspan(1);
  int64_t size = numElements(padded);

  if (type.dtype == DFOPS_STRING) {
    std::vector<std::string_view> all(count * size);
    for (int64_t i = 0; i < count; ++i)
      forEachRun(shapeOf(*elements[i]), padded,
                 [&, strings = Strings(*elements[i])](int64_t from, int64_t to,
                                                      int64_t run) {
                   for (int64_t k = 0; k < run; ++k)
                     all[i * size + to + k] = strings[from + k];
                 });
    return makeStrings(shape, [&](int64_t i) { return all[i]; });
  }
  TensorRef batch = allocateTensor(elementSize, shape);
  std::fill_n(bytesOf(*batch), count * size * elementSize, 0);
  for (int64_t i = 0; i < count; ++i)
    forEachRun(shapeOf(*elements[i]), padded,
               [&](int64_t from, int64_t to, int64_t run) {
                 std::copy_n(bytesOf(*elements[i]) + from * elementSize,
                             run * elementSize,
                             bytesOf(*batch) + (i * size + to) * elementSize);
               });
  return freeze(std::move(batch));
}

void Column::save(State &state, const std::string &name,
                  std::span<char *const> rows) const {
  if (!isReference)
    return state.add(
        name, type.dtype,
        loadBatch(std::ssize(rows), [&](int64_t i) { return rows[i]; }));
  std::vector<DfOpsTensor *> elements;
  elements.reserve(rows.size());
  for (const char *row : rows)
    elements.push_back(referenceIn(row));
  addTensors(state, name, type.dtype, elements);
}

SavedColumn::SavedColumn(const Column &column, const State &state,
                         const std::string &name, int64_t count)
    : column(column) {
  const DfOpsType &type = column.getType();
  if (column.holdsReference()) {
    elements = getTensors(state, name, type);
  } else {
    const int64_t anySize = DFOPS_UNKNOWN_SIZE;
    std::vector<int64_t> shape = concatShapes({&anySize, 1}, shapeOf(type));
    batch = state.get(name, {type.dtype, type.rank + 1, shape.data()});
  }
  requireAgreement(count == (batch ? batch->dims[0] : std::ssize(elements)),
                   name);
}

void SavedColumn::store(char *row, int64_t position) const {
  batch ? column.storeFromBatch(row, *batch, position)
        : column.store(row, {.tensor = elements[position].get()});
}

std::vector<Column>
dfops::runtime::layOutColumns(std::span<const DfOpsType> types, size_t offset) {
  std::vector<Column> columns;
  for (const DfOpsType &type : types)
    offset = columns.emplace_back(type, offset).getEnd();
  return columns;
}
