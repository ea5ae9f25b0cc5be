//===- Total.cpp - The sum of what an accumulator was given ---------------===//

#include "Total.h"

#include "../../Tensor/Combine.h"
#include "../../Tensor/Elements.h"
#include "../Packing.h"

#include <utility>

using namespace dfops::runtime;

static void divide(const DfOpsTensor &tensor, int64_t dtype, int64_t start,
                   int64_t size, int64_t divisor) {
  withElementType(dtype, [&]<typename T>() {
    using Wide = std::conditional_t<sizeof(T) == sizeof(double), double, float>;
    if constexpr (!std::is_integral_v<T>)
      for (T &item : elementsOf<T>(tensor).subspan(start, size))
        item = T(Wide(item) / Wide(divisor));
  });
}

TensorRef Total::getIndices() const {
  int64_t size = std::ssize(indices);
  TensorRef tensor = allocateTensor(sizeof(int64_t), {&size, 1});
  std::ranges::copy(indices, elementsOf<int64_t>(*tensor).begin());
  return freeze(std::move(tensor));
}

void Total::add(const DfOpsTensor &value) {
  if (sum) {
    makeUnique(sum);
    getCombineFunction(dtype, DFOPS_COMBINE_ADD, false)(sum->data, value.data,
                                                        numElements(value));
  } else {
    sum = copyElements(value, 0, shapeOf(value));
  }
  ++count;
}

void Total::addRows(std::span<const int64_t> newIndices,
                    const DfOpsTensor &rows) {
  constexpr int64_t kAbsent = -1;
  struct Source {
    int64_t oldRow, newRow;
  };
  std::vector<Source> sources;
  for (size_t i = 0, j = 0; i < indices.size() || j < newIndices.size();) {
    bool hasOld = i < indices.size(), hasNew = j < newIndices.size(),
         takesOld = hasOld && (!hasNew || indices[i] <= newIndices[j]),
         takesNew = hasNew && (!hasOld || newIndices[j] <= indices[i]);
    sources.push_back(
        {takesOld ? int64_t(i++) : kAbsent, takesNew ? int64_t(j++) : kAbsent});
  }

  int64_t numRows = std::ssize(sources);
  Shape rowShape = shapeOf(rows).subspan(1);
  TensorRef merged =
      allocateTensor(rows.elementSize, concatShapes({&numRows, 1}, rowShape));
  std::vector<int64_t> mergedIndices(numRows), mergedCounts(numRows);
  int64_t rowSize = numRows ? numElements(rowShape) : 0,
          rowBytes = rowSize * rows.elementSize;
  CombineFunction addRow = getCombineFunction(dtype, DFOPS_COMBINE_ADD, false);
  for (int64_t i = 0; i < numRows; ++i) {
    auto [oldRow, newRow] = sources[i];
    char *target = bytesOf(*merged) + i * rowBytes;
    bool isNew = oldRow == kAbsent;
    std::copy_n(isNew ? bytesOf(rows) + newRow * rowBytes
                      : bytesOf(*sum) + oldRow * rowBytes,
                rowBytes, target);
    if (!isNew && newRow != kAbsent)
      addRow(target, bytesOf(rows) + newRow * rowBytes, rowSize);
    mergedIndices[i] = isNew ? newIndices[newRow] : indices[oldRow];
    mergedCounts[i] = (isNew ? 0 : counts[oldRow]) + (newRow != kAbsent);
  }
  sum = freeze(std::move(merged));
  indices = std::move(mergedIndices);
  counts = std::move(mergedCounts);
  ++count;
}

TensorRef Total::take(bool wantsMean) {
  if (wantsMean) {
    makeUnique(sum);
    int64_t size = numElements(*sum), numRows = std::ssize(counts);
    if (numRows == 0)
      divide(*sum, dtype, 0, size, count);
    for (int64_t i = 0; i < numRows; ++i)
      divide(*sum, dtype, i * (size / numRows), size / numRows, counts[i]);
  }
  return std::exchange(*this, Total(dtype)).sum;
}

void Total::save(State &state) const {
  state.addNumber("count", count);
  if (count == 0)
    return;
  state.add("sum", dtype, retainTensor(sum.get()));
  state.addNumbers("indices", indices);
  state.addNumbers("counts", counts);
}

void Total::load(const State &state, bool isSparse) {
  auto isCount = [](int64_t number) {
    return number > 0 && number < INT64_MAX / 2;
  };
  count = state.getNumber("count");
  if (count == 0)
    return;
  requireAgreement(isCount(count), "count");
  sum = freeze(
      copyTensor(*state.get("sum", {dtype, DFOPS_UNKNOWN_SIZE, nullptr})));
  std::ranges::copy(state.getNumbers("indices"), std::back_inserter(indices));
  std::ranges::copy(state.getNumbers("counts"), std::back_inserter(counts));
  requireAgreement(isSparse
                       ? sum->rank > 0 && sum->dims[0] == std::ssize(indices)
                       : indices.empty(),
                   "indices");
  requireAgreement(counts.size() == indices.size() &&
                       std::ranges::all_of(counts, isCount),
                   "counts");
}
