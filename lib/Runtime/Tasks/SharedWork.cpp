//===- SharedWork.cpp - One kernel on all cores ---------------------------===//
//
// The caller never waits for a helper to start: it claims slices too, and a
// helper that comes late finds none. So sharing costs little when the other
// cores are busy.
//
//===----------------------------------------------------------------------===//

#include "Crew.h"
#include "Scheduler.h"

#include <algorithm>
#include <alloca.h>

using namespace dfops::runtime;

namespace {

/// Ahead of the captures: the slice's number, start and size.
constexpr size_t kSliceArguments = 3;

struct Work {
  void runSlice(int64_t slice) const {
    auto *arguments = static_cast<DfOpsValue *>(
        alloca((kSliceArguments + captures.size()) * sizeof(DfOpsValue)));
    arguments[0].bits = slice;
    arguments[1].bits = slice * sliceSize;
    arguments[2].bits = std::min(sliceSize, size - slice * sliceSize);
    std::ranges::copy(captures, arguments + kSliceArguments);
    body(nullptr, arguments, nullptr);
  }

  DfOpsBody body;
  std::span<const DfOpsValue> captures;
  int64_t size, sliceSize;
};

/// Each thread starts on a part of its own, and so finds in its cache what it
/// touched in the kernel before.
struct SharedWork : Crew::Errand {
  SharedWork(Work work, int numSlices, int numThreads)
      : work(work), numSlices(numSlices), numThreads(numThreads),
        unclaimed(~uint64_t(0) >> (DFOPS_MAX_SLICES - numSlices)) {}

  void help(int helper) override {
    int count = 0;
    // One that is late may have the number of a later errand.
    helper %= numThreads;
    for (int slice = helper * numSlices / numThreads;
         slice < (helper + 1) * numSlices / numThreads && run(slice); ++slice)
      ++count;
    while (uint64_t left = unclaimed.load())
      count += run(std::bit_width(left) - 1);
    numDone += count;
  }

  bool run(int slice) {
    uint64_t bit = uint64_t(1) << slice;
    if (!(unclaimed.fetch_and(~bit) & bit))
      return false;
    work.runSlice(slice);
    return true;
  }

  Work work;
  int numSlices, numThreads;
  std::atomic<uint64_t> unclaimed;
  std::atomic<int> numDone = 0;
};

int64_t divideUp(int64_t dividend, int64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

} // namespace

int64_t dfopsShareWork(DfOpsTask *task, DfOpsBody body, int64_t size,
                       int64_t granule, int64_t cost, int64_t numCaptures,
                       const DfOpsValue *values) {
  Work work{body, {values, size_t(numCaptures)}, size, size};
  if (cost < DFOPS_LEAST_SHARED_WORK || size <= 0) {
    work.runSlice(0);
    return 1;
  }
  int64_t wanted =
      std::min<int64_t>(DFOPS_MAX_SLICES, cost / (DFOPS_LEAST_SHARED_WORK / 4));
  work.sliceSize = divideUp(divideUp(size, wanted), granule) * granule;
  int numSlices = int(divideUp(size, work.sliceSize));

  Scheduler &scheduler = Task::from(task).scheduler;
  Crew::Loan helpers(scheduler.getCrew(), numSlices - 1);
  Ref<SharedWork> shared(
      helpers.size() == 0
          ? nullptr
          : new (std::nothrow) SharedWork(work, numSlices, helpers.size() + 1));
  if (!shared) {
    for (int slice = 0; slice < numSlices; ++slice)
      work.runSlice(slice);
    return numSlices;
  }
  helpers.send(*shared, scheduler.getThreads());
  shared->help(0);
  for (int spins = 0; shared->numDone != numSlices; ++spins)
    spins < 1000 ? relax() : std::this_thread::yield();
  return numSlices;
}
