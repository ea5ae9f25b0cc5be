//===- Promise.cpp - Values that one task gives and any task awaits -------===//

#include "../Support/Object.h"
#include "WaitList.h"

#include <algorithm>

using namespace dfops::runtime;

namespace {

class Promise : public Counted<Promise> {
public:
  explicit Promise(std::string_view kinds)
      : kinds(kinds), values(kinds.size()) {}
  ~Promise() { forEachReference(release); }

  DfOpsStatus fulfill(Call call, const DfOpsValue *given) {
    std::lock_guard guard(lock);
    if (std::exchange(fulfilled, true))
      return call.fail(DFOPS_FAILED_PRECONDITION,
                       "the promise is already fulfilled");
    std::copy_n(given, values.size(), values.begin());
    forEachReference(retain);
    waiters.wakeAll();
    return DFOPS_OK;
  }

  DfOpsStatus await(Call call, int64_t deadline, DfOpsValue *results) {
    if (call.task.isCancelled())
      return DFOPS_UNWINDING;
    std::unique_lock guard(lock);
    WaitList<NoRequest>::Entry entry(call.task);
    if (!fulfilled)
      waiters.pushBack(entry);
    Wait wait{.action = "for ",
              .object = "a promise",
              .deadline = deadline,
              .followsOthers = true};
    while (!fulfilled)
      if (DfOpsStatus status = call.task.scheduler.wait(call, wait, guard))
        return status;
    forEachReference(retain);
    std::ranges::copy(values, results);
    return DFOPS_OK;
  }

private:
  void forEachReference(void (*function)(DfOpsObject *)) {
    for (size_t i = 0; i < kinds.size(); ++i)
      if (kinds[i] == DFOPS_OWNS_REFERENCE)
        function(static_cast<DfOpsObject *>(values[i].pointer));
  }

  SpinLock lock;
  bool fulfilled = false;
  std::string_view kinds;
  std::vector<DfOpsValue> values;
  WaitList<NoRequest> waiters;
};

} // namespace

DfOpsStatus dfopsPromiseCreate(DfOpsTask *task, const DfOpsSite *site,
                               const char *contents, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    results[0].pointer = static_cast<DfOpsObject *>(new Promise(contents));
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsPromiseFulfill(DfOpsTask *task, const DfOpsSite *site,
                                DfOpsObject *promise,
                                const DfOpsValue *values) {
  return guarded(task, site, [&](Call call) {
    return static_cast<Promise *>(promise)->fulfill(call, values);
  });
}

DfOpsStatus dfopsPromiseAwait(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsObject *promise, int64_t deadline,
                              DfOpsValue *results) {
  return static_cast<Promise *>(promise)->await({Task::from(task), site},
                                                deadline, results);
}
