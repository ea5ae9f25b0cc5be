//===- Items.cpp - The tensors in lists and arrays ------------------------===//

#include "Items.h"

#include "../../Tensor/Combine.h"
#include "../../Tensor/Strings.h"

namespace dfops::runtime {

int64_t checkItemCount(int64_t size) {
  if (size < 0)
    raiseInvalid("the size or index ", size, " is negative");
  if (size > kMostItems)
    raise(DFOPS_RESOURCE_EXHAUSTED, "the size or index ", size,
          " exceeds the limit of ", kMostItems, " items");
  return size;
}

static std::vector<int64_t> readIntegers(const DfOpsTensor &tensor) {
  toHost(tensor);
  auto copy = [](auto elements) {
    return std::vector<int64_t>(elements.begin(), elements.end());
  };
  return tensor.elementSize == sizeof(int32_t)
             ? copy(elementsOf<const int32_t>(tensor))
             : copy(elementsOf<const int64_t>(tensor));
}

std::vector<int64_t> readVector(const DfOpsTensor &tensor,
                                std::string_view what) {
  if (tensor.rank != 1)
    raiseInvalid(what, " must be a vector, not of shape ", shapeOf(tensor));
  return readIntegers(tensor);
}

TensorRef makeVector(Shape elements) {
  auto count = int64_t(elements.size());
  TensorRef vector = allocateTensor(sizeof(int64_t), {&count, 1});
  std::ranges::copy(elements, elementsOf<int64_t>(*vector).begin());
  return freeze(std::move(vector));
}

PartialShape PartialShape::read(const DfOpsTensor *tensor) {
  if (!tensor ||
      (tensor->rank == 0 && readIntegers(*tensor)[0] == DFOPS_UNKNOWN_SIZE))
    return {};
  PartialShape shape;
  shape.dims = readVector(*tensor, "a shape other than -1");
  for (int64_t &dim : *shape.dims)
    dim = std::max<int64_t>(dim, DFOPS_UNKNOWN_SIZE);
  return shape;
}

PartialShape PartialShape::read(int64_t rank, const DfOpsValue *values) {
  return rank == DFOPS_UNKNOWN_SIZE ? PartialShape()
                                    : PartialShape(shapeOf(values, rank));
}

bool PartialShape::isFull() const {
  return dims && !std::ranges::count(*dims, DFOPS_UNKNOWN_SIZE);
}

std::string PartialShape::str() const {
  return dims ? toString(*dims) : "of unknown rank";
}

bool PartialShape::admits(Shape shape) const {
  return !dims || std::ranges::equal(*dims, shape, [](int64_t a, int64_t b) {
    return a == b || a == DFOPS_UNKNOWN_SIZE || b == DFOPS_UNKNOWN_SIZE;
  });
}

void PartialShape::check(Shape shape) const {
  if (!admits(shape))
    raiseInvalid("the shape ", shape, " does not fit the items' shape ", str());
}

void PartialShape::refine(Shape other) {
  check(other);
  if (!dims)
    dims.emplace(other.begin(), other.end());
  std::ranges::transform(*dims, other, dims->begin(),
                         [](int64_t a, int64_t b) { return std::max(a, b); });
}

void PartialShape::refine(const PartialShape &other) {
  if (other.dims)
    refine(other.get());
}

PartialShape PartialShape::dropFirst() const {
  if (dims && dims->empty())
    raiseInvalid("scalars cannot be joined along an axis");
  return dims ? PartialShape(get().subspan(1)) : PartialShape();
}

TensorRef joinItems(int64_t dtype, int64_t numRows, Shape row,
                    std::span<const PlacedItem> items) {
  std::vector<int64_t> shape = concatShapes({&numRows, 1}, row);
  int64_t count = checkedNumElements(shape), rowSize = numElements(row);
  if (count < 0)
    throw std::bad_alloc();
  if (dtype == DFOPS_STRING) {
    std::vector<std::string_view> all(count);
    for (PlacedItem placed : items) {
      Strings strings(*placed.item);
      for (int64_t i = 0; i < strings.size(); ++i)
        all[placed.row * rowSize + i] = strings[i];
    }
    return makeStrings(shape, [&](int64_t i) { return all[i]; });
  }
  int64_t elementSize = dfopsElementSize(dtype);
  TensorRef joined = allocateTensor(elementSize, shape);
  char *start = bytesOf(*joined), *end = start;
  for (PlacedItem placed : count ? items : items.first(0)) {
    toHost(*placed.item);
    char *next = start + placed.row * rowSize * elementSize;
    std::fill(end, next, 0);
    end = std::copy_n(bytesOf(*placed.item),
                      numElements(*placed.item) * elementSize, next);
  }
  std::fill(end, start + count * elementSize, 0);
  return freeze(std::move(joined));
}

TensorRef makeZeros(int64_t dtype, Shape shape) {
  TensorRef zeros = joinItems(dtype, 1, shape, {});
  HeapTensor::from(*zeros).setShape(shape);
  return zeros;
}

/// A copy of the elements from `first` on, which must be on the host.
static TensorRef slice(const DfOpsTensor &tensor, int64_t first, Shape shape) {
  if (!tensor.elementSize) {
    Strings strings(tensor);
    return makeStrings(shape, [&](int64_t i) { return strings[first + i]; });
  }
  TensorRef part = allocateTensor(tensor.elementSize, shape);
  std::copy_n(bytesOf(tensor) + first * tensor.elementSize,
              numElements(shape) * tensor.elementSize, bytesOf(*part));
  return freeze(std::move(part));
}

TensorRef addItems(int64_t dtype, const DfOpsTensor &lhs,
                   const DfOpsTensor &rhs) {
  if (dtype == DFOPS_STRING || dtype == DFOPS_BOOL)
    raiseInvalid("only numbers can be added");
  if (!sameShape(shapeOf(lhs), shapeOf(rhs)))
    raiseInvalid("cannot add items of the shapes ", shapeOf(lhs), " and ",
                 shapeOf(rhs));
  toHost(lhs);
  toHost(rhs);
  TensorRef sum = slice(lhs, 0, shapeOf(lhs));
  getCombineFunction(dtype, DFOPS_COMBINE_ADD, /*broadcast=*/false)(
      sum->data, rhs.data, numElements(rhs));
  return sum;
}

static Shape getRowShape(const DfOpsTensor &batch) {
  if (batch.rank == 0)
    raiseInvalid("a scalar cannot be cut into items");
  return shapeOf(batch).subspan(1);
}

std::vector<TensorRef> unstack(const DfOpsTensor &batch,
                               std::optional<size_t> count) {
  Shape row = getRowShape(batch);
  if (count && int64_t(*count) != batch.dims[0])
    raiseInvalid("there are ", int64_t(*count), " indices for ", batch.dims[0],
                 " rows");
  toHost(batch);
  std::vector<TensorRef> rows(checkItemCount(batch.dims[0]));
  for (int64_t i = 0; i < batch.dims[0]; ++i)
    rows[i] = slice(batch, i * numElements(row), row);
  return rows;
}

int64_t sumLengths(Shape lengths) {
  int64_t sum = 0;
  for (int64_t length : lengths)
    if (length < 0 || __builtin_add_overflow(sum, length, &sum))
      raiseInvalid("an item cannot have the length ", length);
  return sum;
}

std::vector<TensorRef> split(const DfOpsTensor &batch,
                             const DfOpsTensor &lengths) {
  Shape row = getRowShape(batch);
  std::vector<int64_t> all = readVector(lengths, "the lengths");
  if (int64_t sum = sumLengths(all); sum != batch.dims[0])
    raiseInvalid("the lengths add up to ", sum, ", but the tensor has shape ",
                 shapeOf(batch));
  toHost(batch);
  std::vector<TensorRef> parts;
  parts.reserve(all.size());
  int64_t first = 0;
  for (int64_t length : all) {
    parts.push_back(slice(batch, first, concatShapes({&length, 1}, row)));
    first += length * numElements(row);
  }
  return parts;
}

} // namespace dfops::runtime
