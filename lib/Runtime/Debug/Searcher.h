//===- Searcher.h - One run of a search -----------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_DEBUG_SEARCHER_H
#define DFOPS_LIB_RUNTIME_DEBUG_SEARCHER_H

#include "../Tasks/Scheduler.h"
#include "Search.h"

namespace dfops::runtime {

/// Time stands still until no task can do anything but spin.
class Searcher final : public Observer {
public:
  Searcher(Scheduler &scheduler, DfOpsSearch &search)
      : Observer(Wants::Turns), scheduler(scheduler), search(search) {}
  /// Replays an order.
  Searcher(Scheduler &scheduler, std::unique_ptr<DfOpsSearch> fixed)
      : Searcher(scheduler, *fixed) {
    owned = std::move(fixed);
  }

  void taskEntered(Task &task) override;
  void taskLeaving(Task &task, const Scope &parent) noexcept override;
  void step(const void *subject, DfOpsStepKind kind) override;
  void note(Deed deed, const void *subject) noexcept override;
  Task *choose(ShardGuard &guard) noexcept override;
  uint32_t draw(uint32_t count) override;
  int64_t now() const override { return time; }

private:
  struct Runner {
    /// Null once it has ended.
    Task *task;
    VectorClock clock;
    /// Of its next move, as far as its step has said.
    Footprint next = {};
    bool isFresh = true, isParked = false, willProgress = false;
    /// Rounds of its loop since any task got anywhere, and whether this one has
    /// had an op.
    int numIdleRounds = 0;
    bool hasLooked = false;
    /// What joins it, once it has ended.
    const void *address = nullptr, *parent = nullptr;
  };

  VectorClock joinAll() const;
  void endMove();
  /// Returns those that can move.
  TaskSet findEnabled(const VectorClock &waker);
  TaskSet findSpinning(TaskSet enabled) const;
  bool passTime(ShardGuard &guard);
  TaskSet findAsleep() const;
  int pick(TaskSet candidates, TaskSet spinning) const;
  void stop(ShardGuard &guard, const char *problem);

  Scheduler &scheduler;
  DfOpsSearch &search;
  std::unique_ptr<DfOpsSearch> owned;
  std::atomic<int64_t> time = 0;
  std::vector<Runner> runners;
  /// The task of the last move, and for how many it has had the turn.
  int current = -1, numMovesInTurn = 0;
  bool isInMove = false, isPolling = false, hasDrawn = false,
       hasProgressed = false;
  int64_t numPolls = 0;
  /// The first task to use memory.
  int memoryUser = -1;
  Footprint footprint;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_DEBUG_SEARCHER_H
