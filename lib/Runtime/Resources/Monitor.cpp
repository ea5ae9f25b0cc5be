//===- Monitor.cpp - Resources and waits of other dialects ----------------===//

#include "DfOps/Runtime/Monitor.h"

#include "../Tasks/WaitList.h"
#include "Resource.h"

#include <algorithm>
#include <array>

using namespace dfops::runtime;

namespace {

/// Its wake bit stays set, so that every unlock comes here.
class MonitorResource final
    : public ResourceOf<MonitorResource, DfOpsMutex, Lock> {
public:
  MonitorResource(const DfOpsResource &, std::string title)
      : ResourceOf(std::move(title)) {
    word().store(kMustWake);
  }

  static MonitorResource &of(DfOpsMonitor *handle) {
    return from(reinterpret_cast<DfOpsMutex *>(handle));
  }

  std::optional<Residue> getResidue() override {
    std::lock_guard guard(listLock);
    bool isNew = numLocks == 0 && bytes == decltype(bytes)();
    return isNew ? std::optional<Residue>(0) : std::nullopt;
  }

  DfOpsStatus wait(Call call, const Wait &what, DfOpsAttempt attempt,
                   void *context, void (*endsLock)(void *)) {
    if (call.task.isCancelled())
      return DFOPS_UNWINDING;
    std::unique_lock guard(listLock);
    WaitList<NoRequest>::Entry entry(call.task);
    while (!run(attempt, context)) {
      if (!entry.isWaiting())
        waiters.pushBack(entry);
      if (DfOpsStatus status = call.task.scheduler.wait(call, what, guard))
        return status;
    }
    if (endsLock) {
      release = endsLock;
      ++numLocks;
    }
    return DFOPS_OK;
  }

  int tryOnce(DfOpsAttempt attempt, void *context) {
    std::lock_guard guard(listLock);
    return run(attempt, context);
  }

  void unlock() override {
    Scheduler::note(Observer::Deed::Changes, &object);
    std::lock_guard guard(listLock);
    --numLocks;
    if (release)
      release(bytes.data());
    waiters.wakeAll();
  }

private:
  int run(DfOpsAttempt attempt, void *context) {
    int outcome = attempt(bytes.data(), context);
    if (outcome)
      waiters.wakeAll();
    return outcome;
  }

  SpinLock listLock;
  WaitList<NoRequest> waiters;
  void (*release)(void *) = nullptr;
  int64_t numLocks = 0;
  alignas(16) std::array<char, DFOPS_MONITOR_BYTES> bytes = {};
};

} // namespace

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_MONITOR>() {
  return ResourceKind::of<MonitorResource>("monitor");
}

DfOpsStatus dfopsMonitorWait(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsMonitor *handle, int64_t deadline,
                             const char *action, DfOpsAttempt attempt,
                             void *context, void (*release)(void *)) {
  MonitorResource &monitor = MonitorResource::of(handle);
  return monitor.wait(
      {Task::from(task), site},
      {.action = action, .object = monitor.title, .deadline = deadline},
      attempt, context, release);
}

int dfopsMonitorTry(DfOpsMonitor *handle, DfOpsAttempt attempt, void *context) {
  return MonitorResource::of(handle).tryOnce(attempt, context);
}
