//===- Streams.cpp - A variable as a position in a random stream ----------===//

#include "DfOps/Runtime/Families/Random.h"

#include "../../Support/Philox.h"
#include "Variable.h"

#include <random>

using namespace dfops::runtime;

static constexpr std::array<int64_t, 1> kPositionShape = {3};

static TensorRef toTensor(const Philox &stream) {
  TensorRef position = allocateTensor(sizeof(uint64_t), kPositionShape);
  std::ranges::copy(std::array{stream.low, stream.high, stream.key},
                    elementsOf<uint64_t>(*position).begin());
  return freeze(std::move(position));
}

static Philox startStream(const DfOpsValue *seeds) {
  if (seeds[0].bits || seeds[1].bits)
    return {.key = uint64_t(seeds[0].bits), .high = uint64_t(seeds[1].bits)};
  std::random_device device;
  std::uniform_int_distribution<uint64_t> anyBits;
  return {.key = anyBits(device), .high = anyBits(device)};
}

DfOpsStatus Variable::reserveRandom(Call call, uint64_t blocks,
                                    const DfOpsValue *seeds,
                                    DfOpsValue &result) {
  std::lock_guard guard(lock);
  if (!initialized && seeds) {
    value = toTensor(startStream(seeds));
    setInitialized(true);
  }
  if (DfOpsStatus status = requireValue(call, DFOPS_NOT_FOUND))
    return status;
  if (!sameShape(shapeOf(*value), kPositionShape))
    return call.fail(DFOPS_INVALID_ARGUMENT, title, " has shape ",
                     shapeOf(*value),
                     ", but a position in a random stream has three numbers");
  toHost(*value);
  std::span position = elementsOf<const uint64_t>(*value);
  Philox stream{.key = position[2], .low = position[0], .high = position[1]};
  stream.skip(blocks);
  result.tensor = std::exchange(value, toTensor(stream)).release();
  return DFOPS_OK;
}

DfOpsStatus dfopsRandomReserve(DfOpsTask *task, const DfOpsSite *site,
                               DfOpsVariable *variable, int64_t blocks,
                               int64_t isSeeded, const DfOpsValue *values,
                               DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).reserveRandom(
        call, blocks, isSeeded ? values : nullptr, results[0]);
  });
}
