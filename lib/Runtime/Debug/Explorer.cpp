//===- Explorer.cpp - One task at a time, in a seeded order ---------------===//

#include "Explorer.h"

#include <algorithm>
#include <bit>

using namespace dfops::runtime;

static constexpr int64_t kNanosecondsPerStep = 1000;
static constexpr uint64_t kDefaultHorizon = 64, kMostChangePoints = 4;
/// Up to this many times, the clock jumps exactly to the next deadline.
static constexpr int64_t kPunctualJumps = 100;

/// A walk that went on would never let one task get far ahead.
static constexpr int64_t kLongestWalk = 200;

// The standard fixes the engine's output, but not that of its distributions.
Explorer::Explorer(Scheduler &scheduler, uint64_t seed)
    : Observer(Wants::Turns), scheduler(scheduler), random(seed),
      walksRandomly(random() % 4 == 0),
      changePoints(random() % (kMostChangePoints + 1)) {
  uint64_t horizon = seed >> 32 ? seed >> 32 : kDefaultHorizon;
  for (int64_t &point : changePoints)
    point = int64_t(random() % horizon) + 1;
}

int64_t Explorer::drawPriority() { return int64_t(random() >> 1); }

/// Mostly a few dozen steps, but with a tail so long that every run of steps
/// which a retry needs comes in the end, as does every fine interleaving. None
/// is longer than the run so far, so one rare draw cannot waste hours on a
/// spin.
int64_t Explorer::drawSlice() {
  constexpr int kMostDoublings = 48;
  uint64_t longest = random() % 4 == 0 ? 4 : 64;
  longest <<= std::min(std::countr_zero(random()), kMostDoublings);
  return int64_t(random() % std::min(longest, numTicks)) + 1;
}

void Explorer::endSlice(Runner &runner) {
  runner.stepsLeft = drawSlice();
  // Or three tasks would always take their turns in one order.
  if (random() % 2 == 0)
    std::next(runners.begin(), int64_t(random() % runners.size()))->priority =
        INT64_MAX;
  runner.priority = --lowestPriority;
}

std::list<Explorer::Runner>::iterator Explorer::find(Task &task) {
  return std::ranges::find(runners, &task, &Runner::task);
}

void Explorer::taskEntered(Task &task) {
  Runner &runner = runners.emplace_back();
  runner.task = &task;
  runner.priority = drawPriority();
}

void Explorer::taskLeaving(Task &task, const Scope &) noexcept {
  auto runner = find(task);
  if (running == &*runner)
    running = nullptr;
  runners.erase(runner);
}

void Explorer::step(const void *, DfOpsStepKind kind) {
  bool isOp = kind < DFOPS_STEP_POLL;
  Runner &runner = *running;
  runner.isFresh = false;
  clock += kNanosecondsPerStep;
  ++numTicks;
  numSteps += isOp;
  if (isOp && walksRandomly && numSteps < kLongestWalk) {
    for (Runner &each : runners)
      each.priority = drawPriority();
  } else if (--runner.stepsLeft == 0) {
    endSlice(runner);
  } else if (isOp && std::ranges::count(changePoints, numSteps)) {
    runner.priority = --lowestPriority;
    runner.stepsLeft = kFirstSlice;
  }
}

Explorer::Runner *Explorer::findBest(ShardGuard &guard) {
  Runner *best = nullptr;
  for (Runner &runner : runners) {
    if (runner.task->getWait() && runner.task->getWait()->deadline <= now())
      scheduler.unpark(guard, *runner.task);
    if (!runner.task->getWait() &&
        (!best || (!best->isFresh &&
                   (runner.isFresh || runner.priority > best->priority))))
      best = &runner;
  }
  return best;
}

Task *Explorer::choose(ShardGuard &guard) noexcept {
  Runner *next = findBest(guard);
  if (!next) {
    int64_t soonest = DFOPS_NO_DEADLINE;
    for (Runner &runner : runners)
      soonest = std::min(soonest, runner.task->getWait()->deadline);
    if (soonest != DFOPS_NO_DEADLINE) {
      // Real timers are late, which keeps sleepers from staying in step.
      int64_t mostLate =
          ++numJumps > kPunctualJumps ? (soonest - now()) / 8 : 0;
      clock = soonest + (mostLate ? int64_t(random() % mostLate) : 0);
      next = findBest(guard);
    }
  }
  running = next;
  return next ? next->task : nullptr;
}
