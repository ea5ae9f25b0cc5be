//===- Mutex.cpp - The slow paths of a mutex ------------------------------===//
//
// Waking a locker clears the wake bit, so that other tasks keep to the inline
// path meanwhile. The woken task sets it again if others still wait.
//
//===----------------------------------------------------------------------===//

#include "Mutex.h"

using namespace dfops::runtime;

static constexpr int kLongestPause = 256;
static constexpr int64_t kFairnessNanoseconds = 1'000'000;

std::optional<Residue> Mutex::getResidue() {
  // An unlock needs no handle, and is over only once it has let go of the list.
  std::lock_guard guard(listLock);
  return word().load() <= kMustWake ? std::optional<Residue>(0) : std::nullopt;
}

uintptr_t Mutex::wakeBit() const {
  return lockers.empty() && watchers.empty() ? 0 : kMustWake;
}

bool Mutex::tryLock(Task &task) {
  uintptr_t old = word().load(std::memory_order_relaxed);
  return old <= kMustWake &&
         word().compare_exchange_strong(old, old | addressOf(task));
}

DfOpsStatus Mutex::lock(Call call, int64_t deadline) {
  DfOpsStatus status = acquire(call, deadline);
  if (const Scheduler &scheduler = call.task.scheduler;
      scheduler.reportsEvents() && !status) {
    observedBy = &scheduler;
    observedTask = call.task.number;
    scheduler.notify(DFOPS_EVENT_LOCKED, observedTask, call.site, "", title);
  }
  return status;
}

void Mutex::reportUnlock() {
  if (observedBy)
    std::exchange(observedBy, nullptr)
        ->notify(DFOPS_EVENT_UNLOCKED, observedTask, nullptr, "", title);
}

DfOpsStatus Mutex::acquire(Call call, int64_t deadline) {
  if (call.task.isCancelled())
    return DFOPS_UNWINDING;
  for (int pause = 32; !tryLock(call.task); pause *= 2) {
    if (pause > kLongestPause || call.task.scheduler.takesTurns())
      return waitInLine(call, deadline);
    for (int i = 0; i < pause; ++i)
      relax();
  }
  return DFOPS_OK;
}

DfOpsStatus Mutex::waitInLine(Call call, int64_t deadline) {
  std::unique_lock guard(listLock);
  WaitList<LockRequest>::Entry entry(call.task,
                                     {.since = call.task.scheduler.now()});
  Wait wait{.action = "to lock ",
            .object = title,
            .deadline = deadline,
            .lock = this};
  bool wasWoken = false;
  while (true) {
    uintptr_t old = word().load();
    if (old <= kMustWake) {
      if (word().compare_exchange_strong(old, addressOf(call.task) | wakeBit()))
        return DFOPS_OK;
      continue;
    }
    if (!word().compare_exchange_strong(old, old | kMustWake))
      continue;
    // A task that was overtaken keeps its place.
    std::exchange(wasWoken, true) ? lockers.pushFront(entry)
                                  : lockers.pushBack(entry);
    DfOpsStatus status = DFOPS_OK;
    while (status == DFOPS_OK && entry.isWaiting())
      status = call.task.scheduler.wait(call, wait, guard);
    if (status == DFOPS_OK && !entry.granted)
      continue;
    if (status == DFOPS_OK)
      return status;
    // Pass on whatever this task was given.
    if (entry.granted)
      releaseToNext();
    else if (!entry.isWaiting() && !lockers.empty())
      lockers.front()->leaveAndWake();
    return status;
  }
}

void Mutex::releaseToNext() {
  auto *next = lockers.front();
  if (!next)
    return word().store(wakeBit());
  next->leave();
  int64_t time = next->task.scheduler.now();
  next->granted =
      time - std::max(next->since, lastHandOff) > kFairnessNanoseconds;
  if (!next->granted) {
    word().store(watchers.empty() ? 0 : kMustWake);
    return Scheduler::wake(next->task);
  }
  lastHandOff = time;
  // Woken first, or the deadlock detector could see it wait for itself.
  Scheduler::wake(next->task);
  word().store(addressOf(next->task) | wakeBit());
}

void Mutex::unlock() {
  reportUnlock();
  std::lock_guard guard(listLock);
  watchers.wakeAll();
  releaseToNext();
}

DfOpsStatus Mutex::awaitChange(Call call, int64_t deadline) {
  reportUnlock();
  {
    std::unique_lock guard(listLock);
    WaitList<NoRequest>::Entry entry(call.task);
    watchers.pushBack(entry);
    // Other watchers sleep on: a false condition changed nothing.
    releaseToNext();
    Wait wait{.action = "for its condition on ",
              .object = title,
              .deadline = deadline};
    while (entry.isWaiting())
      if (DfOpsStatus status = call.task.scheduler.wait(call, wait, guard))
        return status;
  }
  return lock(call, deadline);
}

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_MUTEX>() {
  return ResourceKind::of<Mutex>("mutex");
}

DfOpsStatus dfopsMutexLock(DfOpsTask *task, const DfOpsSite *site,
                           DfOpsMutex *mutex, int64_t deadline) {
  return Mutex::from(mutex).lock({Task::from(task), site}, deadline);
}

void dfopsMutexUnlock(DfOpsMutex *mutex) {
  if (mutex)
    Lock::inSlot(mutex).unlock();
}

DfOpsStatus dfopsMutexAwaitChange(DfOpsTask *task, const DfOpsSite *site,
                                  DfOpsMutex *mutex, int64_t deadline) {
  return Mutex::from(mutex).awaitChange({Task::from(task), site}, deadline);
}
