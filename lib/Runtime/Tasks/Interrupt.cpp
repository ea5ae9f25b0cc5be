//===- Interrupt.cpp - Running the host's handler in its calls ------------===//

#include "Scheduler.h"

using namespace dfops::runtime;

void Scheduler::interruptAll(void (*handler)()) {
  ShardGuard guard(*this, ShardGuard::All);
  // It would change what a seed means.
  if (pacer)
    return;
  for (Scope *call = host.firstChild; call; call = call->next) {
    Task &task = *call->task;
    if (task.startedAt || task.isGuest)
      continue;
    task.interruptHandler = handler;
    signal(task, task.isCancelled());
    unpark(guard, task);
    askToYield(*task.home);
  }
}

void Scheduler::serveInterrupt(Task &task) {
  if (!task.interruptHandler.load(std::memory_order_relaxed))
    return;
  void (*handler)() = nullptr;
  // It counts as paused, so that the handler can save a checkpoint.
  int64_t rests = !task.updating;
  {
    ShardGuard guard(*this);
    handler = task.interruptHandler.exchange(nullptr);
    signal(task, task.isCancelled());
    guard.shard.numRunning.add(-rests);
  }
  handler();
  ShardGuard(*this).shard.numRunning.add(rests);
  if (phase == Paused)
    poll(task);
}

int64_t Scheduler::countStalledCalls() {
  ShardGuard guard(*this, ShardGuard::All);
  int64_t count = 0;
  if (sum(&Shard::numActive) == 0 && !pacer)
    for (Scope *call = host.firstChild; call; call = call->next)
      count += !call->task->startedAt && !call->task->isGuest;
  return count;
}
