//===- Tensor.cpp - Counted, copy-on-write tensors ------------------------===//

#include "Tensor.h"

#include "../Support/LargeBlocks.h"
#include "../Tasks/Task.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace dfops::runtime;

namespace {

HeapTensor *countedStorage(const DfOpsTensor &tensor) {
  return isCounted(tensor.storage) ? HeapTensor::from(tensor.storage) : nullptr;
}

/// Takes over the caller's reference to the storage of `tensor`, and returns it
/// with the tensor's data and shape if nobody else has one.
TensorRef reuseStorage(Ref<DfOpsObject> &reference, const DfOpsTensor &tensor) {
  HeapTensor *storage = countedStorage(tensor);
  if (!storage || !storage->isExclusive())
    return nullptr;
  if (storage != &tensor) {
    storage->setShape(shapeOf(tensor));
    storage->data = tensor.data;
  }
  return TensorRef(HeapTensor::from(reference.release()));
}

/// A frozen tensor with the data of `tensor`, shared where that is safe.
TensorRef shareAs(const DfOpsTensor &tensor, Shape shape) {
  HeapTensor *storage = countedStorage(tensor);
  if (!storage || !storage->frozen) {
    TensorRef copy = copyTensor(tensor);
    HeapTensor::from(&copy->object)->setShape(shape);
    return freeze(std::move(copy));
  }
  if (storage->data == tensor.data && sameShape(shapeOf(*storage), shape))
    return retainTensor(storage);
  TensorRef result = HeapTensor::create(tensor.elementSize, shape, 0);
  HeapTensor *view = &HeapTensor::from(*result);
  view->viewed =
      retainTensor(storage->viewed ? storage->viewed.get() : storage);
  view->data = tensor.data;

  return freeze(std::move(result));
}

} // namespace

namespace dfops::runtime {

int64_t checkedNumElements(Shape shape) {
  int64_t count = 1;
  bool overflow = false, empty = false;
  for (int64_t dim : shape) {
    if (dim < 0)
      return -1;
    empty |= dim == 0;
    overflow |= __builtin_mul_overflow(count, dim, &count);
  }
  if (empty)
    return 0;
  return overflow || count > kMaxTensorBytes ? -1 : count;
}

size_t countBytes(const DfOpsTensor &tensor) {
  int64_t count = numElements(tensor);
  if (tensor.elementSize)
    return count * tensor.elementSize;
  return (count + 1) * sizeof(int64_t) +
         static_cast<const int64_t *>(tensor.data)[count];
}

bool sameShape(Shape lhs, Shape rhs) { return std::ranges::equal(lhs, rhs); }

bool fits(Shape shape, const DfOpsType &type) {
  return type.rank == DFOPS_UNKNOWN_SIZE ||
         std::ranges::equal(
             shape, shapeOf(type), [](int64_t dim, int64_t wanted) {
               return wanted == DFOPS_UNKNOWN_SIZE || dim == wanted;
             });
}

std::vector<int64_t> concatShapes(Shape outer, Shape inner) {
  std::vector<int64_t> shape(outer.size() + inner.size());
  std::ranges::copy(inner, std::ranges::copy(outer, shape.begin()).out);
  return shape;
}

HeapTensor *HeapTensor::createLarge(size_t dataBytes) {
  constexpr size_t kCacheLine = 64;
  // DLPack's, so that the host gets it without a copy. A small one is cheaper
  // to copy then than to pad always.
  constexpr size_t kForHost = 256, kMostBytesCopied = 1024;
  size_t alignment = dataBytes > kMostBytesCopied ? kForHost : kCacheLine;
  size_t space = dataBytes + alignment - alignof(HeapTensor);
  size_t bytes = sizeof(HeapTensor) + space;
  auto *tensor = bytes < LargeBlocks::kLeastBytes
                     ? new (operator new(bytes))
                           HeapTensor(destroy < operator delete>)
                     : new (LargeBlocks::allocate(bytes))
                           HeapTensor(destroy<LargeBlocks::free>);
  std::align(alignment, dataBytes, tensor->data, space);
  return tensor;
}

void HeapTensor::setLargeShape(Shape shape) {
  auto copy = std::make_unique<int64_t[]>(shape.size());
  std::ranges::copy(shape, copy.get());
  largeDims = std::move(copy);
  dims = largeDims.get();
  rank = int64_t(shape.size());
}

void dropMirror(DfOpsTensor &tensor) {
  toHost(tensor, Access::Write);
  delete HeapTensor::from(tensor).mirror.exchange(nullptr);
}

TensorRef allocateTensor(int64_t elementSize, Shape shape) {
  int64_t count = checkedNumElements(shape);
  if (count < 0 || count * elementSize > kMaxTensorBytes)
    throw std::bad_alloc();
  return HeapTensor::create(elementSize, shape, count * elementSize);
}

TensorRef copyTensor(const DfOpsTensor &tensor) {
  size_t bytes = countBytes(tensor);
  TensorRef copy =
      HeapTensor::create(tensor.elementSize, shapeOf(tensor), bytes);
  HeapTensor *owner = getOwner(tensor);
  Mirror *mirror =
      owner ? owner->mirror.load(std::memory_order_acquire) : nullptr;
  if (!mirror || bytes == 0 || !mirror->copyAway(tensor, *copy))
    std::copy_n(bytesOf(tensor), bytes, bytesOf(*copy));
  return copy;
}

TensorRef retainTensor(DfOpsTensor *tensor) {
  retain(&tensor->object);
  return TensorRef(tensor);
}

void makeUnique(TensorRef &tensor) {
  if (!HeapTensor::from(&tensor->object)->isExclusive())
    tensor = freeze(copyTensor(*tensor));
}

} // namespace dfops::runtime

int64_t dfopsRank(DfOpsTensor *tensor) { return tensor->rank; }
int64_t dfopsNumElements(DfOpsTensor *tensor) { return numElements(*tensor); }

DfOpsStatus dfopsAllocate(DfOpsTask *task, const DfOpsSite *site,
                          int64_t elementSize, int64_t rank,
                          const DfOpsValue *values, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    Shape shape = shapeOf(values, rank);
    for (int64_t dim : shape)
      if (dim < 0)
        return call.fail(DFOPS_INVALID_ARGUMENT,
                         "a tensor cannot have the size ", dim);
    results[0].tensor = allocateTensor(elementSize, shape).release();
    HeapTensor::from(*results[0].tensor).isBlank = true;
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsFreeze(DfOpsTask *task, const DfOpsSite *site,
                        DfOpsTensor *tensor, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    Ref<DfOpsObject> consumed(tensor->storage);
    TensorRef reused = reuseStorage(consumed, *tensor);
    results[0].tensor = (reused ? freeze(std::move(reused))
                                : shareAs(*tensor, shapeOf(*tensor)))
                            .release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsThaw(DfOpsTask *task, const DfOpsSite *site,
                      DfOpsTensor *tensor, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    Ref<DfOpsObject> consumed(tensor->storage);
    TensorRef result = reuseStorage(consumed, *tensor);
    if (!result)
      result = copyTensor(*tensor);
    HeapTensor::from(&result->object)->frozen = false;
    // Code without GPUs does not say when it writes.
    if (call.task.context.module->numGpus == 0)
      toHost(*result, Access::Write);
    results[0].tensor = result.release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsCheckShape(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsTensor *tensor, int64_t rank,
                            const DfOpsValue *values) {
  return guarded(task, site, [&](Call call) {
    if (fits(shapeOf(*tensor), {0, rank, &values->bits}))
      return DFOPS_OK;
    return call.fail(DFOPS_INVALID_ARGUMENT, "expected shape ",
                     shapeOf(values, rank), " but the tensor has shape ",
                     shapeOf(*tensor));
  });
}

DfOpsStatus dfopsReshape(DfOpsTask *task, const DfOpsSite *site,
                         DfOpsTensor *tensor, DfOpsTensor *shape,
                         DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    toHost(*shape);
    Shape dims = elementsOf<const int64_t>(*shape);
    if (checkedNumElements(dims) != numElements(*tensor))
      return call.fail(DFOPS_INVALID_ARGUMENT, "cannot reshape ",
                       shapeOf(*tensor), " to ", dims);
    results[0].tensor = shareAs(*tensor, dims).release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsDim(DfOpsTask *task, const DfOpsSite *site,
                     DfOpsTensor *tensor, int64_t axis, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    if (axis < 0 || axis >= tensor->rank)
      return call.fail(DFOPS_INVALID_ARGUMENT, "shape ", shapeOf(*tensor),
                       " has no axis ", axis);
    results[0].bits = tensor->dims[axis];
    return DFOPS_OK;
  });
}
