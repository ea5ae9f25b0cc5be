//===- Scheduler.cpp - Shards and observers -------------------------------===//

#include "Scheduler.h"

using namespace dfops::runtime;

Scheduler::Scheduler() : numCores(countCores()), shards(2 * size_t(numCores)) {}

Scheduler::~Scheduler() {
  std::lock_guard guard(sleepLock);
  isClosing = true;
  napEnded.notify_all();
  overseerAlerted.notify_all();
}

Shard &Scheduler::getOwnShard() {
  Carrier *carrier = Carrier::get();
  return carrier && &carrier->scheduler == this ? *carrier->shard
                                                : getSharedShard();
}

int64_t Scheduler::sum(Gauge Shard::*gauge) const {
  int64_t total = 0;
  for (const Shard &shard : shards)
    total += (shard.*gauge).get();
  return total;
}

ShardGuard::ShardGuard(Scheduler &scheduler, Reach reach)
    : scheduler(scheduler), shard(scheduler.getOwnShard()), reach(reach) {
  if (reach == Own)
    shard.lock.lock();
  else
    for (Shard &each : scheduler.shards)
      each.lock.lock();
}

void ShardGuard::release() {
  if (reach == Own) {
    shard.lock.unlock();
  } else {
    if (scheduler.pacer && !scheduler.turn)
      scheduler.passTurn(*this);
    for (Shard &each : scheduler.shards)
      each.lock.unlock();
  }
  if (needsSearcher)
    scheduler.addSearcher();
  if (needsOverseer)
    scheduler.alertOverseer();
}

void Scheduler::addObserver(Observer &observer) {
  ShardGuard guard(*this, ShardGuard::All);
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
  ShardGuard guard(*this, ShardGuard::All);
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

void Scheduler::inspect(ShardGuard &guard, std::span<Task *const> lockers) {
  for (Observer *each = firstObserver; each; each = each->next)
    each->inspect(guard, lockers);
}

int64_t Scheduler::now() const {
  return pacer ? pacer->now()
               : std::chrono::nanoseconds(Clock::now().time_since_epoch())
                     .count();
}

uint32_t Scheduler::draw(Task &task, uint32_t count) {
  if (pacer)
    return pacer->draw(count);
  // The last step of SplitMix64.
  uint64_t bits =
      ((uint64_t(task.number) << 32) + ++task.numDraws) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return uint32_t((bits >> 32) * count >> 32);
}
