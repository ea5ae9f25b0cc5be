//===- Parallel.cpp - One task for each index -----------------------------===//
//
// Workers claim indices one at a time. Each first starts a successor, which
// gets a thread only once one is free. So a million short bodies need few
// workers, and bodies that wait for each other all start.
//
//===----------------------------------------------------------------------===//

#include "ChildTask.h"

#include <algorithm>

using namespace dfops::runtime;

namespace {

/// With a schedule, time is virtual and every worker costs each choice.
constexpr int64_t kFirstWorkersInTurns = 64, kFirstWorkers = 1024;
constexpr int64_t kStallInTurns = 1'000'000, kStall = 50'000'000;
/// After so many stalls with no room for a worker, the loop fails.
constexpr int kMostStallsWithoutRoom = 20;

struct Loop {
  bool hasUnclaimed() const {
    return next.load(std::memory_order_relaxed) < count;
  }
  /// Returns whether there was room.
  bool addWorker();
  /// Lets workers start each other again, whenever claiming stalls.
  DfOpsStatus supervise();

  const Call call;
  const DfOpsBody body;
  const int64_t traits;
  const uint64_t count;
  const std::span<const DfOpsValue> captures;
  Scope group = {};
  std::atomic<int64_t> numWorkers = 0, mostWorkers = 0;
  /// The workers that have yet to start their successors.
  std::atomic<int> numSpares = 0;
  alignas(64) std::atomic<uint64_t> next = 0;
};

class Worker final : public ChildTask {
public:
  explicit Worker(Loop &loop) noexcept
      : ChildTask(loop.call, /*isMember=*/true), loop(loop) {
    std::ranges::copy(loop.captures, getArguments() + 1);
  }

private:
  DfOpsValue *getArguments() {
    return reinterpret_cast<DfOpsValue *>(this + 1);
  }

  DfOpsStatus run() override {
    for (bool isFirst = true;; isFirst = false) {
      if (std::atomic_ref(cancelled).load(std::memory_order_relaxed) &&
          dfopsPoll(this) != DFOPS_OK)
        return DFOPS_UNWINDING;
      uint64_t index = loop.next.fetch_add(1, std::memory_order_relaxed);
      if (index >= loop.count)
        return DFOPS_OK;
      if (isFirst && loop.hasUnclaimed())
        addSuccessors();
      if (index + 1 == loop.count && loop.numSpares == 0)
        Scheduler::wake(loop.call.task);
      uint32_t before = numSuspensions;
      getArguments()->bits = int64_t(index);
      if (DfOpsStatus status = loop.body(this, getArguments(), nullptr))
        return status;
      // With a schedule, which task gets an index must not depend on it.
      if (scheduler.takesTurns() && loop.numSpares > 0)
        return DFOPS_OK;
      if (numSuspensions == before || scheduler.takesTurns())
        continue;
      // Bodies wait and yet end, so more of them would only wait longer.
      loop.mostWorkers = kFirstWorkers;
      if (loop.numSpares > 0 && loop.numWorkers <= kFirstWorkers) {
        --loop.numWorkers;
        return DFOPS_OK;
      }
    }
  }

  /// When many wait, each core gets a line of successors to start.
  void addSuccessors() {
    int wanted =
        loop.numWorkers > kFirstWorkersInTurns && !scheduler.takesTurns()
            ? countCores()
            : 1;
    if (loop.numWorkers < loop.mostWorkers && loop.addWorker() &&
        loop.numSpares <= wanted)
      loop.addWorker();
    if (--loop.numSpares == 0)
      Scheduler::wake(loop.call.task);
  }

  Loop &loop;
};

bool Loop::addWorker() {
  ++numWorkers;
  ++numSpares;
  try {
    std::unique_ptr<Worker> worker(
        new (ChildTask::NumValues{captures.size() + 1}) Worker(*this));
    if (call.task.scheduler.start(*worker, group, traits))
      return worker.release();
  } catch (const std::bad_alloc &) {
    // As if there were no stack.
  }
  --numWorkers;
  --numSpares;
  return false;
}

DfOpsStatus Loop::supervise() {
  Scheduler &scheduler = call.task.scheduler;
  bool takesTurns = scheduler.takesTurns();
  mostWorkers = takesTurns ? kFirstWorkersInTurns : INT64_MAX;
  if (!addWorker())
    return ChildTask::failToStart(call);
  for (int numStalls = 0; hasUnclaimed();) {
    if (numSpares > 0) {
      scheduler.awaitMembers(call, "its parallel tasks");
      if (call.task.isCancelled())
        break;
      continue;
    }
    uint64_t claimed = next;
    int64_t deadline = scheduler.now() + (takesTurns ? kStallInTurns : kStall);
    while (hasUnclaimed() && scheduler.now() < deadline)
      if (DfOpsStatus status =
              scheduler.wait(call, {"for ", "its parallel tasks", deadline});
          status != DFOPS_OK && status != DFOPS_DEADLINE_EXCEEDED)
        return status;
    mostWorkers = takesTurns ? 2 * numWorkers : INT64_MAX;
    if (next != claimed || !hasUnclaimed() || addWorker())
      numStalls = 0;
    else if (++numStalls == kMostStallsWithoutRoom)
      return ChildTask::failToStart(call);
  }
  return DFOPS_OK;
}

} // namespace

DfOpsStatus dfopsParallel(DfOpsTask *task, const DfOpsSite *site,
                          DfOpsBody body, int64_t traits, int64_t count,
                          int64_t numCaptures, const DfOpsValue *values) {
  Task &parent = Task::from(task);
  if (count <= 0)
    return parent.isCancelled() ? DFOPS_UNWINDING : DFOPS_OK;
  Loop loop{{parent, site},
            body,
            traits,
            uint64_t(count),
            {values, size_t(numCaptures)}};
  loop.group.forwardsErrors = true;
  Scheduler &scheduler = parent.scheduler;
  scheduler.enterScope(parent, loop.group);
  DfOpsStatus status =
      guarded(task, site, [&](Call) { return loop.supervise(); });
  if (status != DFOPS_OK)
    scheduler.cancelScope(parent);
  while (scheduler.awaitMembers(loop.call, "its parallel tasks")) {
  }
  return scheduler.unwindScope(parent, status);
}
