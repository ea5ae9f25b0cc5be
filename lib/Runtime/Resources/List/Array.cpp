//===- Array.cpp - Arrays whose items are written once --------------------===//

#include "Items.h"

#include "../../Support/SpinLock.h"
#include "../../Tasks/Task.h"

#include "DfOps/Runtime/Families/Lists.h"

#include <map>
#include <mutex>
#include <numeric>
#include <unordered_map>

using namespace dfops::runtime;

/// All of it needs `lock`.
struct DfOpsArray : Counted<DfOpsArray> {
  struct Slot {
    /// Null while it is zeros, and once a read has freed it.
    TensorRef item;
    /// Full once it is written or read.
    PartialShape shape;
    bool wasRead = false;
  };
  using Slots = std::unordered_map<int64_t, Slot>;

  DfOpsArray(int64_t dtype, PartialShape shape, int64_t size, int64_t flags)
      : dtype(dtype), size(size), flags(flags), shape(std::move(shape)) {}

  void write(Shape indices, std::span<TensorRef> items);
  /// Gives the items to `join`, and marks them as read unless that fails.
  template <typename Join>
  void read(Shape indices, Join join);
  Ref<DfOpsArray> makeGradient(Shape outer) const;

  const int64_t dtype;
  int64_t size, flags;
  PartialShape shape;
  /// How many items a split wrote. The concat of its gradient stops there.
  std::optional<int64_t> numSplit;
  bool isGradient = false, isClosed = false;
  /// Only those that an op has touched, so that a size allocates nothing.
  Slots slots;
  std::map<std::string, Ref<DfOpsArray>, std::less<>> gradients;
  SpinLock lock;

private:
  /// The slot as the op that has made `changes` sees it.
  Slot &stage(Slots &changes, int64_t index) const;
  void commit(Slots &changes);
};

DfOpsArray::Slot &DfOpsArray::stage(Slots &changes, int64_t index) const {
  auto [staged, isNew] = changes.try_emplace(index);
  if (auto old = slots.find(index); isNew && old != slots.end())
    staged->second = {old->second.item ? retainTensor(old->second.item.get())
                                       : nullptr,
                      old->second.shape, old->second.wasRead};
  return staged->second;
}

void DfOpsArray::commit(Slots &changes) {
  // What is left are the slots that were there before.
  slots.merge(changes);
  for (auto &[index, slot] : changes)
    slots.at(index) = std::move(slot);
}

void DfOpsArray::write(Shape indices, std::span<TensorRef> items) {
  Slots changes;
  PartialShape newShape = shape;
  int64_t newSize = size;
  for (size_t i = 0; i < indices.size(); ++i) {
    int64_t index = indices[i];
    if (index < 0 || (index >= size && !(flags & DFOPS_ARRAY_GROWS)))
      raiseInvalid("cannot write item ", index, " of an array of ", size);
    newSize = std::max(newSize, checkItemCount(checkItemCount(index) + 1));
    Shape own = shapeOf(*items[i]);
    newShape.check(own);
    if (flags & DFOPS_ARRAY_SAME_SHAPES)
      newShape.refine(own);
    Slot &slot = stage(changes, index);
    if (slot.wasRead || (slot.shape.hasRank() && !isGradient))
      raiseInvalid("cannot write item ", index, ", which has been ",
                   slot.wasRead ? "read" : "written");
    slot.shape.refine(own);
    slot.item = slot.item ? addItems(dtype, *slot.item, *items[i])
                          : std::move(items[i]);
  }
  commit(changes);
  shape = std::move(newShape);
  size = newSize;
}

template <typename Join>
void DfOpsArray::read(Shape indices, Join join) {
  Slots changes;
  std::vector<TensorRef> items;
  items.reserve(indices.size());
  int64_t newSize = size;
  bool readsOnce = flags & DFOPS_ARRAY_READS_ONCE;
  for (int64_t index : indices) {
    // A gradient may be made before the last write to its array.
    if (index < 0 || (index >= size && !isGradient))
      raiseInvalid("cannot read item ", index, " of an array of ", size);
    newSize = std::max(newSize, checkItemCount(checkItemCount(index) + 1));
    Slot &slot = stage(changes, index);
    if (std::exchange(slot.wasRead, true) && readsOnce)
      raiseInvalid("cannot read item ", index, " again, as a read freed it");
    if (!slot.shape.hasRank())
      slot.shape = shape;
    if (!slot.shape.isFull())
      raiseInvalid("item ", index, " is not written, and its shape ",
                   shape.str(), " is not fully known");
    if (!slot.item)
      slot.item = makeZeros(dtype, slot.shape.get());
    items.push_back(readsOnce ? std::move(slot.item)
                              : retainTensor(slot.item.get()));
  }
  join(items);
  commit(changes);
  size = newSize;
}

Ref<DfOpsArray> DfOpsArray::makeGradient(Shape outer) const {
  auto prepend = [&](const PartialShape &inner) {
    return inner.hasRank() ? PartialShape(concatShapes(outer, inner.get()))
                           : inner;
  };
  Ref<DfOpsArray> gradient(new DfOpsArray(dtype, prepend(shape), size,
                                          (flags & DFOPS_ARRAY_SAME_SHAPES) |
                                              DFOPS_ARRAY_READS_ONCE));
  gradient->isGradient = true;
  gradient->numSplit = numSplit;
  for (const auto &[index, slot] : slots)
    gradient->slots[index].shape = prepend(slot.shape);
  return gradient;
}

namespace {

template <typename Body>
DfOpsStatus withOpenArray(DfOpsTask *task, const DfOpsSite *site,
                          DfOpsArray *array, Body body) {
  return guarded(task, site, [&](Call call) {
    std::lock_guard guard(array->lock);
    if (array->isClosed)
      return call.fail(DFOPS_INVALID_ARGUMENT, "the array is closed");
    body();
    return DFOPS_OK;
  });
}

std::vector<int64_t> countUpTo(size_t count) {
  std::vector<int64_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// A shape that no item tells must be known from elsewhere.
Shape getRowShape(const PartialShape &row) {
  if (!row.isFull())
    raise(DFOPS_UNIMPLEMENTED, "there are no items, and their shape ",
          row.str(), " is not fully known");
  return row.get();
}

} // namespace

DfOpsStatus dfopsArrayNew(DfOpsTask *task, const DfOpsSite *site, int64_t size,
                          int64_t flags, int64_t dtype, int64_t rank,
                          const DfOpsValue *values, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    results[0].pointer = new DfOpsArray(dtype, PartialShape::read(rank, values),
                                        checkItemCount(size), flags);
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsArraySize(DfOpsTask *task, const DfOpsSite *site,
                           DfOpsArray *array, DfOpsValue *results) {
  return withOpenArray(task, site, array,
                       [&] { results[0].bits = array->size; });
}

DfOpsStatus dfopsArrayRead(DfOpsTask *task, const DfOpsSite *site,
                           DfOpsArray *array, int64_t index,
                           DfOpsValue *results) {
  return withOpenArray(task, site, array, [&] {
    TensorRef item;
    array->read({&index, 1}, [&](std::span<TensorRef> items) {
      item = std::move(items[0]);
    });
    results[0].tensor = item.release();
  });
}

DfOpsStatus dfopsArrayWrite(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsArray *array, int64_t index,
                            DfOpsTensor *item) {
  return withOpenArray(task, site, array, [&] {
    TensorRef held = retainTensor(item);
    array->write({&index, 1}, {&held, 1});
  });
}

DfOpsStatus dfopsArrayGather(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsArray *array, DfOpsTensor *indices,
                             DfOpsTensor *shape, DfOpsValue *results) {
  return withOpenArray(task, site, array, [&] {
    PartialShape row = shape ? PartialShape::read(shape) : array->shape;
    array->shape.refine(row);
    TensorRef batch;
    array->read(readVector(*indices, "the indices"),
                [&](std::span<TensorRef> items) {
                  std::vector<PlacedItem> placed;
                  for (TensorRef &item : items) {
                    row.refine(shapeOf(*item));
                    placed.push_back({int64_t(placed.size()), item.get()});
                  }
                  batch = joinItems(array->dtype, int64_t(items.size()),
                                    getRowShape(row), placed);
                });
    results[0].tensor = batch.release();
  });
}

DfOpsStatus dfopsArrayScatter(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsArray *array, DfOpsTensor *indices,
                              DfOpsTensor *batch) {
  return withOpenArray(task, site, array, [&] {
    std::vector<int64_t> targets = readVector(*indices, "the indices");
    std::vector<TensorRef> rows = unstack(*batch, targets.size());
    array->write(targets, rows);
  });
}

DfOpsStatus dfopsArrayConcat(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsArray *array, DfOpsTensor *shape,
                             DfOpsValue *results) {
  return withOpenArray(task, site, array, [&] {
    PartialShape each = shape ? PartialShape::read(shape) : array->shape,
                 row = each.dropFirst();
    TensorRef joined, given;
    int64_t count =
        array->isGradient ? array->numSplit.value_or(array->size) : array->size;
    array->read(countUpTo(count), [&](std::span<TensorRef> items) {
      std::vector<int64_t> lengths;
      for (TensorRef &item : items) {
        each.check(shapeOf(*item));
        row.refine(PartialShape(shapeOf(*item)).dropFirst());
        lengths.push_back(item->dims[0]);
      }
      int64_t numRows = sumLengths(lengths), start = 0;
      std::vector<PlacedItem> placed;
      for (TensorRef &item : items)
        placed.push_back(
            {std::exchange(start, start + item->dims[0]), item.get()});
      joined = joinItems(array->dtype, numRows, getRowShape(row), placed);
      given = makeVector(lengths);
    });
    results[0].tensor = joined.release();
    results[1].tensor = given.release();
  });
}

DfOpsStatus dfopsArraySplit(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsArray *array, DfOpsTensor *batch,
                            DfOpsTensor *lengths) {
  return withOpenArray(task, site, array, [&] {
    std::vector<TensorRef> parts = split(*batch, *lengths);
    if (auto count = int64_t(parts.size()); count < array->size)
      raiseInvalid("there are ", count, " lengths for an array of ",
                   array->size);
    array->write(countUpTo(parts.size()), parts);
    if (!array->isGradient)
      array->numSplit = parts.size();
  });
}

DfOpsStatus dfopsArrayGradient(DfOpsTask *task, const DfOpsSite *site,
                               DfOpsArray *array, const char *source,
                               DfOpsTensor *shape, DfOpsValue *results) {
  return withOpenArray(task, site, array, [&] {
    // This also keeps a chain of gradients from growing without bound.
    if (array->isGradient)
      raiseInvalid("an array of gradients has no gradients of its own");
    PartialShape outer =
        shape ? PartialShape::read(shape) : PartialShape(Shape());
    if (!outer.isFull())
      raiseInvalid("the axes to put first must be known, unlike ", outer.str());
    Ref<DfOpsArray> &gradient = array->gradients[source];
    if (!gradient)
      gradient = array->makeGradient(outer.get());
    array->flags &= ~DFOPS_ARRAY_GROWS;
    retain(gradient.get());
    results[0].pointer = gradient.get();
  });
}

void dfopsArrayClose(DfOpsArray *array) {
  std::lock_guard guard(array->lock);
  array->isClosed = true;
  array->slots.clear();
}
