//===- Overseer.cpp - Deadlines, time slices and stuck threads ------------===//
//
// One thread ticks while tasks run, and otherwise sleeps until a deadline. It
// asks a task that has kept its thread for a tick to yield at its next poll. If
// that does not come, the task is in a kernel or in C, and another worker may
// start.
//
//===----------------------------------------------------------------------===//

#include "Scheduler.h"

#include <algorithm>

using namespace dfops::runtime;

static constexpr int64_t kTickNanoseconds = 2'000'000,
                         kTrimNanoseconds = 1'000'000'000;
/// The search for deadlocks takes at most one part in so many of the time.
static constexpr int64_t kSearchShare = 20;

bool Scheduler::startThreads() {
  if (hasThreads.load(std::memory_order_relaxed))
    return true;
  {
    std::lock_guard guard(sleepLock);
    hasOverseer = hasOverseer ||
                  threads.start({[](void *self) {
                                   static_cast<Scheduler *>(self)->oversee();
                                 },
                                 this});
    if (!hasOverseer)
      return false;
  }
  // The pool keeps this thread, so there is always one for the tasks.
  bool hasWorker = addSearcher();
  if (hasWorker)
    hasThreads = true;
  return hasWorker;
}

void Scheduler::alertOverseer() {
  std::lock_guard guard(sleepLock);
  isOverseerAlerted = true;
  isTicking = true;
  overseerAlerted.notify_one();
}

void Scheduler::askToYield(Carrier &carrier) {
  if (Task *task = carrier.current) {
    task->isAskedToYield = true;
    signal(*task, task->isCancelled());
  }
}

static bool hasFreeWorker(const Shard &shard) {
  for (Carrier *carrier = shard.firstCarrier; carrier; carrier = carrier->next)
    if (carrier->isWorker && !carrier->isStuck && !carrier->mustLeave)
      return true;
  return false;
}

/// Other tasks may be in line for its stack.
static bool hasGuest(const Shard &shard) {
  for (Carrier *carrier = shard.firstCarrier; carrier; carrier = carrier->next)
    if (carrier->hasGuest.load(std::memory_order_relaxed))
      return true;
  return false;
}

/// Makes sure that the tasks which are ready in the shard get their turn.
void Scheduler::balance(Shard &shard) {
  bool isLate = !std::exchange(shard.hasAdvanced, !shard.hasWork());
  Shard *shortest = nullptr;
  for (Shard &other : std::span(shards).first(numCores))
    if (hasFreeWorker(other) &&
        (!shortest || other.size.get() < shortest->size.get()))
      shortest = &other;
  if (isLate && shortest && !hasFreeWorker(shard)) {
    shard.demoteNewest();
    while (shard.first)
      shortest->pushBack(shard.remove(*shard.first));
  } else if (shortest && shard.size.get() > shortest->size.get() + 1) {
    shortest->pushBack(shard.remove(*shard.last));
  }
  shard.isOverdue = isLate;
}

void Scheduler::shareThreads(ShardGuard &guard) {
  int stuck = 0;
  for (Shard &shard : shards) {
    for (Carrier *carrier = shard.firstCarrier; carrier;
         carrier = carrier->next) {
      bool isStill =
          !std::exchange(carrier->hasSwitched, false) && carrier->current;
      carrier->isStuck = isStill && carrier->current->isAskedToYield;
      stuck += carrier->isStuck;
      if (isStill)
        askToYield(*carrier);
    }
  }
  numStuck = stuck;
  int surplus = std::min(numWorkers + numBusyHosts - numCores - stuck,
                         numWorkers - stuck - 1);
  for (Shard &shard : shards)
    for (Carrier *carrier = shard.firstCarrier; carrier;
         carrier = carrier->next)
      carrier->mustLeave =
          carrier->isWorker && !carrier->isStuck && surplus-- > 0;
  for (Shard &shard : shards) {
    if (shard.hasWork())
      balance(shard);
    else
      shard.hasAdvanced = true;
    guard.needsSearcher |=
        shard.size.get() > 0 || (shard.hasWork() && numSearching == 0);
  }
}

void Scheduler::findDeadlocks(ShardGuard &guard) {
  std::vector<Task *> lockers;
  try {
    for (Shard &shard : shards)
      for (auto entry = shard.watched.lower_bound({DFOPS_NO_DEADLINE, nullptr});
           entry != shard.watched.end(); ++entry)
        lockers.push_back(entry->second);
  } catch (const std::bad_alloc &) {
    // A stall is found without them.
  }
  inspect(guard, lockers);
}

void Scheduler::oversee() {
  auto getTime = [] {
    return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
  };
  int64_t nextTick = 0, nextSearch = 0, nextTrim = 0, numSwitches = 0;
  while (!isClosing) {
    int64_t time = getTime(), wakesAt = DFOPS_NO_DEADLINE;
    {
      ShardGuard guard(*this, ShardGuard::All);
      for (Shard &shard : shards) {
        for (auto &watched = shard.watched;
             !watched.empty() && watched.begin()->first <= time;
             watched.erase(watched.begin()))
          unpark(guard, *watched.begin()->second);
        if (!shard.watched.empty())
          wakesAt = std::min(wakesAt, shard.watched.begin()->first);
      }
      bool ticks = true;
      if (time >= nextTick) {
        nextTick = time + kTickNanoseconds;
        int64_t before = std::exchange(numSwitches, sum(&Shard::numSwitches));
        ticks = !pacer && (numWorkers > 0 || numSwitches != before ||
                           std::ranges::any_of(shards, &Shard::hasWork) ||
                           std::ranges::any_of(shards, hasGuest));
        if (!pacer)
          shareThreads(guard);
        if (!pacer && (time >= nextSearch || !ticks)) {
          findDeadlocks(guard);
          nextSearch = time + kSearchShare * (getTime() - time);
        }
        if (!ticks)
          numStuck = 0;
      }
      isTicking = ticks;
      overseerWakesAt = wakesAt = ticks ? std::min(wakesAt, nextTick) : wakesAt;
    }
    if (time >= nextTrim) {
      nextTrim = time + kTrimNanoseconds;
      trimStacks(/*onlyUnused=*/true);
    }

    std::unique_lock guard(sleepLock);
    auto isAlerted = [&] {
      return std::exchange(isOverseerAlerted, false) || isClosing;
    };
    if (wakesAt == DFOPS_NO_DEADLINE)
      overseerAlerted.wait(guard, isAlerted);
    else
      overseerAlerted.wait_until(
          guard, Clock::time_point(std::chrono::nanoseconds(wakesAt)),
          isAlerted);
  }
}
