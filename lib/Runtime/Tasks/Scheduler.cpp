//===- Scheduler.cpp - Waiting and waking ---------------------------------===//

#include "Scheduler.h"

#include "Deadlock.h"
#include "Explorer.h"

#include <algorithm>

using namespace dfops::runtime;

/// About as long as parking and waking a thread takes.
static constexpr int kSpins = 200;

Scheduler::Scheduler() = default;
Scheduler::~Scheduler() = default;

void Scheduler::explore(uint64_t seed) {
  std::lock_guard guard(lock);
  if (host.firstChild)
    raise(DFOPS_FAILED_PRECONDITION,
          "a schedule cannot start while a call runs");
  explorer = std::make_unique<Explorer>(*this, seed);
}

void Scheduler::step(bool isOp) {
  if (!explorer)
    return;
  std::unique_lock guard(lock);
  explorer->step(isOp, guard);
}

void Scheduler::begin(Task &task) {
  task.bindToThread();
  if (explorer) {
    std::unique_lock guard(lock);
    explorer->awaitTurn(task, guard);
  }
  hooks.notify(DFOPS_EVENT_TASK_BEGIN, task.number, task.startedAt);
}

void Scheduler::resumeIfIdle() {
  if (explorer && explorer->isIdle())
    explorer->passTurn();
}

int64_t Scheduler::now() const {
  return explorer ? explorer->now()
                  : std::chrono::nanoseconds(
                        std::chrono::steady_clock::now().time_since_epoch())
                        .count();
}

DfOpsStatus Scheduler::wait(Call call, Wait wait) noexcept {
  wait.site = call.site;
  hooks.notify(DFOPS_EVENT_WAIT_BEGIN, call.task.number, call.site, wait.action,
               wait.object);
  DfOpsStatus status =
      guarded(&call.task, call.site, [&](Call) { return block(call, wait); });
  hooks.notify(DFOPS_EVENT_WAIT_END, call.task.number, call.site);
  return status;
}

DfOpsStatus Scheduler::block(Call call, const Wait &wait) {
  Task &task = call.task;
  if (wait.cancellable && task.isCancelled())
    return DFOPS_UNWINDING;
  if (wait.deadline != DFOPS_NO_DEADLINE && now() >= wait.deadline)
    return call.fail(DFOPS_DEADLINE_EXCEEDED, "timed out waiting ", wait.action,
                     wait.object);
  for (int i = 0;
       i < kSpins && !explorer &&
       task.permit.load(std::memory_order_relaxed) == Task::Permit::None;
       ++i)
    relax();
  if (task.permit.exchange(Task::Permit::None) == Task::Permit::None)
    if (DfOpsStatus status = park(call, wait))
      return status;
  return wait.cancellable && task.isCancelled() ? DFOPS_UNWINDING : DFOPS_OK;
}

DfOpsStatus Scheduler::park(Call call, const Wait &wait) {
  Task &task = call.task;
  std::unique_lock guard(lock);
  task.forgetDeadlock();
  auto none = Task::Permit::None;
  if (!(wait.cancellable && task.isCancelled()) &&
      task.permit.compare_exchange_strong(none, Task::Permit::Parked)) {
    markParked(task, wait);
    if (wait.deadline == DFOPS_NO_DEADLINE)
      DeadlockDetector(*this).checkAfterParking(task);
    auto isUnparked = [&] { return !task.wait; };
    if (explorer) {
      explorer->passTurn();
      explorer->awaitTurn(task, guard);
    } else if (wait.deadline == DFOPS_NO_DEADLINE) {
      task.unparked.wait(guard, isUnparked);
    } else {
      std::chrono::steady_clock::time_point deadline{
          std::chrono::nanoseconds(wait.deadline)};
      task.unparked.wait_until(guard, deadline, isUnparked);
      unpark(task);
    }
  }
  task.permit = Task::Permit::None;
  if (!task.deadlocked)
    return DFOPS_OK;
  auto report = std::exchange(task.deadlockReport, nullptr);
  return call.fail(DFOPS_ABORTED,
                   report ? std::string_view(*report) : "deadlock");
}

void Scheduler::markParked(Task &task, const Wait &wait) {
  task.wait = &wait;
  task.previousParked = nullptr;
  task.nextParked = std::exchange(firstParked, &task);
  if (task.nextParked)
    task.nextParked->previousParked = &task;
  numActive -= wait.deadline == DFOPS_NO_DEADLINE;
}

void Scheduler::unpark(Task &task) {
  if (!task.wait)
    return;
  numActive += task.wait->deadline == DFOPS_NO_DEADLINE;
  task.wait = nullptr;
  (task.previousParked ? task.previousParked->nextParked : firstParked) =
      task.nextParked;
  if (task.nextParked)
    task.nextParked->previousParked = task.previousParked;
  if (!explorer)
    task.unparked.notify_one();
}

void Scheduler::wake(Task &task) {
  if (task.permit.exchange(Task::Permit::Signalled) != Task::Permit::Parked)
    return;
  std::lock_guard guard(task.scheduler.lock);
  task.scheduler.unpark(task);
}

DfOpsStatus Scheduler::join(Call call, Wait wait) {
  wait.followsOthers = true;
  for (Task *child : wait.tasks) {
    if (child->isFinished())
      continue;
    {
      std::lock_guard guard(lock);
      child->joiner = &call.task;
    }
    while (!child->isFinished()) {
      DfOpsStatus status = this->wait(call, wait);
      if (status != DFOPS_OK && wait.cancellable)
        return status;
    }
  }
  return DFOPS_OK;
}

size_t Scheduler::countParked(std::span<Task *const> tasks) {
  std::lock_guard guard(lock);
  return std::ranges::count_if(tasks, [](Task *task) { return task->wait; });
}
