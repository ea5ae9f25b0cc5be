//===- Interrupt.cpp - Running the host's handler in its calls ------------===//

#include "Scheduler.h"

using namespace dfops::runtime;

void Scheduler::interruptAll(void (*handler)()) {
  std::lock_guard guard(lock);
  // It would change what a seed means.
  if (pacer)
    return;
  for (Scope *call = host.firstChild; call; call = call->next) {
    Task &task = *call->task;
    task.interruptHandler = handler;
    signal(task, task.isCancelled());
    unpark(task);
  }
}

void Scheduler::serveInterrupt(Task &task) {
  if (!task.interruptHandler.load(std::memory_order_relaxed))
    return;
  std::unique_lock guard(lock);
  void (*handler)() = task.interruptHandler.exchange(nullptr);
  signal(task, task.isCancelled());
  // It counts as paused, so that the handler can save a checkpoint.
  bool rests = !task.updating;
  if (rests)
    noteStopped();
  guard.unlock();
  handler();
  guard.lock();
  numRunning += rests;
  if (rests && phase == Phase::Paused)
    awaitResume(task, guard);
}

int64_t Scheduler::countStalledCalls() {
  std::lock_guard guard(lock);
  int64_t count = 0;
  if (numActive == numHosts && !pacer)
    for (Scope *call = host.firstChild; call; call = call->next)
      ++count;
  return count;
}
