//===- Mutex.cpp - The slow paths of a mutex ------------------------------===//
//
// Waking a locker clears the wake bit, so that other tasks keep to the inline
// path meanwhile. The woken task sets it again if others still wait.
//
//===----------------------------------------------------------------------===//

#include "Mutex.h"

#include "../Tasks/Selection.h"

using namespace dfops::runtime;

static constexpr int kLongestPause = 256;
static constexpr int64_t kFairnessNanoseconds = 1'000'000;

Mutex::Mutex(const DfOpsResource &, std::string title)
    : ResourceOf(std::move(title)) {
  object.destroy = [](DfOpsObject *handle) {
    from(reinterpret_cast<DfOpsMutex *>(handle)).dropLastHandle();
  };
}

void Mutex::joinList(MutexList &into) {
  list = &into;
  std::lock_guard guard(list->lock);
  next = std::exchange(list->first, this);
  if (next)
    next->previous = this;
}

Mutex::~Mutex() {
  if (!list)
    return;
  std::lock_guard guard(list->lock);
  (previous ? previous->next : list->first) = next;
  if (next)
    next->previous = previous;
}

void Mutex::dropLastHandle() {
  {
    std::lock_guard guard(listLock);
    isOrphan = word().fetch_or(kMustWake) > kMustWake;
    if (isOrphan) {
      object.references = 1;
      return;
    }
  }
  delete this;
}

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

DfOpsStatus Mutex::lock(Call call, int64_t deadline, bool shares) {
  if (call.task.isCancelled())
    return DFOPS_UNWINDING;
  if (DfOpsStatus status =
          shares ? waitInLine(call, deadline, true) : acquire(call, deadline))
    return status;
  if (shares)
    moveShare(nullptr, &call.task);
  if (!Case::of(call.task).choose()) {
    unlock();
    return DFOPS_UNWINDING;
  }
  if (const Scheduler &scheduler = call.task.scheduler;
      scheduler.reportsEvents()) {
    if (!shares) {
      observedBy = &scheduler;
      observedTask = call.task.number;
    }
    scheduler.notify(DFOPS_EVENT_LOCKED, call.task.number, call.site, "",
                     title);
  }
  return DFOPS_OK;
}

void Mutex::reportUnlock() {
  Scheduler::note(Observer::Deed::Changes, &object);
  if (!isShared()) {
    if (observedBy)
      std::exchange(observedBy, nullptr)
          ->notify(DFOPS_EVENT_UNLOCKED, observedTask, nullptr, "", title);
    return;
  }
  Task &reader = *Carrier::get()->current;
  moveShare(&reader, nullptr);
  reader.scheduler.notify(DFOPS_EVENT_UNLOCKED, reader.number, nullptr, "",
                          title);
}

DfOpsStatus Mutex::acquire(Call call, int64_t deadline) {
  for (int pause = 32; !tryLock(call.task); pause *= 2) {
    if (pause > kLongestPause || call.task.selection ||
        !call.task.scheduler.maySpin())
      return waitInLine(call, deadline, /*shares=*/false);
    for (int i = 0; i < pause; ++i)
      relax();
  }
  return DFOPS_OK;
}

bool Mutex::tryInLine(Task &task, bool shares, bool isFirst) {
  for (uintptr_t old = word().load();;) {
    bool isFree = old <= kMustWake,
         enters = shares ? isFirst && (isFree || old & kShared) : isFree;
    uintptr_t wanted =
        !enters ? old | kMustWake
                : (shares ? kShared | kMustWake : addressOf(task) | wakeBit());
    if (!word().compare_exchange_weak(old, wanted))
      continue;
    if (enters && shares) {
      ++numReaders;
      admitReaders();
    }
    return enters;
  }
}

DfOpsStatus Mutex::waitInLine(Call call, int64_t deadline, bool shares) {
  std::unique_lock guard(listLock);
  if (tryInLine(call.task, shares, lockers.empty()))
    return DFOPS_OK;
  WaitList<LockRequest>::Entry entry(call.task,
                                     {call.task.scheduler.now(), shares});
  Wait wait{.action = shares ? "to share " : "to lock ",
            .object = title,
            .deadline = deadline,
            .lock = this,
            .shares = shares};
  lockers.pushBack(entry);
  while (true) {
    DfOpsStatus status = DFOPS_OK;
    while (status == DFOPS_OK && entry.isWaiting())
      status = call.task.scheduler.wait(call, wait, guard);
    if (status == DFOPS_OK) {
      if (entry.granted || tryInLine(call.task, shares, /*isFirst=*/true))
        return DFOPS_OK;
      // A task that was overtaken keeps its place.
      lockers.pushFront(entry);
      continue;
    }
    // Pass on whatever this task was given, or has held back.
    if (entry.granted) {
      letGo();
    } else if (entry.isWaiting()) {
      entry.leave();
      admitReaders();
    } else if (!lockers.empty()) {
      lockers.front()->leaveAndWake();
    }
    return status;
  }
}

void Mutex::admitReaders() {
  while (isShared() && !lockers.empty() && lockers.front()->shares) {
    ++numReaders;
    lockers.front()->granted = true;
    lockers.front()->leaveAndWake();
  }
}

void Mutex::letGo() {
  if (!isShared() || --numReaders == 0)
    releaseToNext();
}

void Mutex::releaseToNext() {
  auto *first = lockers.front();
  if (!first)
    return word().store(wakeBit());
  if (first->shares) {
    word().store(kShared | kMustWake);
    return admitReaders();
  }
  first->leave();
  int64_t time = first->task.scheduler.now();
  // Or readers that keep coming would keep it from a writer.
  first->granted = isShared() || time - std::max(first->since, lastHandOff) >
                                     kFairnessNanoseconds;
  if (!first->granted) {
    word().store(watchers.empty() ? 0 : kMustWake);
    return Scheduler::wake(first->task);
  }
  lastHandOff = time;
  // Woken first, or the deadlock detector could see it wait for itself.
  Scheduler::wake(first->task);
  word().store(addressOf(first->task) | wakeBit());
}

void Mutex::unlock() {
  reportUnlock();
  std::unique_lock guard(listLock);
  watchers.wakeAll();
  letGo();
  if (!isOrphan || isHeld())
    return;
  guard.unlock();
  release(&object);
}

DfOpsStatus Mutex::awaitChange(Call call, int64_t deadline) {
  bool shares = isShared();
  reportUnlock();
  {
    std::unique_lock guard(listLock);
    WaitList<NoRequest>::Entry entry(call.task);
    watchers.pushBack(entry);
    // Other watchers sleep on: a false condition changed nothing.
    letGo();
    Wait wait{.action = "for its condition on ",
              .object = title,
              .deadline = deadline};
    while (entry.isWaiting())
      if (DfOpsStatus status = call.task.scheduler.wait(call, wait, guard))
        return status;
  }
  return lock(call, deadline, shares);
}

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_MUTEX>() {
  return ResourceKind::of<Mutex>("mutex");
}

DfOpsStatus dfopsMutexLock(DfOpsTask *task, const DfOpsSite *site,
                           DfOpsMutex *mutex, int64_t deadline) {
  return Mutex::from(mutex).lock({Task::from(task), site}, deadline);
}

DfOpsStatus dfopsMutexShare(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsMutex *mutex, int64_t deadline) {
  return Mutex::from(mutex).lock({Task::from(task), site}, deadline,
                                 /*shares=*/true);
}

void dfopsMutexUnlock(DfOpsMutex *mutex) {
  if (mutex)
    Lock::inSlot(mutex).unlock();
}

DfOpsStatus dfopsMutexAwaitChange(DfOpsTask *task, const DfOpsSite *site,
                                  DfOpsMutex *mutex, int64_t deadline) {
  return Mutex::from(mutex).awaitChange({Task::from(task), site}, deadline);
}
