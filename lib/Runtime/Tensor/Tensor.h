//===- Tensor.h - Counted, copy-on-write tensors --------------------------===//
//
// A tensor is writable while one function works on it, and frozen once it is
// shared. Only the holder of the last reference may write a frozen one.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TENSOR_TENSOR_H
#define DFOPS_LIB_RUNTIME_TENSOR_TENSOR_H

#include "HeapTensor.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dfops::runtime {

/// Far above any real memory, and far enough below 2^63 to add to.
inline constexpr int64_t kMaxTensorBytes = int64_t(1) << 46;

inline Shape shapeOf(const DfOpsTensor &tensor) {
  return {tensor.dims, size_t(tensor.rank)};
}
/// The type's rank must be known.
inline Shape shapeOf(const DfOpsType &type) {
  return {type.dims, size_t(type.rank)};
}
inline Shape shapeOf(const DfOpsValue *values, int64_t rank) {
  return {&values->bits, size_t(rank)};
}

/// Wraps around on overflow, which no allocated tensor has.
inline int64_t numElements(Shape shape) {
  uint64_t count = 1;
#pragma GCC unroll 1
  for (int64_t dim : shape)
    count *= dim;
  return int64_t(count);
}
inline int64_t numElements(const DfOpsTensor &tensor) {
  return numElements(shapeOf(tensor));
}

template <typename T>
std::span<T> elementsOf(const DfOpsTensor &tensor) {
  return {static_cast<T *>(tensor.data), size_t(numElements(tensor))};
}

inline char *bytesOf(const DfOpsTensor &tensor) {
  return static_cast<char *>(tensor.data);
}

/// Whether values of the type travel in `DfOpsValue::bits`.
inline bool isNumber(const DfOpsType &type) {
  return type.rank == 0 && type.dtype != DFOPS_STRING;
}

inline bool hasStaticShape(const DfOpsType &type) {
  return type.rank != DFOPS_UNKNOWN_SIZE &&
         !std::ranges::count(shapeOf(type), DFOPS_UNKNOWN_SIZE);
}

/// The number of elements, or -1 if the shape is negative or absurd.
int64_t checkedNumElements(Shape shape);
/// Strings are their offsets, and then as many bytes as the last one says.
size_t countBytes(const DfOpsTensor &tensor);
bool sameShape(Shape lhs, Shape rhs);
bool fits(Shape shape, const DfOpsType &type);
std::vector<int64_t> concatShapes(Shape outer, Shape inner);

/// What owns the tensor's elements, or null if they are not counted.
inline HeapTensor *getOwner(const DfOpsTensor &tensor) {
  if (!isCounted(tensor.storage))
    return nullptr;
  HeapTensor *storage = HeapTensor::from(tensor.storage);
  return storage->viewed ? &HeapTensor::from(*storage->viewed) : storage;
}

/// Makes the elements valid at `tensor.data`.
inline void toHost(const DfOpsTensor &tensor, Access access = Access::Read) {
  HeapTensor *owner = getOwner(tensor);
  if (!owner)
    return;
  if (access == Access::Write)
    owner->isBlank = false;
  if (Mirror *mirror = owner->mirror.load(std::memory_order_acquire))
    mirror->updateHost(access);
}

/// Leaves a tensor that nobody else uses with only its host memory.
void dropMirror(DfOpsTensor &tensor);

// All of these throw `std::bad_alloc` if the result is too large.

TensorRef allocateTensor(int64_t elementSize, Shape shape);
TensorRef copyTensor(const DfOpsTensor &tensor);
TensorRef retainTensor(DfOpsTensor *tensor);
/// Marks a new tensor as safe to share without a copy.
inline TensorRef freeze(TensorRef tensor) {
  HeapTensor::from(*tensor).frozen = true;
  HeapTensor::from(*tensor).isBlank = false;
  return tensor;
}
/// Replaces the tensor with a copy unless nobody else can see its data.
void makeUnique(TensorRef &tensor);

/// A frozen tensor of `numberAt(0)`, `numberAt(1)` and so on.
template <typename T, typename NumberAt>
TensorRef makeNumbers(Shape shape, NumberAt numberAt) {
  TensorRef tensor = allocateTensor(sizeof(T), shape);
  int64_t i = 0;
  for (T &element : elementsOf<T>(*tensor))
    element = T(numberAt(i++));
  return freeze(std::move(tensor));
}

template <typename T>
TensorRef makeVector(std::span<const T> elements) {
  int64_t size = std::ssize(elements);
  return makeNumbers<T>({&size, 1}, [&](int64_t i) { return elements[i]; });
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TENSOR_TENSOR_H
