//===- Promise.cpp - Values that one task gives and any task awaits -------===//

#include "../Support/Object.h"
#include "Selection.h"
#include "WaitList.h"

#include <algorithm>

using namespace dfops::runtime;

namespace {

class Promise : public Counted<Promise> {
public:
  explicit Promise(std::string_view kinds)
      : kinds(kinds), values(kinds.size()) {}
  /// One that `size` others fulfill together.
  explicit Promise(int64_t size)
      : fulfilled(size == 0), size(size), numPending(size) {}
  ~Promise() { forEachReference(release); }

  DfOpsStatus fulfill(Call call, const DfOpsValue *given) {
    std::unique_lock guard(lock);
    if (fulfilled)
      return call.fail(DFOPS_FAILED_PRECONDITION,
                       "the promise is already fulfilled");
    std::copy_n(given, values.size(), values.begin());
    forEachReference(retain);
    announce(guard);
    return DFOPS_OK;
  }

  DfOpsStatus add(Call call, Promise &member, int64_t &rank) {
    {
      std::lock_guard guard(lock);
      if (numAdded == size)
        return call.fail(DFOPS_FAILED_PRECONDITION,
                         "the group has room for only ", size, " promises");
      rank = numAdded++;
    }
    Scheduler::note(Observer::Deed::Changes,
                    static_cast<DfOpsObject *>(&member));
    std::unique_lock guard(member.lock);
    if (member.fulfilled) {
      guard.unlock();
      arrive();
    } else {
      member.groups.emplace_back().reset(this);
      retain(this);
    }
    return DFOPS_OK;
  }

  DfOpsStatus await(Call call, int64_t deadline, DfOpsValue *results) {
    if (call.task.isCancelled())
      return DFOPS_UNWINDING;
    std::unique_lock guard(lock);
    WaitList<NoRequest>::Entry onStack(call.task);
    std::unique_ptr<WaitList<NoRequest>::Entry> offStack;
    if (!fulfilled && call.task.sharesStack())
      offStack = std::make_unique<WaitList<NoRequest>::Entry>(call.task);
    if (!fulfilled)
      waiters.pushBack(offStack ? *offStack : onStack);
    Wait wait{.action = "for ",
              .object = "a promise",
              .deadline = deadline,
              .followsOthers = true};
    while (!fulfilled)
      if (DfOpsStatus status = call.task.scheduler.wait(call, wait, guard))
        return status;
    if (!Case::of(call.task).choose())
      return DFOPS_UNWINDING;
    forEachReference(retain);
    std::ranges::copy(values, results);
    return DFOPS_OK;
  }

private:
  /// Lets go of the lock.
  void announce(std::unique_lock<SpinLock> &guard) {
    fulfilled = true;
    waiters.wakeAll();
    std::vector<Ref<Promise>> told = std::move(groups);
    guard.unlock();
    for (const Ref<Promise> &group : told)
      group->arrive();
  }

  void arrive() {
    Scheduler::note(Observer::Deed::Changes, static_cast<DfOpsObject *>(this));
    std::unique_lock guard(lock);
    if (--numPending == 0)
      announce(guard);
  }

  void forEachReference(void (*function)(DfOpsObject *)) {
    for (size_t i = 0; i < kinds.size(); ++i)
      if (kinds[i] == DFOPS_OWNS_REFERENCE)
        function(static_cast<DfOpsObject *>(values[i].pointer));
  }

  SpinLock lock;
  bool fulfilled = false;
  int64_t size = 0, numPending = 0, numAdded = 0;
  /// Those that it has been added to.
  std::vector<Ref<Promise>> groups;
  std::string_view kinds;
  std::vector<DfOpsValue> values;
  WaitList<NoRequest> waiters;
};

} // namespace

DfOpsStatus dfopsPromiseCreate(DfOpsTask *task, const DfOpsSite *site,
                               const char *contents, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    results[0].pointer =
        static_cast<DfOpsObject *>(new Promise(std::string_view(contents)));
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsPromiseAll(DfOpsTask *task, const DfOpsSite *site,
                            int64_t size, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    if (size < 0)
      return call.fail(DFOPS_INVALID_ARGUMENT, "a group cannot have the size ",
                       size);
    results[0].pointer = static_cast<DfOpsObject *>(new Promise(size));
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsPromiseAdd(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsObject *all, DfOpsObject *member,
                            DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return static_cast<Promise *>(all)->add(
        call, *static_cast<Promise *>(member), results[0].bits);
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
  return guarded(task, site, [&](Call call) {
    return static_cast<Promise *>(promise)->await(call, deadline, results);
  });
}
