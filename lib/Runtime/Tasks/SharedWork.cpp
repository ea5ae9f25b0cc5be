//===- SharedWork.cpp - One kernel on all cores ---------------------------===//
//
// The caller never waits for a helper to start: it claims slices too, and a
// helper that comes late finds none. So sharing costs little when the other
// cores are busy.
//
//===----------------------------------------------------------------------===//

#include "../Support/Object.h"
#include "Scheduler.h"

#include <algorithm>
#include <alloca.h>
#include <pthread.h>

using namespace dfops::runtime;

namespace {

/// Of all sessions, since they share the cores.
std::atomic<int64_t> freeCores = 0;

[[gnu::constructor]] void countFreeCores() {
  static const int64_t numOthers = countCores() - 1;
  freeCores = numOthers;
  // No thread of a child would give back the cores that its parent had lent.
  pthread_atfork(nullptr, nullptr, [] { freeCores = numOthers; });
}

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

/// Outlives the call if a helper is late.
struct SharedWork : Counted<SharedWork> {
  SharedWork(Work work, int64_t numSlices) : work(work), numSlices(numSlices) {}

  void claimSlices() {
    for (int64_t slice = next++; slice < numSlices; slice = next++) {
      work.runSlice(slice);
      ++numDone;
    }
  }

  static void help(void *argument) {
    Ref<SharedWork> shared(static_cast<SharedWork *>(argument));
    shared->claimSlices();
  }

  Work work;
  int64_t numSlices;
  std::atomic<int64_t> next = 0, numDone = 0;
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
  int64_t numSlices = divideUp(size, work.sliceSize);

  Ref<SharedWork> shared(new (std::nothrow) SharedWork(work, numSlices));
  if (!shared) {
    for (int64_t slice = 0; slice < numSlices; ++slice)
      work.runSlice(slice);
    return numSlices;
  }
  int64_t borrowed = freeCores.exchange(0),
          numHelpers = std::min(borrowed, numSlices - 1);
  freeCores += borrowed - numHelpers;
  for (int64_t i = 0; i < numHelpers; ++i) {
    retain(shared.get());
    if (!Task::from(task).scheduler.getThreads().start(
            {SharedWork::help, shared.get()}))
      release(shared.get());
  }
  shared->claimSlices();
  for (int spins = 0; shared->numDone != numSlices; ++spins)
    spins < 1000 ? relax() : std::this_thread::yield();
  freeCores += numHelpers;
  return numSlices;
}
