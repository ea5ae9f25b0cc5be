//===- Explorer.h - One task at a time, in a seeded order -----------------===//
//
// Probabilistic concurrency testing (Burckhardt et al., ASPLOS 2010): the
// runnable task of highest priority runs, and at a few random steps the running
// task drops below all others. Tasks pass a turn, so the code under test is the
// real runtime.
//
// That alone is not fair, so a task also drops when its slice of steps ends.
// Slices have random lengths: with a fixed one, a loop that retries can be
// stopped at the same bad place every time.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_DEBUG_EXPLORER_H
#define DFOPS_LIB_RUNTIME_DEBUG_EXPLORER_H

#include "../Tasks/Scheduler.h"

#include <list>
#include <random>

namespace dfops::runtime {

class Explorer final : public Observer {
public:
  Explorer(Scheduler &scheduler, uint64_t seed);

  void taskEntered(Task &task) override;
  void taskLeaving(Task &task, const Scope &) noexcept override;
  void step(const void *, DfOpsStepKind kind) override;
  /// If no task can run, time jumps to the next deadline.
  Task *choose(ShardGuard &guard) noexcept override;
  uint32_t draw(uint32_t count) override { return random() % count; }
  int64_t now() const override { return clock.load(std::memory_order_relaxed); }

private:
  /// Long enough that in a short run only the change points switch tasks.
  static constexpr int64_t kFirstSlice = 200;

  struct Runner {
    Task *task;
    int64_t priority;
    /// It runs ahead to its first step, so that each worker claims one index.
    bool isFresh = true;
    int64_t stepsLeft = kFirstSlice;
  };

  std::list<Runner>::iterator find(Task &task);
  int64_t drawPriority();
  int64_t drawSlice();
  void endSlice(Runner &runner);
  Runner *findBest(ShardGuard &guard);

  Scheduler &scheduler;
  std::mt19937_64 random;
  std::atomic<int64_t> clock = 0;
  std::list<Runner> runners;
  Runner *running = nullptr;
  /// Steps before ops and at polls; `numSteps` counts only the first kind.
  uint64_t numTicks = 0;
  int64_t numSteps = 0, numJumps = 0, lowestPriority = 0;
  /// Instead of change points: a new priority at every step.
  bool walksRandomly;
  std::vector<int64_t> changePoints;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_DEBUG_EXPLORER_H
