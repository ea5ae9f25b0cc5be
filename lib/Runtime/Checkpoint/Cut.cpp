//===- Cut.cpp - An instant outside all critical sections -----------------===//
//
// A lock is one inline instruction, so a task does not know that it holds one.
// All tasks pause first, and then those that hold a mutex go on alone. They may
// be waiting for one that is paused, so after a while all run again, and the
// next attempt allows them longer.
//
//===----------------------------------------------------------------------===//

#include "Cut.h"

#include <thread>

using namespace dfops::runtime;

using namespace std::chrono_literals;
using Clock = Scheduler::Clock;

/// How soon a timeout or a cancellation is seen.
static constexpr Clock::duration kLongestNap = 20ms;

std::vector<Lock *> Cut::findHeldLocks(Registry &registry) {
  std::vector<Lock *> held;
  auto look = [&](Resource &mutex) {
    Lock &lock = Lock::inSlot(mutex.getHandle());
    if (!lock.isHeld())
      return;
    held.push_back(&lock);
    retain(watched.emplace_back(mutex.getHandle()).get());
    obstacle = mutex.title;
  };
  for (const Registry::Entry *entry : registry.getEntries()) {
    // A call may save a checkpoint from its interrupt handler.
    if (entry->spec->kind != DFOPS_MUTEX ||
        std::string_view(entry->spec->name) == DFOPS_CALLS_MUTEX)
      continue;
    if (entry->resource)
      look(*entry->resource);
    else
      for (auto [index, member] : entry->family->getMembers())
        look(*member);
  }
  MutexList &nameless = registry.getNamelessMutexes();
  std::lock_guard guard(nameless.lock);
  for (Mutex *mutex = nameless.first; mutex; mutex = mutex->getNextInList())
    look(*mutex);
  return held;
}

Cut::Cut(Scheduler &scheduler, Registry &registry, int64_t timeoutMs) {
  if (timeoutMs < -1)
    raise(DFOPS_INVALID_ARGUMENT, "a timeout must be -1 or more, not ",
          timeoutMs);
  const Clock::time_point start = Clock::now();
  const int64_t numCancellations = scheduler.getNumCancellations();
  auto checkPatience = [&] {
    if (scheduler.getNumCancellations() != numCancellations)
      raise(DFOPS_CANCELLED, "the host cancelled the call");
    if (timeoutMs >= 0 && (Clock::now() - start) / 1ms >= timeoutMs)
      raise(DFOPS_DEADLINE_EXCEEDED, "timed out waiting for ",
            obstacle.empty() ? "the running calls to pause"
                             : obstacle + " to be released");
  };

  for (Clock::duration allowance = 1ms;;) {
    paused.reset(&scheduler);
    while (!scheduler.pause(Clock::now() + kLongestNap))
      checkPatience();
    const Clock::time_point end = Clock::now() + allowance;
    while (true) {
      std::vector<Lock *> held = findHeldLocks(registry);
      if (held.empty())
        return;
      if (!scheduler.continueHolders(held))
        break;
      bool hasPaused = false;
      while (!(hasPaused = scheduler.pause(
                   std::min(end, Clock::now() + kLongestNap))) &&
             Clock::now() < end)
        checkPatience();
      if (!hasPaused) {
        allowance *= 2;
        break;
      }
    }
    paused.reset();
    watched.clear();
    checkPatience();
    std::this_thread::sleep_for(std::clamp(
        (Clock::now() - start) / 8, Clock::duration(100us), kLongestNap));
  }
}
