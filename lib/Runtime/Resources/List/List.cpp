//===- List.cpp - Lists of tensors ----------------------------------------===//

#include "Items.h"
#include "SharedVector.h"

#include "../../Tasks/Task.h"

#include "DfOps/Runtime/Families/Lists.h"

#include <numeric>

using namespace dfops::runtime;

/// Only the holder of its last reference may change one.
struct DfOpsList : Counted<DfOpsList> {
  DfOpsList(int64_t dtype, PartialShape shape, int64_t limit)
      : dtype(dtype), limit(limit), shape(std::move(shape)) {}
  DfOpsList(const DfOpsList &other)
      : Counted(), dtype(other.dtype), limit(other.limit), depth(other.depth),
        shape(other.shape), items(other.items) {}

  bool holdsLists() const { return dtype == DFOPS_ITEMS_ARE_LISTS; }

  int64_t dtype, limit;
  /// No lists are nested in it more deeply than this.
  int64_t depth = 0;
  PartialShape shape;
  SharedVector items;
};

namespace {

using ListRef = Ref<DfOpsList>;

/// Bounds the recursion of adding and freeing.
constexpr int64_t kDeepestNesting = 32;

DfOpsList &asList(DfOpsObject &item) { return static_cast<DfOpsList &>(item); }
const DfOpsTensor &asTensor(DfOpsObject &item) {
  return *HeapTensor::from(&item);
}
ObjectRef asItem(TensorRef tensor) {
  return ObjectRef(&tensor.release()->object);
}

ListRef makeWritable(ListRef list) {
  return isUnique(list.get()) ? std::move(list) : ListRef(new DfOpsList(*list));
}

/// Runs `change` on the consumed list, or on a copy, and gives that.
template <typename Change>
DfOpsStatus update(DfOpsTask *task, const DfOpsSite *site, DfOpsList *consumed,
                   DfOpsValue *results, Change change) {
  return guarded(task, site, [&](Call) {
    ListRef list = makeWritable(ListRef(consumed));
    change(*list);
    results[0].pointer = list.release();
    return DFOPS_OK;
  });
}

void checkDType(const DfOpsList &list, int64_t dtype) {
  if (list.dtype != dtype)
    raiseInvalid("the list was made for items of another element type");
}

void checkIndex(const DfOpsList &list, int64_t index) {
  if (index < 0 || index >= list.items.size())
    raiseInvalid("index ", index, " is outside a list of ", list.items.size(),
                 " items");
}

/// Sets an item, and makes room for it.
void put(DfOpsList &list, int64_t index, ObjectRef item) {
  if (!list.holdsLists())
    list.shape.check(shapeOf(asTensor(*item)));
  else if ((list.depth = std::max(list.depth, asList(*item).depth + 1)) >
           kDeepestNesting)
    raise(DFOPS_RESOURCE_EXHAUSTED, "lists are nested more than ",
          kDeepestNesting, " deep");
  if (checkItemCount(index) >= list.items.size())
    list.items.resize(checkItemCount(index + 1));
  list.items.set(index, std::move(item));
}

PartialShape getItemShape(const DfOpsList &list, const DfOpsTensor *given) {
  PartialShape shape = PartialShape::read(given);
  shape.refine(list.shape);
  return shape;
}

Shape requireFull(const PartialShape &shape) {
  if (!shape.isFull())
    raiseInvalid("no item that is set completes the shape ", shape.str());
  return shape.get();
}

/// If the item is unset, `mayInfer` lets another tell its shape.
ObjectRef read(const DfOpsList &list, int64_t index, const DfOpsTensor *given,
               bool mayInfer) {
  if (DfOpsObject *item = list.items.get(index))
    return share(item);
  if (list.holdsLists())
    raiseInvalid("item ", index, " of a list of lists is not set");
  PartialShape shape = getItemShape(list, given);
  if (mayInfer && !shape.isFull())
    list.items.forEach([&](int64_t, DfOpsObject &item) {
      shape.refine(shapeOf(asTensor(item)));
      return false;
    });
  return asItem(makeZeros(list.dtype, requireFull(shape)));
}

void addTo(DfOpsList &sum, const DfOpsList &other) {
  checkDType(other, sum.dtype);
  if (sum.items.size() != other.items.size())
    raiseInvalid("cannot add lists of ", sum.items.size(), " and ",
                 other.items.size(), " items");
  sum.shape.refine(other.shape);
  sum.limit = DFOPS_UNKNOWN_SIZE;
  sum.depth = std::max(sum.depth, other.depth);
  sum.items.mergeWith(other.items, [&](DfOpsObject &lhs, DfOpsObject &rhs) {
    if (!sum.holdsLists())
      return asItem(addItems(sum.dtype, asTensor(lhs), asTensor(rhs)));
    ObjectRef inner(new DfOpsList(asList(lhs)));
    addTo(asList(*inner), asList(rhs));
    return inner;
  });
}

void setToZeros(DfOpsList &list) {
  list.limit = DFOPS_UNKNOWN_SIZE;
  ObjectRef zeros;
  SharedVector(list.items).forEach([&](int64_t index, DfOpsObject &item) {
    if (list.holdsLists()) {
      zeros.reset(new DfOpsList(asList(item)));
      setToZeros(asList(*zeros));
    } else if (Shape shape = shapeOf(asTensor(item));
               !zeros || !sameShape(shape, shapeOf(asTensor(*zeros)))) {
      zeros = asItem(makeZeros(list.dtype, shape));
    }
    list.items.set(index, share(zeros.get()));
    return true;
  });
}

std::vector<PlacedItem> getSetItems(const DfOpsList &list) {
  std::vector<PlacedItem> placed;
  list.items.forEach([&](int64_t index, DfOpsObject &item) {
    placed.push_back({index, &asTensor(item)});
    return true;
  });
  return placed;
}

/// The length of each item, for a concatenation of `shape`s.
std::vector<int64_t> getLengths(const DfOpsList &list,
                                const PartialShape &shape,
                                std::span<const PlacedItem> set,
                                const DfOpsTensor *unsetLengths) {
  int64_t usual = shape.hasRank() ? shape.get()[0] : DFOPS_UNKNOWN_SIZE;
  if (!set.empty() && std::ranges::all_of(set, [&](PlacedItem placed) {
        return placed.item->dims[0] == set[0].item->dims[0];
      }))
    usual = set[0].item->dims[0];
  std::vector<int64_t> lengths;
  if (unsetLengths && int64_t(set.size()) < list.items.size())
    lengths = readVector(*unsetLengths, "the lengths of unset items");
  auto numGiven = int64_t(lengths.size());
  for (int64_t i = numGiven; usual < 0 && i < list.items.size(); ++i)
    if (!list.items.get(i))
      raiseInvalid("item ", i, " is not set, and nothing tells its length");
  lengths.resize(list.items.size(), usual);
  for (PlacedItem placed : set)
    lengths[placed.row] = placed.item->dims[0];
  return lengths;
}

} // namespace

DfOpsStatus dfopsListNew(DfOpsTask *task, const DfOpsSite *site, int64_t size,
                         DfOpsTensor *shape, int64_t limit, int64_t dtype,
                         int64_t rank, const DfOpsValue *values,
                         DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    ListRef list(new DfOpsList(dtype, PartialShape::read(rank, values), limit));
    list->shape.refine(PartialShape::read(shape));
    list->items.resize(checkItemCount(size));
    results[0].pointer = list.release();
    return DFOPS_OK;
  });
}

int64_t dfopsListSize(DfOpsList *list) { return list->items.size(); }

DfOpsStatus dfopsListShape(DfOpsTask *task, const DfOpsSite *site,
                           DfOpsList *list, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    const int64_t unknown = DFOPS_UNKNOWN_SIZE;
    bool hasRank = list->shape.hasRank();
    TensorRef shape =
        makeVector(hasRank ? list->shape.get() : Shape(&unknown, 1));
    if (!hasRank)
      HeapTensor::from(*shape).setShape({});
    results[0].tensor = shape.release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsListResize(DfOpsTask *task, const DfOpsSite *site,
                            int64_t size, DfOpsList *list,
                            DfOpsValue *results) {
  return update(task, site, list, results, [&](DfOpsList &own) {
    own.items.resize(checkItemCount(size));
  });
}

// The next three hold their other operand first, as it may be the list itself.

DfOpsStatus dfopsListAdd(DfOpsTask *task, const DfOpsSite *site,
                         DfOpsList *other, DfOpsList *list,
                         DfOpsValue *results) {
  ObjectRef held = share(other);
  return update(task, site, list, results,
                [&](DfOpsList &sum) { addTo(sum, *other); });
}

DfOpsStatus dfopsListSet(DfOpsTask *task, const DfOpsSite *site, int64_t dtype,
                         int64_t index, DfOpsObject *item, int64_t grows,
                         DfOpsList *list, DfOpsValue *results) {
  ObjectRef held = share(item);
  return update(task, site, list, results, [&](DfOpsList &own) {
    checkDType(own, dtype);
    if (!grows)
      checkIndex(own, index);
    put(own, index, std::move(held));
  });
}

DfOpsStatus dfopsListPush(DfOpsTask *task, const DfOpsSite *site, int64_t dtype,
                          DfOpsObject *item, DfOpsList *list,
                          DfOpsValue *results) {
  ObjectRef held = share(item);
  return update(task, site, list, results, [&](DfOpsList &own) {
    checkDType(own, dtype);
    if (own.limit >= 0 && own.items.size() >= own.limit)
      raiseInvalid("the list has reached its limit of ", own.limit, " items");
    put(own, own.items.size(), std::move(held));
  });
}

DfOpsStatus dfopsListZerosLike(DfOpsTask *task, const DfOpsSite *site,
                               DfOpsList *list, DfOpsValue *results) {
  return update(task, site, list, results, setToZeros);
}

DfOpsStatus dfopsListGet(DfOpsTask *task, const DfOpsSite *site, int64_t dtype,
                         int64_t index, DfOpsTensor *shape, DfOpsList *list,
                         DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    checkIndex(*list, index);
    checkDType(*list, dtype);
    results[0].pointer = read(*list, index, shape, /*mayInfer=*/true).release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsListPop(DfOpsTask *task, const DfOpsSite *site, int64_t dtype,
                         DfOpsTensor *shape, DfOpsList *list,
                         DfOpsValue *results) {
  return update(task, site, list, results, [&](DfOpsList &own) {
    checkDType(own, dtype);
    int64_t last = own.items.size() - 1;
    if (last < 0)
      raiseInvalid("cannot pop from an empty list");
    ObjectRef item = read(own, last, shape, /*mayInfer=*/false);
    own.items.resize(last);
    results[1].pointer = item.release();
  });
}

DfOpsStatus dfopsListGather(DfOpsTask *task, const DfOpsSite *site,
                            int64_t dtype, DfOpsTensor *indices,
                            DfOpsTensor *shape, DfOpsList *list,
                            DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    checkDType(*list, dtype);
    std::vector<PlacedItem> set;
    int64_t count = 0;
    if (indices) {
      for (int64_t index : readVector(*indices, "the indices")) {
        checkIndex(*list, index);
        if (DfOpsObject *item = list->items.get(index))
          set.push_back({count, &asTensor(*item)});
        ++count;
      }
    } else {
      set = getSetItems(*list);
      count = list->items.size();
    }
    PartialShape row = getItemShape(*list, shape);
    for (PlacedItem placed : set)
      row.refine(shapeOf(*placed.item));
    results[0].tensor =
        joinItems(dtype, count, requireFull(row), set).release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsListScatter(DfOpsTask *task, const DfOpsSite *site,
                             int64_t dtype, DfOpsTensor *indices,
                             DfOpsTensor *batch, DfOpsList *list,
                             DfOpsValue *results) {
  return update(task, site, list, results, [&](DfOpsList &own) {
    checkDType(own, dtype);
    std::vector<int64_t> targets;
    if (indices)
      targets = readVector(*indices, "the indices");
    std::vector<TensorRef> rows =
        unstack(*batch, indices ? std::optional(targets.size()) : std::nullopt);
    own.shape.check(shapeOf(*batch).subspan(1));
    for (size_t i = 0; i < rows.size(); ++i)
      put(own, indices ? targets[i] : int64_t(i), asItem(std::move(rows[i])));
  });
}

DfOpsStatus dfopsListConcat(DfOpsTask *task, const DfOpsSite *site,
                            int64_t dtype, DfOpsTensor *shape,
                            DfOpsTensor *unsetLengths, DfOpsList *list,
                            DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    checkDType(*list, dtype);
    PartialShape item = getItemShape(*list, shape), row = item.dropFirst();
    std::vector<PlacedItem> set = getSetItems(*list);
    for (PlacedItem placed : set) {
      item.check(shapeOf(*placed.item));
      row.refine(PartialShape(shapeOf(*placed.item)).dropFirst());
    }
    std::vector<int64_t> lengths = getLengths(*list, item, set, unsetLengths);
    int64_t numRows = sumLengths(lengths);
    TensorRef given = makeVector(lengths);
    std::vector<int64_t> starts(lengths.size());
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(),
                        int64_t(0));
    for (PlacedItem &placed : set)
      placed.row = starts[placed.row];
    results[0].tensor =
        joinItems(dtype, numRows, requireFull(row), set).release();
    results[1].tensor = given.release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsListSplit(DfOpsTask *task, const DfOpsSite *site,
                           int64_t dtype, DfOpsTensor *batch,
                           DfOpsTensor *lengths, DfOpsList *list,
                           DfOpsValue *results) {
  return update(task, site, list, results, [&](DfOpsList &own) {
    checkDType(own, dtype);
    std::vector<TensorRef> parts = split(*batch, *lengths);
    own.shape.dropFirst().check(shapeOf(*batch).subspan(1));
    for (size_t i = 0; i < parts.size(); ++i)
      put(own, int64_t(i), asItem(std::move(parts[i])));
  });
}
