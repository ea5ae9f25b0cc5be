//===- Indexing.cpp - Reading and writing parts of a variable -------------===//
//
// Each write takes some leading axes as one, and finds its rows on that axis.
//
//===----------------------------------------------------------------------===//

#include "DfOps/Runtime/Families/Slices.h"

#include "../../Gpu/Storage.h"
#include "../../Tensor/Combine.h"
#include "../../Tensor/Elements.h"
#include "../../Tensor/Strings.h"
#include "Variable.h"

using namespace dfops::runtime;

namespace {

/// Reads indices of either width.
class Indices {
public:
  explicit Indices(const DfOpsTensor &tensor)
      : tensor(tensor), count(numElements(tensor)) {}
  int64_t size() const { return count; }
  int64_t operator[](int64_t i) const {
    if (tensor.elementSize == sizeof(int32_t))
      return static_cast<const int32_t *>(tensor.data)[i];
    return static_cast<const int64_t *>(tensor.data)[i];
  }

private:
  const DfOpsTensor &tensor;
  int64_t count;
};

/// In place of a row whose update is passed over.
constexpr int64_t kNoRow = -1;

/// Scattered rows miss the cache, and the hardware cannot guess the next.
constexpr int64_t kPrefetchRows = 16;

/// Into the second-level cache, which can await more lines than the first.
void prefetchRow(const char *row, int64_t bytes) {
  for (int64_t offset = 0; offset < std::min<int64_t>(bytes, 512); offset += 64)
    __builtin_prefetch(row + offset, /*write=*/0, /*locality=*/2);
}

void scatterOnHost(CombineFunction combine, DfOpsTensor &table, int64_t rowSize,
                   const Indices &rows, const DfOpsTensor &updates) {
  int64_t rowBytes = rowSize * table.elementSize;
  for (int64_t i = 0; i < rows.size(); ++i) {
    if (i + kPrefetchRows < rows.size() && rows[i + kPrefetchRows] != kNoRow)
      prefetchRow(bytesOf(table) + rows[i + kPrefetchRows] * rowBytes,
                  rowBytes);
    if (rows[i] != kNoRow)
      combine(bytesOf(table) + rows[i] * rowBytes,
              bytesOf(updates) + (updates.rank == 0 ? 0 : i * rowBytes),
              rowSize);
  }
}

/// Strings lie end to end, so all of them move.
TensorRef scatterStrings(const DfOpsTensor &table, int64_t rowSize,
                         const Indices &rows, const DfOpsTensor &updates) {
  Strings old(table), given(updates);
  std::vector<int64_t> winners(old.size() / rowSize, kNoRow);
  for (int64_t i = 0; i < rows.size(); ++i)
    if (rows[i] != kNoRow)
      winners[rows[i]] = i;
  return makeStrings(shapeOf(table), [&](int64_t i) {
    int64_t winner = winners[i / rowSize];
    if (winner == kNoRow)
      return old[i];
    return given[updates.rank == 0 ? 0 : winner * rowSize + i % rowSize];
  });
}

bool holdsIntegerZero(int64_t dtype, const DfOpsTensor &tensor) {
  bool found = false;
  withElementType(dtype, [&]<typename T>() {
    if constexpr (std::is_integral_v<T>) {
      toHost(tensor);
      found = std::ranges::count(elementsOf<const T>(tensor), T(0));
    }
  });
  return found;
}

/// Whether `start + i * stride` is below `bound` for each `i` below `size`.
bool staysInside(int64_t start, int64_t stride, int64_t size, int64_t bound) {
  int64_t last = 0;
  return !__builtin_mul_overflow(size - 1, stride, &last) &&
         !__builtin_add_overflow(last, start, &last) &&
         std::min(start, last) >= 0 && std::max(start, last) < bound;
}

/// The rows of a slice of the first `sizes.size()` axes of `shape`, in order.
std::vector<int64_t> listRows(Shape shape, Shape starts, Shape strides,
                              Shape sizes) {
  std::vector<int64_t> rows = {0};
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    std::vector<int64_t> outer = std::exchange(rows, {});
    rows.reserve(outer.size() * sizes[axis]);
    for (int64_t row : outer)
      for (int64_t i = 0; i < sizes[axis]; ++i)
        rows.push_back(row * shape[axis] + starts[axis] + i * strides[axis]);
  }
  return rows;
}

} // namespace

DfOpsStatus Variable::requireRows(Call call, const DfOpsTensor &indexTensor) {
  if (DfOpsStatus status = requireValue(call, DFOPS_NOT_FOUND))
    return status;
  if (value->rank == 0)
    return call.fail(DFOPS_INVALID_ARGUMENT, title,
                     " holds a scalar, which has no rows");
  if (isOnGpu() && StorageKernels(call, gpu, dtype)
                       .areKnownInside(indexTensor, value->dims[0]))
    return DFOPS_OK;
  toHost(indexTensor);
  Indices indices(indexTensor);
  for (int64_t i = 0; i < indices.size(); ++i)
    if (indices[i] < 0 || indices[i] >= value->dims[0])
      return call.fail(DFOPS_INVALID_ARGUMENT, "index ", indices[i],
                       " at position ", i, " is outside the ", value->dims[0],
                       " rows of ", title);
  return DFOPS_OK;
}

DfOpsStatus Variable::gather(Call call, const DfOpsTensor &indexTensor,
                             DfOpsValue &result) {
  std::lock_guard guard(lock);
  if (DfOpsStatus status = requireRows(call, indexTensor))
    return status;
  Shape rowShape = shapeOf(*value).subspan(1);
  std::vector<int64_t> shape = concatShapes(shapeOf(indexTensor), rowShape);
  Indices indices(indexTensor);
  int64_t rowSize = numElements(rowShape);
  if (dtype == DFOPS_STRING) {
    Strings table(*value);
    result.tensor =
        makeStrings(shape, [&](int64_t i) {
          return table[indices[i / rowSize] * rowSize + i % rowSize];
        }).release();
    return DFOPS_OK;
  }
  TensorRef rows = allocateTensor(value->elementSize, shape);
  if (isOnGpu()) {
    StorageKernels(call, gpu, dtype).gather(*rows, *value, indexTensor);
  } else {
    toHost(*value);
    int64_t rowBytes = rowSize * value->elementSize;
    for (int64_t i = 0; i < indices.size(); ++i) {
      if (i + kPrefetchRows < indices.size())
        prefetchRow(bytesOf(*value) + indices[i + kPrefetchRows] * rowBytes,
                    rowBytes);
      std::copy_n(bytesOf(*value) + indices[i] * rowBytes, rowBytes,
                  bytesOf(*rows) + i * rowBytes);
    }
  }
  result.tensor = freeze(std::move(rows)).release();
  return DFOPS_OK;
}

DfOpsStatus Variable::combineRows(Call call, int64_t combiner, size_t numAxes,
                                  const DfOpsTensor &rows,
                                  const DfOpsTensor &updates, bool skipsSome) {
  if (combiner == DFOPS_COMBINE_DIV && holdsIntegerZero(dtype, updates))
    return call.fail(DFOPS_INVALID_ARGUMENT, "cannot divide ", title,
                     " by zero");
  if (numElements(*value) == 0)
    return DFOPS_OK;
  int64_t rowSize = numElements(shapeOf(*value).subspan(numAxes));
  if (dtype == DFOPS_STRING) {
    value = scatterStrings(*value, rowSize, Indices(rows), updates);
    return DFOPS_OK;
  }
  makeUnique(value);
  if (isOnGpu() && !skipsSome) {
    StorageKernels(call, gpu, dtype)
        .scatter(combiner, *value, rowSize, rows, updates);
    return DFOPS_OK;
  }
  toHost(*value, Access::Write);
  toHost(updates);
  scatterOnHost(getCombineFunction(dtype, combiner, updates.rank == 0), *value,
                rowSize, Indices(rows), updates);
  return DFOPS_OK;
}

DfOpsStatus Variable::combineRows(Call call, int64_t combiner, size_t numAxes,
                                  std::span<int64_t> rows,
                                  const DfOpsTensor &updates) {
  auto count = int64_t(rows.size());
  DfOpsTensor lent = {{}, nullptr, rows.data(), &count, 1, sizeof(int64_t)};
  return combineRows(call, combiner, numAxes, lent, updates,
                     std::ranges::count(rows, kNoRow));
}

DfOpsStatus Variable::scatter(Call call, int64_t combiner,
                              const DfOpsTensor &indices,
                              const DfOpsTensor &updates) {
  std::lock_guard guard(lock);
  if (DfOpsStatus status = requireRows(call, indices))
    return status;
  std::vector<int64_t> wanted =
      concatShapes(shapeOf(indices), shapeOf(*value).subspan(1));
  if (updates.rank != 0 && !sameShape(wanted, shapeOf(updates)))
    return call.fail(DFOPS_INVALID_ARGUMENT, "updates for ", title,
                     " must be a scalar or have shape ", wanted, ", not ",
                     shapeOf(updates));
  return combineRows(call, combiner, 1, indices, updates, /*skipsSome=*/false);
}

DfOpsStatus Variable::scatterNd(Call call, int64_t combiner,
                                const DfOpsTensor &indexTensor,
                                const DfOpsTensor &updates,
                                bool ignoresBadIndices) {
  std::lock_guard guard(lock);
  if (DfOpsStatus status = requireValue(call, DFOPS_NOT_FOUND))
    return status;
  Shape shape = shapeOf(*value), outer = shapeOf(indexTensor);
  int64_t depth = int64_t(outer.size());
  if (outer.size() > 1) {
    depth = outer.back();
    outer = outer.first(outer.size() - 1);
  }
  if (depth < 1 || depth > value->rank)
    return call.fail(DFOPS_INVALID_ARGUMENT, "indices of shape ",
                     shapeOf(indexTensor), " are no coordinates in ", title,
                     ", which has shape ", shape);
  if (std::vector<int64_t> wanted = concatShapes(outer, shape.subspan(depth));
      !sameShape(wanted, shapeOf(updates)))
    return call.fail(DFOPS_INVALID_ARGUMENT, "updates for ", title,
                     " must have shape ", wanted, ", not ", shapeOf(updates));

  toHost(indexTensor);
  Indices indices(indexTensor);
  std::vector<int64_t> rows(numElements(outer));
  for (int64_t i = 0; i < std::ssize(rows); ++i) {
    for (int64_t axis = 0; axis < depth && rows[i] != kNoRow; ++axis) {
      int64_t index = indices[i * depth + axis];
      if (index >= 0 && index < shape[axis])
        rows[i] = int64_t(uint64_t(rows[i]) * shape[axis] + index);
      else if (ignoresBadIndices)
        rows[i] = kNoRow;
      else
        return call.fail(DFOPS_INVALID_ARGUMENT, "index ", index,
                         " at position ", i, " is outside axis ", axis, " of ",
                         title, ", which has shape ", shape);
    }
  }
  return combineRows(call, combiner, depth, rows, updates);
}

DfOpsStatus Variable::assignSlice(Call call, Shape starts, Shape strides,
                                  const DfOpsTensor &slice) {
  std::lock_guard guard(lock);
  if (DfOpsStatus status = requireValue(call, DFOPS_NOT_FOUND))
    return status;
  Shape shape = shapeOf(*value), sizes = shapeOf(slice);
  bool isEmpty = numElements(sizes) == 0,
       fits = sizes.size() == shape.size() && starts.size() == shape.size() &&
              strides.size() == shape.size();
  for (size_t axis = 0; fits && axis < shape.size(); ++axis)
    fits = strides[axis] != 0 &&
           (isEmpty ||
            staysInside(starts[axis], strides[axis], sizes[axis], shape[axis]));
  if (!fits)
    return call.fail(DFOPS_INVALID_ARGUMENT, "a slice of shape ", sizes,
                     " from ", starts, " with strides ", strides,
                     " does not fit ", title, ", which has shape ", shape);
  if (isEmpty)
    return DFOPS_OK;

  // Trailing axes that are written whole make up a row.
  size_t numAxes = shape.size();
  while (numAxes > 0 && sizes[numAxes - 1] == shape[numAxes - 1] &&
         starts[numAxes - 1] == 0)
    --numAxes;
  std::vector<int64_t> counts(sizes.begin(), sizes.first(numAxes).end());
  if (isOnGpu() || dtype == DFOPS_STRING || numAxes == 0 ||
      strides[numAxes - 1] != 1) {
    std::vector<int64_t> rows = listRows(shape, starts, strides, counts);
    return combineRows(call, DFOPS_COMBINE_UPDATE, numAxes, rows, slice);
  }
  // Neighbouring rows are copied at once.
  int64_t rowBytes = numElements(shape.subspan(numAxes)) * value->elementSize,
          runBytes = std::exchange(counts.back(), 1) * rowBytes;
  std::vector<int64_t> runs = listRows(shape, starts, strides, counts);
  makeUnique(value);
  toHost(*value, Access::Write);
  toHost(slice);
  for (int64_t i = 0; i < std::ssize(runs); ++i)
    std::copy_n(bytesOf(slice) + i * runBytes, runBytes,
                bytesOf(*value) + runs[i] * rowBytes);
  return DFOPS_OK;
}

DfOpsStatus dfopsVariableGather(DfOpsTask *task, const DfOpsSite *site,
                                DfOpsVariable *variable, DfOpsTensor *indices,
                                DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).gather(call, *indices, results[0]);
  });
}

DfOpsStatus dfopsVariableScatter(DfOpsTask *task, const DfOpsSite *site,
                                 DfOpsVariable *variable, int64_t combiner,
                                 DfOpsTensor *indices, DfOpsTensor *updates) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).scatter(call, combiner, *indices, *updates);
  });
}

DfOpsStatus dfopsVariableScatterNd(DfOpsTask *task, const DfOpsSite *site,
                                   DfOpsVariable *variable, int64_t combiner,
                                   DfOpsTensor *indices, DfOpsTensor *updates,
                                   int64_t ignoreBadIndices) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).scatterNd(call, combiner, *indices,
                                              *updates, ignoreBadIndices);
  });
}

DfOpsStatus dfopsVariableAssignSlice(DfOpsTask *task, const DfOpsSite *site,
                                     DfOpsVariable *variable,
                                     DfOpsTensor *starts, DfOpsTensor *strides,
                                     DfOpsTensor *slice) {
  return guarded(task, site, [&](Call call) {
    toHost(*starts);
    toHost(*strides);
    return Variable::from(variable).assignSlice(
        call, elementsOf<const int64_t>(*starts),
        elementsOf<const int64_t>(*strides), *slice);
  });
}
