//===- Random.cpp - Tensors of random numbers -----------------------------===//
//
// Numbers come in groups, each from blocks of its own, so any core can make any
// group.
//
//===----------------------------------------------------------------------===//

#include "DfOps/Runtime/Families/Random.h"

#include "../Tasks/Task.h"
#include "Draws.h"

using namespace dfops::runtime;

namespace {

template <typename T>
constexpr int kBlocksPerTruncatedGroup = 64 * kGroupSize<T>;

template <typename T>
Group<T> drawTruncatedNormal(Philox &stream) {
  Philox own = stream;
  stream.skip(kBlocksPerTruncatedGroup<T>);
  Group<T> group;
  for (int count = 0; count < kGroupSize<T>;)
    for (Working<T> number : drawNormal<T>(own))
      if (count < kGroupSize<T> && std::abs(number) < 2)
        group[count++] = number;
  return group;
}

struct Draw {
  Philox stream;
  void *data;
};

/// A `DfOpsBody` for `dfopsShareWork`, whose rounds are numbers.
template <typename T, auto drawGroup, int blocksPerGroup>
DfOpsStatus fillSlice(DfOpsTask *, const DfOpsValue *values, DfOpsValue *) {
  int64_t first = values[1].bits, end = first + values[2].bits;
  const Draw &draw = *static_cast<const Draw *>(values[3].pointer);
  Philox stream = draw.stream;
  stream.skip(first / kGroupSize<T> * blocksPerGroup);
  auto *numbers = static_cast<T *>(draw.data);
  for (int64_t next = first; next < end;)
    for (Working<T> number : drawGroup(stream))
      if (next < end)
        numbers[next++] = T(number);
  return DFOPS_OK;
}

template <typename T>
DfOpsBody chooseBody(int64_t distribution) {
  if (distribution == DFOPS_UNIFORM)
    return fillSlice<T, drawUniform<T>, 1>;
  if (distribution == DFOPS_NORMAL)
    return fillSlice<T, drawNormal<T>, 1>;
  return fillSlice<T, drawTruncatedNormal<T>, kBlocksPerTruncatedGroup<T>>;
}

DfOpsBody chooseBody(int64_t distribution, int64_t dtype) {
  switch (dtype) {
  case DFOPS_F16:
    return chooseBody<_Float16>(distribution);
  case DFOPS_BF16:
    return chooseBody<BFloat16>(distribution);
  case DFOPS_F32:
    return chooseBody<float>(distribution);
  case DFOPS_F64:
    return chooseBody<double>(distribution);
  case DFOPS_I32:
    return fillSlice<uint32_t, drawUniform<uint32_t>, 1>;
  default:
    return fillSlice<uint64_t, drawUniform<uint64_t>, 1>;
  }
}

} // namespace

DfOpsStatus dfopsRandomDraw(DfOpsTask *task, const DfOpsSite *site,
                            int64_t distribution, int64_t dtype,
                            DfOpsTensor *stream, int64_t rank,
                            const DfOpsValue *values, DfOpsValue *results) {
  if (DfOpsStatus status = dfopsAllocate(task, site, dfopsElementSize(dtype),
                                         rank, values, results))
    return status;
  TensorRef numbers(std::exchange(results[0].tensor, nullptr));
  return guarded(task, site, [&](Call) {
    Draw draw{readStream(*stream), numbers->data};
    DfOpsValue capture = {.pointer = &draw};
    // A number costs about as much as this many elements of a plain kernel.
    constexpr int64_t kCost = 8;
    int64_t count = numElements(*numbers);
    dfopsShareWork(task, chooseBody(distribution, dtype), count,
                   kGroupSize<float>, count * kCost, 1, &capture);
    results[0].tensor = freeze(std::move(numbers)).release();
    return DFOPS_OK;
  });
}
