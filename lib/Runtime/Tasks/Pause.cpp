//===- Pause.cpp - Bringing all tasks to rest -----------------------------===//

#include "Scheduler.h"

using namespace dfops::runtime;

/// In the word that a task polls.
static constexpr int32_t kAskedToPoll = 1;

void Scheduler::signal(Task &task, bool isCancelled) const {
  int32_t otherwise =
      phase == Phase::Running && !task.interruptHandler ? 0 : kAskedToPoll;
  std::atomic_ref(task.cancelled)
      .store(isCancelled ? DFOPS_UNWINDING : otherwise,
             std::memory_order_relaxed);
}

void Scheduler::signalAll() {
  for (Scope *scope = host.firstChild; scope;) {
    signal(*scope->task, scope->task->isCancelled());
    scope->task->pausesAfter = nullptr;
    if (scope->firstChild) {
      scope = scope->firstChild;
      continue;
    }
    while (scope != &host && !scope->next)
      scope = scope->parent;
    scope = scope->next;
  }
}

void Scheduler::noteStopped() {
  if (--numRunning > 0 || phase != Phase::Pausing)
    return;
  phase = Phase::Paused;
  phaseChanged.notify_all();
}

void Scheduler::awaitResume(Task &task, std::unique_lock<std::mutex> &guard) {
  task.isPaused = true;
  noteStopped();
  phaseChanged.wait(guard,
                    [&] { return phase == Phase::Running || !task.isPaused; });
  numRunning += std::exchange(task.isPaused, false);
}

void Scheduler::poll(Task &task) {
  std::unique_lock guard(lock);
  if (phase != Phase::Running && !task.updating &&
      !(task.pausesAfter && task.pausesAfter->getHolder() == &task))
    awaitResume(task, guard);
}

bool Scheduler::pause(Clock::time_point until) {
  std::unique_lock guard(lock);
  if (phase == Phase::Running) {
    if (pacer && host.firstChild)
      raise(DFOPS_FAILED_PRECONDITION,
            "a call cannot be paused while it follows a schedule");
    phase = numRunning > 0 ? Phase::Pausing : Phase::Paused;
    signalAll();
  }
  return phaseChanged.wait_until(guard, until,
                                 [&] { return phase == Phase::Paused; });
}

bool Scheduler::continueHolders(std::span<Lock *const> locks) {
  std::lock_guard guard(lock);
  for (Lock *held : locks) {
    Task *holder = held->getHolder();
    if (!holder || !std::exchange(holder->isPaused, false))
      continue;
    holder->pausesAfter = held;
    ++numRunning;
    phase = Phase::Pausing;
  }
  phaseChanged.notify_all();
  return phase == Phase::Pausing;
}

void Scheduler::resume() {
  std::lock_guard guard(lock);
  phase = Phase::Running;
  signalAll();
  phaseChanged.notify_all();
}

DfOpsStatus dfopsPoll(DfOpsTask *polling) {
  Task &task = Task::from(polling);
  task.scheduler.serveInterrupt(task);
  if (!task.isCancelled())
    task.scheduler.poll(task);
  return task.isCancelled() ? DFOPS_UNWINDING : DFOPS_OK;
}
