//===- Scheduler.cpp - Waiting and waking ---------------------------------===//

#include "Scheduler.h"

#include <algorithm>

using namespace dfops::runtime;

/// About as long as parking and waking a thread takes.
static constexpr int kSpins = 200;

void Scheduler::addObserver(Observer &observer) {
  std::lock_guard guard(lock);
  if (observer.wants == Observer::Wants::Turns) {
    if (host.firstChild)
      raise(DFOPS_FAILED_PRECONDITION,
            "a schedule cannot start while a call runs");
    if (pacer)
      unlist(*pacer);
    pacer = &observer;
  }
  unlist(observer);
  Observer **end = &firstObserver;
  while (*end)
    end = &(*end)->next;
  *end = &observer;
  hasListeners |= observer.wants == Observer::Wants::Events;
}

void Scheduler::removeObserver(Observer &observer) {
  std::lock_guard guard(lock);
  unlist(observer);
  if (pacer == &observer)
    pacer = nullptr;
}

void Scheduler::unlist(Observer &observer) {
  bool othersListen = false;
  for (Observer **link = &firstObserver; *link;) {
    if (*link == &observer) {
      *link = std::exchange(observer.next, nullptr);
      continue;
    }
    othersListen |= (*link)->wants == Observer::Wants::Events;
    link = &(*link)->next;
  }
  hasListeners = othersListen;
}

DfOpsStatus Scheduler::broadcast(const DfOpsEvent &event) const {
  DfOpsStatus first = DFOPS_OK;
  for (Observer *each = firstObserver; each; each = each->next)
    if (DfOpsStatus status = each->receive(event); first == DFOPS_OK)
      first = status;
  return first;
}

void Scheduler::step(bool isOp) {
  if (!pacer)
    return;
  std::unique_lock guard(lock);
  pacer->step(isOp, guard);
}

void Scheduler::begin(Task &task) {
  task.bindToThread();
  if (pacer) {
    std::unique_lock guard(lock);
    pacer->awaitTurn(task, guard);
  }
  notify(DFOPS_EVENT_TASK_BEGIN, task.number, task.startedAt);
}

int64_t Scheduler::now() const {
  return pacer ? pacer->now()
               : std::chrono::nanoseconds(
                     std::chrono::steady_clock::now().time_since_epoch())
                     .count();
}

DfOpsStatus Scheduler::wait(Call call, Wait wait) noexcept {
  wait.site = call.site;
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
  if (wait.deadline != DFOPS_NO_DEADLINE && now() >= wait.deadline)
    return call.fail(DFOPS_DEADLINE_EXCEEDED, "timed out waiting ", wait.action,
                     wait.object);
  for (int i = 0;
       i < kSpins && !pacer &&
       task.permit.load(std::memory_order_relaxed) == Task::Permit::None;
       ++i)
    relax();
  if (task.permit.exchange(Task::Permit::None) == Task::Permit::None)
    if (DfOpsStatus status = park(call, wait))
      return status;
  serveInterrupt(task);
  return wait.cancellable && task.isCancelled() ? DFOPS_UNWINDING : DFOPS_OK;
}

DfOpsStatus Scheduler::park(Call call, const Wait &wait) {
  Task &task = call.task;
  std::unique_lock guard(lock);
  task.forgetAbort();
  auto none = Task::Permit::None;
  if (!(wait.cancellable && task.isCancelled()) &&
      task.permit.compare_exchange_strong(none, Task::Permit::Parked)) {
    markParked(task, wait);
    tellObservers(&Observer::taskParked, task);
    auto isUnparked = [&] { return !task.wait; };
    if (pacer) {
      pacer->awaitTurn(task, guard);
    } else if (wait.deadline == DFOPS_NO_DEADLINE) {
      task.unparked.wait(guard, isUnparked);
    } else {
      std::chrono::steady_clock::time_point deadline{
          std::chrono::nanoseconds(wait.deadline)};
      task.unparked.wait_until(guard, deadline, isUnparked);
      unpark(task);
    }
    if (phase == Phase::Paused)
      awaitResume(task, guard);
  }
  task.permit = Task::Permit::None;
  if (!task.aborted)
    return DFOPS_OK;
  auto reason = std::exchange(task.abortReason, nullptr);
  return call.fail(DFOPS_ABORTED, *reason);
}

void Scheduler::markParked(Task &task, const Wait &wait) {
  task.wait = &wait;
  task.previousParked = nullptr;
  task.nextParked = std::exchange(firstParked, &task);
  if (task.nextParked)
    task.nextParked->previousParked = &task;
  numActive -= wait.deadline == DFOPS_NO_DEADLINE;
  noteStopped();
}

void Scheduler::unpark(Task &task) {
  if (!task.wait)
    return;
  numActive += task.wait->deadline == DFOPS_NO_DEADLINE;
  ++numRunning;
  task.wait = nullptr;
  (task.previousParked ? task.previousParked->nextParked : firstParked) =
      task.nextParked;
  if (task.nextParked)
    task.nextParked->previousParked = task.previousParked;
  if (!pacer)
    task.unparked.notify_one();
}

void Scheduler::abortWait(Task &task,
                          std::shared_ptr<const std::string> reason) {
  task.abortReason = std::move(reason);
  task.aborted = true;
  unpark(task);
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
