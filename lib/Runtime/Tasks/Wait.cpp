//===- Wait.cpp - Waiting and waking --------------------------------------===//

#include "Scheduler.h"
#include "Selection.h"

#include <algorithm>

using namespace dfops::runtime;

DfOpsStatus Scheduler::wait(Call call, const Wait &wait) noexcept {
  wait.site = call.site;
  if (call.task.selection)
    return call.task.selection->waitInCase(wait);
  notify(DFOPS_EVENT_WAIT_BEGIN, call.task.number, call.site, wait.action,
         wait.object);
  DfOpsStatus status =
      guarded(&call.task, call.site, [&](Call) { return block(call, wait); });
  notify(DFOPS_EVENT_WAIT_END, call.task.number, call.site);
  return status;
}

DfOpsStatus Scheduler::block(Call call, const Wait &wait) {
  Task &task = call.task;
  if (wait.cancellable && task.isCancelled())
    return DFOPS_UNWINDING;
  if (wait.deadline != DFOPS_NO_DEADLINE && now() >= wait.deadline) {
    note(Observer::Deed::GivesUp);
    return call.fail(DFOPS_DEADLINE_EXCEEDED, "timed out waiting ", wait.action,
                     wait.object);
  }
  task.forgetAbort();
  if (task.beforePark) [[unlikely]]
    std::exchange(task.beforePark, nullptr)(task);
  if (task.permit.load(std::memory_order_relaxed) == Task::Permit::None)
    park(task, wait);
  task.permit.exchange(Task::Permit::None);
  if (phase.load(std::memory_order_relaxed) == Paused)
    poll(task);
  if (std::exchange(task.lacksMemory, false) && !task.aborted)
    throw std::bad_alloc();
  if (task.aborted) {
    auto reason = std::exchange(task.abortReason, nullptr);
    return call.fail(DFOPS_ABORTED, *reason);
  }
  if (task.interruptHandler.load(std::memory_order_relaxed))
    serveInterrupt(task);
  return wait.cancellable && task.isCancelled() ? DFOPS_UNWINDING : DFOPS_OK;
}

void Scheduler::park(Task &task, const Wait &wait) {
  task.wait = &wait;
  if (pacer) {
    {
      ShardGuard guard(*task.home);
      setAside(guard, task, Departure::Parks);
      Task *self = &task;
      inspect(guard, {&self, wait.lock || wait.task || wait.group ? 1U : 0U});
      passTurn(guard);
    }
    return takeTurn(task);
  }
  if (wait.deadline == DFOPS_NO_DEADLINE && !wait.lock)
    return suspend(task, Departure::Parks, wait.task);

  if (!startThreads())
    raise(DFOPS_RESOURCE_EXHAUSTED, "cannot start a thread to watch a wait");
  Shard &shard = getOwnShard();
  {
    ShardGuard guard(*this);
    shard.watched.emplace(wait.deadline, &task);
    guard.needsOverseer = wait.deadline < overseerWakesAt;
  }
  suspend(task, Departure::Parks);
  std::lock_guard guard(shard.lock);
  shard.watched.erase({wait.deadline, &task});
}

void Scheduler::unpark(ShardGuard &guard, Task &task) {
  if (task.permit.exchange(Task::Permit::Signalled) != Task::Permit::Parked)
    return;
  guard.shard.numActive.add(task.wait->deadline == DFOPS_NO_DEADLINE);
  guard.shard.numRunning.add(1);
  if (!pacer)
    makeReady(guard, task);
}

void Scheduler::abortWait(ShardGuard &guard, Task &task,
                          std::shared_ptr<const std::string> reason) {
  task.abortReason = std::move(reason);
  task.aborted = true;
  unpark(guard, task);
}

void Scheduler::wake(Task &task) {
  ShardGuard guard(task.scheduler);
  task.scheduler.unpark(guard, task);
}

bool Scheduler::isParked(Task &task) {
  ShardGuard guard(*this, ShardGuard::All);
  return task.getWait();
}

DfOpsStatus Scheduler::join(Call call, Wait wait) {
  wait.followsOthers = true;
  Task &child = *wait.task;
  if (wait.deadline != DFOPS_NO_DEADLINE)
    note(Observer::Deed::Changes);
  std::unique_lock guard(child.body.lock);
  child.body.awaiter = &call.task;
  while (!child.finished) {
    DfOpsStatus status = this->wait(call, wait, guard);
    if (status != DFOPS_OK && wait.cancellable)
      return status;
  }
  guard.unlock();
  if (pacer)
    note(Observer::Deed::Joins, &child);
  return DFOPS_OK;
}

bool Scheduler::awaitMembers(Call call, std::string_view what) {
  Scope &group = *call.task.innermost;
  {
    ShardGuard guard(*this);
    std::lock_guard locked(group.lock);
    group.awaiter = group.firstChild ? &call.task : nullptr;
    if (!group.awaiter && pacer)
      pacer->note(Observer::Deed::Joins, &group);
    if (!group.awaiter)
      return false;
  }
  wait(call, {.action = "for ",
              .object = what,
              .group = &group,
              .followsOthers = true,
              .cancellable = false});
  return true;
}

DfOpsStatus dfopsSleep(DfOpsTask *task, const DfOpsSite *site,
                       int64_t deadline) {
  Call call{Task::from(task), site};
  Scheduler &scheduler = call.task.scheduler;
  if (call.task.isCancelled())
    return DFOPS_UNWINDING;
  while (scheduler.now() < deadline)
    if (DfOpsStatus status =
            scheduler.wait(call, {"for time to pass", "", deadline});
        status != DFOPS_OK && status != DFOPS_DEADLINE_EXCEEDED)
      return status;
  return Case::of(call.task).choose() ? DFOPS_OK : DFOPS_UNWINDING;
}

DfOpsStatus dfopsDeadline(DfOpsTask *task, const DfOpsSite *site,
                          int64_t milliseconds, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    if (milliseconds < -1)
      return call.fail(DFOPS_INVALID_ARGUMENT,
                       "a timeout must be -1 or more, not ", milliseconds);
    // A century, so that the product cannot overflow. Nor can a virtual clock,
    // which gets there at once.
    constexpr int64_t kLongest = int64_t(100) * 365 * 24 * 3600 * 1000,
                      kLatest = INT64_MAX / 4 * 3;
    int64_t delay = std::min(milliseconds, kLongest) * 1'000'000;
    results[0].bits =
        milliseconds < 0
            ? DFOPS_NO_DEADLINE
            : std::min(call.task.scheduler.now(), kLatest - delay) + delay;
    return DFOPS_OK;
  });
}
