//===- Workers.cpp - Finding a thread for each ready task -----------------===//

#include "Scheduler.h"

#include <algorithm>

using namespace dfops::runtime;
using namespace std::chrono_literals;

/// A thread that has not switched for so long will not soon run its newest
/// task.
static constexpr auto kPatience = 3us;
static constexpr auto kSearchTime = 40us, kNapTime = 100us;

/// A stolen task that parks this soon has cost its partners more misses of the
/// cache than it has saved them. Given time, it has more to do, or need not
/// move.
static constexpr Scheduler::Clock::duration kBriefRun = 5us,
                                            kLongestRest = 32us;
/// So many ready tasks are worth stealing however brief they are.
static constexpr int64_t kBacklog = 16;

bool Scheduler::maySpin() const { return !pacer && numCores > 1; }

bool Scheduler::hasFreeCore() const {
  int workers = numWorkers, stuck = numStuck;
  return workers <= stuck || workers + numBusyHosts < numCores + stuck;
}

/// Under the shard's lock, so that a searcher that gives up either sees the
/// task or is seen to be gone.
void Scheduler::requestSearcher(ShardGuard &guard, bool isUrgent) {
  guard.needsSearcher |=
      numSearching == 0 ? hasFreeCore() : isUrgent && isNapping;
  guard.needsOverseer |= !isTicking;
}

bool Scheduler::claimSearcher() {
  int none = 0;
  if (!hasFreeCore() || !numSearching.compare_exchange_strong(none, 1))
    return false;
  ++numWorkers;
  return true;
}

/// Returns false if a thread was needed, and there is none.
bool Scheduler::addSearcher() {
  if (isNapping.exchange(false)) {
    std::lock_guard guard(sleepLock);
    napEnded.notify_one();
    return true;
  }
  if (!claimSearcher() ||
      threads.start(
          {[](void *self) { static_cast<Scheduler *>(self)->work(); }, this}))
    return true;
  --numWorkers;
  --numSearching;
  return false;
}

bool Scheduler::hasWork() {
  for (Shard &shard : shards) {
    std::lock_guard guard(shard.lock);
    if (shard.hasWork())
      return true;
  }
  return false;
}

void Scheduler::noteIdle() {
  ShardGuard guard(*this, ShardGuard::All);
  if (isStalled())
    findDeadlocks(guard);
  // The wait that has just begun may have closed a cycle.
  for (Shard &shard : shards)
    guard.needsOverseer |= !isTicking && !shard.watched.empty() &&
                           shard.watched.rbegin()->first == DFOPS_NO_DEADLINE;
}

Task *Scheduler::steal(Carrier &thief, Shard &victim) {
  if (victim.size.get() == 0) {
    if (!victim.getNewest() &&
        !victim.hasWaitingHost.load(std::memory_order_relaxed))
      return nullptr;
    int64_t numSwitches = victim.numSwitches.get();
    for (auto end = Clock::now() + kPatience; Clock::now() < end;)
      relax();
    if (victim.numSwitches.get() != numSwitches)
      return nullptr;
  }
  Task *task = nullptr;
  {
    std::lock_guard guard(victim.lock);
    if (victim.hasWaitingHost.exchange(false, std::memory_order_relaxed))
      for (Carrier *carrier = victim.firstCarrier; carrier;
           carrier = carrier->next)
        if (carrier->signal.load(std::memory_order_relaxed))
          askToYield(*carrier);
    task = victim.first ? victim.first : victim.getNewest();
    if (!task || !victim.take(*task))
      return nullptr;
  }
  ShardGuard guard(thief);
  thief.hasSwitched = true;
  return thief.current = task;
}

/// Returns whether it was woken.
bool Scheduler::nap() {
  std::unique_lock guard(sleepLock);
  isNapping = true;
  napEnded.wait_for(guard, kNapTime, [&] { return !isNapping || isClosing; });
  return !isNapping.exchange(false);
}

/// While tasks pass a thread back and forth, each wakes the next. The last
/// searcher then stays, and naps, so that they need not wake a thread as well.
Task *Scheduler::search(Carrier &carrier) {
  int64_t numSwitches = -1;
  for (auto end = Clock::now() + kSearchTime; !isClosing;) {
    size_t own = carrier.shard - shards.data();
    for (size_t i = 0; i < shards.size(); ++i)
      if (Task *task = steal(carrier, shards[(own + i) % shards.size()]))
        return task;
    if (numCores > 1 && Clock::now() < end) {
      for (int i = 0; i < 16; ++i)
        relax();
      continue;
    }
    if (sum(&Shard::numActive) == 0)
      noteIdle();
    int64_t before = std::exchange(numSwitches, sum(&Shard::numSwitches));
    if (before == numSwitches || numSearching > 1)
      break;
    if (nap())
      end = Clock::now() + kSearchTime;
  }
  return nullptr;
}

void Scheduler::work() {
  Carrier carrier(*this, /*isWorker=*/true);
  {
    ShardGuard guard(*this, ShardGuard::All);
    auto countCarriers = [](const Shard &shard) {
      int count = 0;
      for (Carrier *each = shard.firstCarrier; each; each = each->next)
        count += !each->isStuck;
      return count;
    };
    carrier.shard = &*std::ranges::min_element(
        std::span(shards).first(numCores), {}, countCarriers);
    attach(carrier);
    guard.needsOverseer = !isTicking;
  }
  for (Clock::duration rest = {};;) {
    for (auto end = Clock::now() + rest; Clock::now() < end;)
      relax();
    Task *task = search(carrier);
    Clock::time_point start = Clock::now();
    bool wasLast = --numSearching == 0, mustLeave = false;
    if (task && wasLast && hasFreeCore() && hasWork())
      addSearcher();
    bool hasFound = task;
    while (task) {
      transfer(carrier, carrier.own, task);
      ShardGuard guard(carrier);
      task = takeReady(guard, carrier);
      mustLeave = !task && std::exchange(carrier.mustLeave, false);
    }
    if (hasFound && !mustLeave) {
      ++numSearching;
      bool isFutile = numCores > 1 && Clock::now() - start < kBriefRun &&
                      sum(&Shard::size) < kBacklog;
      rest = isFutile ? std::min(2 * rest + 1us, kLongestRest) : rest / 2;
      continue;
    }
    --numWorkers;
    if (isClosing || !hasWork() || !claimSearcher())
      break;
  }
  noteIdle();
  std::lock_guard guard(carrier.shard->lock);
  detach(carrier);
}
