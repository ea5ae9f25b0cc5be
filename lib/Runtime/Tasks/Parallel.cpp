//===- Parallel.cpp - One task for each index -----------------------------===//
//
// Workers claim indices one at a time. There is a worker for each index up to a
// point; past it, more are added whenever claiming stalls, so that a million
// short bodies need few threads and bodies that wait for each other all start.
//
//===----------------------------------------------------------------------===//

#include "ChildTask.h"

#include <algorithm>

using namespace dfops::runtime;

namespace {

constexpr int64_t kInitialWorkers = 64;
constexpr int64_t kStallNanoseconds = 1'000'000;
/// Workers that are busy, not parked, may still be polling for a later index.
constexpr int kBusyStallsBeforeGrowing = 100;

struct Loop {
  bool hasUnclaimed() const {
    return next.load(std::memory_order_relaxed) < count;
  }

  DfOpsBody body;
  uint64_t count;
  std::span<const DfOpsValue> captures;
  Task &parent;
  std::atomic<uint64_t> next = 0;
};

class Worker final : public ChildTask {
public:
  Worker(Call call, Loop &loop)
      : ChildTask(call), loop(loop), arguments(loop.captures.size() + 1) {
    std::ranges::copy(loop.captures, arguments.begin() + 1);
  }

private:
  DfOpsStatus run() override {
    while (!std::atomic_ref(cancelled).load(std::memory_order_relaxed) ||
           dfopsPoll(this) == DFOPS_OK) {
      uint64_t index = loop.next.fetch_add(1, std::memory_order_relaxed);
      if (index >= loop.count)
        return DFOPS_OK;
      if (index + 1 == loop.count)
        Scheduler::wake(loop.parent);
      arguments[0].bits = int64_t(index);
      if (DfOpsStatus status = loop.body(this, arguments.data(), nullptr))
        return status;
    }
    return DFOPS_UNWINDING;
  }

  Loop &loop;
  std::vector<DfOpsValue> arguments;
};

class Team {
public:
  Team(Call call, Loop &loop)
      : call(call), loop(loop), scheduler(call.task.scheduler) {}

  ~Team() {
    awaitEnd();
    for (Task *worker : workers)
      delete static_cast<Worker *>(worker);
  }

  /// Returns once every index is claimed, or with a failure.
  DfOpsStatus startAll() {
    if (!grow(kInitialWorkers) && workers.empty())
      return ChildTask::failToStart(call);
    int stalls = 0;
    while (workers.size() < loop.count && loop.hasUnclaimed()) {
      uint64_t claimed = loop.next;
      int64_t deadline = scheduler.now() + kStallNanoseconds;
      if (scheduler.wait(call,
                         {.action = "", .object = "", .deadline = deadline}) ==
          DFOPS_UNWINDING)
        return DFOPS_UNWINDING;
      if (loop.next != claimed) {
        stalls = 0;
        continue;
      }
      auto parked = int64_t(scheduler.countParked(workers));
      bool allParked = parked == std::ssize(workers);
      if (!allParked && ++stalls % kBusyStallsBeforeGrowing != 0)
        continue;
      size_t before = workers.size();
      if (!grow(std::max(parked, kInitialWorkers)) && allParked &&
          workers.size() == before)
        return ChildTask::failToStart(call);
    }
    return DFOPS_OK;
  }

  void cancel() {
    for (Task *worker : workers)
      scheduler.cancel(*worker);
  }

private:
  bool grow(int64_t extra) {
    workers.reserve(workers.size() + extra);
    for (; extra > 0 && workers.size() < loop.count && loop.hasUnclaimed();
         --extra) {
      auto worker = std::make_unique<Worker>(call, loop);
      if (!worker->start(call.task))
        return false;
      workers.push_back(worker.release());
    }
    return true;
  }

  void awaitEnd() {
    scheduler.join(call, {.action = "for ",
                          .object = "its parallel tasks",
                          .tasks = workers,
                          .cancellable = false});
  }

  Call call;
  Loop &loop;
  Scheduler &scheduler;
  std::vector<Task *> workers;
};

} // namespace

DfOpsStatus dfopsParallel(DfOpsTask *task, const DfOpsSite *site,
                          DfOpsBody body, int64_t count, int64_t numCaptures,
                          const DfOpsValue *values) {
  Task &parent = Task::from(task);
  Loop loop{body,
            uint64_t(std::max<int64_t>(count, 0)),
            {values, size_t(numCaptures)},
            parent};
  {
    Team team({parent, site}, loop);
    if (DfOpsStatus status =
            guarded(task, site, [&](Call) { return team.startAll(); })) {
      team.cancel();
      return status;
    }
  }
  return parent.isCancelled() ? DFOPS_UNWINDING : DFOPS_OK;
}
