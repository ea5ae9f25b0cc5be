//===- Pause.cpp - What a task does when it polls -------------------------===//

#include "Scheduler.h"

#include <algorithm>

using namespace dfops::runtime;
using namespace std::chrono_literals;

/// In the word that a task polls.
static constexpr int32_t kAskedToPoll = 1;

void Scheduler::signal(Task &task, bool isCancelled) const {
  bool isAsked = phase.load(std::memory_order_relaxed) != Running ||
                 task.isAskedToYield ||
                 task.interruptHandler.load(std::memory_order_relaxed);
  std::atomic_ref(task.cancelled)
      .store(isCancelled ? DFOPS_UNWINDING
             : isAsked   ? kAskedToPoll
                         : 0,
             std::memory_order_relaxed);
}

void Scheduler::poll(Task &task) {
  while (true) {
    Departure departure = Departure::Pauses;
    {
      ShardGuard guard(*this);
      Carrier &carrier = *Carrier::get();
      bool isAsked = std::exchange(task.isAskedToYield, false);
      signal(task, task.isCancelled());
      if (task.updating)
        return;
      if (phase == Running ||
          (task.pausesAfter && task.pausesAfter->isHeldBy(task))) {
        if (!isAsked || task.home ||
            !(guard.shard.hasWork() || carrier.signal || carrier.mustLeave ||
              (task.sharedStack && task.sharedStack->isWanted())))
          return;
        departure = Departure::Yields;
      }
    }
    suspend(task, departure);
    // The next pause may be complete by now.
    if (phase != Paused)
      return;
  }
}

bool Scheduler::pause(Clock::time_point until) {
  for (Clock::duration nap = 10us;;
       nap = std::min<Clock::duration>(2 * nap, 1ms)) {
    {
      ShardGuard guard(*this, ShardGuard::All);
      if (phase == Running) {
        if (pacer && host.firstChild)
          raise(DFOPS_FAILED_PRECONDITION,
                "a call cannot be paused while it follows a schedule");
        phase = Pausing;
        forEachTask([&](Task &task) { signal(task, task.isCancelled()); });
      }
      if (phase == Paused || sum(&Shard::numRunning) == 0) {
        phase = Paused;
        return true;
      }
    }
    if (Clock::now() >= until)
      return false;
    std::this_thread::sleep_for(nap);
  }
}

void Scheduler::continuePaused(ShardGuard &guard, Task &task) {
  if (!std::exchange(task.isPaused, false))
    return;
  guard.shard.numRunning.add(1);
  makeReady(guard, task);
}

bool Scheduler::continueHolders(std::span<Lock *const> locks) {
  ShardGuard guard(*this, ShardGuard::All);
  auto letGoOn = [&](Task *holder, Lock *held) {
    if (!holder || !holder->isPaused)
      return;
    holder->pausesAfter = held;
    continuePaused(guard, *holder);
    phase = Pausing;
  };
  for (Lock *held : locks)
    letGoOn(held->getHolder(), held);
  if (std::ranges::any_of(locks, &Lock::isShared))
    forEachTask([&](Task &task) {
      if (task.isPaused && !task.sharedLocks.empty())
        letGoOn(&task, task.sharedLocks.front());
    });
  return phase == Pausing;
}

void Scheduler::resume() {
  ShardGuard guard(*this, ShardGuard::All);
  phase = Running;
  phase.notify_all();
  forEachTask([&](Task &task) {
    signal(task, task.isCancelled());
    task.pausesAfter = nullptr;
    continuePaused(guard, task);
  });
}

DfOpsStatus dfopsPoll(DfOpsTask *polling) {
  Task &task = Task::from(polling);
  task.scheduler.serveInterrupt(task);
  if (!task.isCancelled())
    task.scheduler.poll(task);
  return task.isCancelled() ? DFOPS_UNWINDING : DFOPS_OK;
}
