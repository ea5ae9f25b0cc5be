//===- Switch.cpp - Passing a thread from task to task --------------------===//

#include "ChildTask.h"

#include <pthread.h>

using namespace dfops::runtime;

[[gnu::tls_model(
    "initial-exec")]] static constinit thread_local Carrier *thisCarrier =
    nullptr;

// Not inline, or a caller could keep the address of another thread's.
[[gnu::noinline]] Carrier *Carrier::get() { return thisCarrier; }

void Scheduler::attach(Carrier &carrier) {
  carrier.outer = std::exchange(thisCarrier, &carrier);
  carrier.main = runTasks;
  carrier.next = std::exchange(carrier.shard->firstCarrier, &carrier);
}

[[gnu::noinline]] void Scheduler::detach(Carrier &carrier) {
  thisCarrier = carrier.outer;
  Carrier **link = &carrier.shard->firstCarrier;
  while (*link != &carrier)
    link = &(*link)->next;
  *link = carrier.next;
}

void Scheduler::makeReady(ShardGuard &guard, Task &task, bool isLast) {
  Carrier *home = task.home;
  if (!home) {
    task.fiber.prefetch();
    isLast ? guard.shard.pushBack(task)
           : void(isLast = guard.shard.pushNewest(task));
    return requestSearcher(guard, /*isUrgent=*/isLast);
  }
  // A guest that does not park soon must be asked to leave.
  if (home->hasGuest.load(std::memory_order_relaxed)) {
    home->shard->hasWaitingHost.store(true, std::memory_order_relaxed);
    requestSearcher(guard, /*isUrgent=*/false);
  }
  home->signal.store(1, std::memory_order_release);
  if (home != Carrier::get())
    home->signal.notify_one();
}

/// The host's thread takes only guests that give it back when they are asked.
Task *Scheduler::takeReady(ShardGuard &guard, Carrier &carrier, Task *wanted) {
  Shard &shard = guard.shard;
  Task *next = nullptr;
  while (!next &&
         (carrier.isWorker ? !carrier.mustLeave
                           : !carrier.signal.load(std::memory_order_relaxed))) {
    next = shard.getNewest();
    if (std::exchange(shard.isOverdue, false) && shard.first)
      next = shard.first;
    else if (wanted &&
             wanted->queuedIn.load(std::memory_order_relaxed) == &shard)
      next = wanted;
    else if (!next)
      next = shard.first;
    if (!next || !(carrier.isWorker || next->isPrompt)) {
      next = nullptr;
      break;
    }
    next = shard.take(*next);
  }
  // What this thread leaves behind is for another.
  if (!next &&
      (carrier.isWorker || !carrier.signal.load(std::memory_order_relaxed)) &&
      shard.demoteNewest())
    requestSearcher(guard, /*isUrgent=*/true);
  shard.numSwitches.add(1);
  carrier.hasSwitched = true;
  return carrier.current = next;
}

void Scheduler::setAside(ShardGuard &guard, Task &task, Departure departure) {
  auto none = Task::Permit::None;
  bool parks = departure == Departure::Parks;
  // Once it is parked, another thread may run it on to its next wait.
  bool isEndless = parks && task.wait->deadline == DFOPS_NO_DEADLINE;
  if (parks &&
      task.permit.compare_exchange_strong(none, Task::Permit::Parked)) {
    guard.shard.numActive.add(isEndless ? -1 : 0);
    guard.shard.numRunning.add(-1);
  } else if (departure == Departure::Pauses && phase != Running) {
    task.isPaused = true;
    guard.shard.numRunning.add(-1);
  } else if (!pacer) {
    makeReady(guard, task, /*isLast=*/departure == Departure::Yields);
  }
}

void Scheduler::suspend(Task &task, Departure departure, Task *wanted) {
  ++task.numSuspensions;
  Carrier &carrier = *Carrier::get();
  Task *next = nullptr;
  {
    ShardGuard guard(carrier);
    if (task.home)
      setAside(guard, task, departure);
    if (!task.home || !carrier.isWorker)
      next = takeReady(guard, carrier, wanted);
    // A switch that neither copies nor faults is quicker than locking again.
    carrier.holdsShard = !task.home && !task.sharedStack && next &&
                         !next->sharedStack && next->fiber.isPrepared() &&
                         guard.keepLocked();
  }
  if (task.home) {
    if (next) {
      carrier.hasGuest.store(true, std::memory_order_relaxed);
      transfer(carrier, carrier.own, next);
      carrier.hasGuest.store(false, std::memory_order_relaxed);
    }
    return awaitSignal(task);
  }
  // Nobody may wake it before it has left its stack.
  carrier.departed = &task;
  carrier.departure = departure;
  transfer(carrier, task.fiber, next);
}

void Scheduler::awaitSignal(Task &task) {
  // About as long as a thread takes to sleep and wake.
  constexpr int kSpins = 1000;
  Carrier &carrier = *task.home;
  if (!carrier.signal.load(std::memory_order_acquire)) {
    numBusyHosts -= !carrier.isWorker;
    if (hasWork())
      addSearcher();
    for (int i = 0; numCores > 1 && i < kSpins &&
                    !carrier.signal.load(std::memory_order_relaxed);
         ++i)
      relax();
    if (!carrier.signal.load(std::memory_order_relaxed))
      noteIdle();
    carrier.signal.wait(0, std::memory_order_acquire);
    numBusyHosts += !carrier.isWorker;
  }
  ShardGuard guard(carrier);
  carrier.signal.store(0, std::memory_order_relaxed);
  carrier.shard->hasWaitingHost.store(false, std::memory_order_relaxed);
  carrier.current = &task;
  carrier.hasSwitched = true;
}

Fiber &Scheduler::getFiber(Carrier &carrier, Task *task) {
  if (!task || !task->stack.lowest)
    return carrier.own;
  if (!task->fiber.isPrepared())
    task->fiber.prepare(task->stack);
  else if (task->sharedStack)
    SharedStack::restoreFrames(*task);
  return task->fiber;
}

void Scheduler::transfer(Carrier &carrier, Fiber &from, Task *next) {
  settle(
      static_cast<Carrier &>(from.switchTo(getFiber(carrier, next), carrier)));
}

void Scheduler::vacate(ShardGuard &guard, SharedStack &stack) {
  if (Task *next = stack.vacate())
    makeReady(guard, *next);
}

void Scheduler::settle(Carrier &carrier) {
  if (Task *task = std::exchange(carrier.departed, nullptr)) {
    bool staysOnStack = task->sharedStack && !SharedStack::saveFrames(*task);
    ShardGuard guard(carrier, carrier.holdsShard);
    // Parked, it could keep the others from the stack for ever.
    if (staysOnStack) {
      task->lacksMemory = carrier.departure == Departure::Parks;
      return setAside(guard, *task, Departure::Yields);
    }
    if (task->sharedStack)
      vacate(guard, *task->sharedStack);
    return setAside(guard, *task, carrier.departure);
  }
  if (!carrier.endedStack.lowest)
    return;
  ShardGuard guard(carrier);
  carrier.ended.discard();
  Stack stack = std::exchange(carrier.endedStack, {});
  if (!carrier.endedTenancy)
    return guard.shard.stacks.give(stack);
  vacate(guard, *carrier.endedTenancy);
  carrier.endedTenancy->removeTenant(guard.shard.stacks);
}

void Scheduler::runTasks(Fiber::Handover &handover) noexcept {
  auto *carrier = static_cast<Carrier *>(&handover);
  Scheduler &self = carrier->scheduler;
  self.settle(*carrier);
  for (Task *next = carrier->current;;) {
    auto &task = static_cast<ChildTask &>(*next);
    task.stackLimit = task.stack.getLimit();
    self.notify(DFOPS_EVENT_TASK_BEGIN, task.number, task.startedAt, "",
                task.getHostName());
    DfOpsStatus status = task.run();
    if (!task.detached.empty())
      status = endDetached(task, status);
    carrier = Carrier::get();
    Fiber fiber = task.fiber;
    Stack stack = task.stack;
    SharedStack *tenancy = task.sharedStack;
    bool isMember = task.isMember;
    self.finish(task, status);
    if (isMember)
      delete &task;

    if (self.pacer)
      next = self.awaitTurn(*carrier);
    {
      ShardGuard guard(*carrier);
      if (!self.pacer)
        next = self.takeReady(guard, *carrier);
      // A task that has not begun goes on here, where the pages are mapped.
      if (next && next->stack.lowest && !next->fiber.isPrepared() &&
          next->stack.size == stack.size && !tenancy && !next->sharedStack) {
        guard.shard.stacks.give(std::exchange(next->stack, stack));
        next->fiber = fiber;
        continue;
      }
    }
    carrier->ended = fiber;
    carrier->endedStack = stack;
    carrier->endedTenancy = tenancy;
    Fiber::leaveFor(self.getFiber(*carrier, next), *carrier);
  }
}
