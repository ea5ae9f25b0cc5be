//===- Searcher.cpp - One run of a search ---------------------------------===//

#include "Searcher.h"

#include <bit>

using namespace dfops::runtime;

static constexpr int kIdleRounds = 2, kLongestTurn = 100;
static constexpr int64_t kMostPolls = 10'000'000;

static TaskSet only(size_t task) { return TaskSet(1) << task; }

VectorClock Searcher::joinAll() const {
  VectorClock all = {};
  for (const Runner &runner : runners)
    all.join(runner.clock);
  return all;
}

void Searcher::taskEntered(Task &task) {
  constexpr size_t kUsualTasks = 8;
  runners.reserve(kUsualTasks);
  // A child gets its clock when the move that starts it ends.
  runners.push_back({&task, task.startedAt ? VectorClock() : joinAll()});
}

void Searcher::taskLeaving(Task &task, const Scope &parent) noexcept {
  Runner &runner = runners[current];
  runner.task = nullptr;
  runner.address = &task;
  runner.parent = &parent;
}

void Searcher::step(const void *subject, DfOpsStepKind kind) {
  Runner &runner = runners[current];
  isPolling = kind >= DFOPS_STEP_POLL;
  if (kind == DFOPS_STEP_SPIN && std::exchange(runner.hasLooked, false))
    ++runner.numIdleRounds;
  if (kind == DFOPS_STEP_MEMORY && memoryUser < 0)
    memoryUser = current;
  search.state.sharesMemory |=
      kind == DFOPS_STEP_MEMORY && memoryUser != current;
  if (isPolling)
    return;
  runner.next = {{subject}, subject != nullptr, kind != DFOPS_STEP_READ};
  runner.willProgress = kind == DFOPS_STEP_CHANGE;
}

void Searcher::note(Deed deed, const void *subject) noexcept {
  if (!isInMove)
    return;
  switch (deed) {
  case Deed::Changes:
    if (!footprint.changes ||
        !std::ranges::count(footprint.subjects, subject) || !subject)
      search.choices[search.moves.size() - 1].unforeseen |= only(current);
    footprint.add(subject);
    footprint.changes = true;
    return;
  case Deed::Joins:
    for (Runner &ended : runners) {
      if (ended.address != subject && ended.parent != subject)
        continue;
      runners[current].clock.join(ended.clock);
      ended.address = ended.parent = nullptr;
    }
    return;
  case Deed::GivesUp:
    hasProgressed = false;
  }
}

// That each case comes first once is enough for each to be chosen.
uint32_t Searcher::draw(uint32_t count) {
  if (!isInMove || !search.state.wasDistinct || std::exchange(hasDrawn, true))
    return 0;
  Choice &choice = search.choices[search.moves.size() - 1];
  choice.numDraws = count;
  return choice.draw % count;
}

void Searcher::endMove() {
  std::vector<Move> &moves = search.moves;
  size_t position = moves.size() - 1;
  Move &move = moves.back();
  Runner &runner = runners[current];
  move.footprint = footprint;
  move.endOfChildren = std::min(int(runners.size()), kMostSearchedTasks);
  runner.clock[current] = uint16_t(position + 1);
  std::array<size_t, kMostSearchedTasks> racers;
  size_t numRacers = 0;
  for (size_t at = position; at-- > 0;) {
    if (runner.clock[moves[at].task] > at ||
        !moves[at].footprint.conflictsWith(footprint))
      continue;
    racers[numRacers++] = at;
    runner.clock.join(moves[at].clock);
  }
  move.clock = runner.clock;
  for (size_t i = 0; i < numRacers && position >= search.firstNew; ++i)
    search.reverse(racers[i], position);
  for (int child = move.firstChild; child < move.endOfChildren; ++child)
    runners[child].clock = move.clock;
  // After a wait it goes on with the same op.
  if (runner.task && runner.task->getWait())
    runner.next = footprint;
  runner.hasLooked = true;
  if (hasProgressed)
    for (Runner &each : runners)
      each.numIdleRounds = 0;
}

TaskSet Searcher::findEnabled(const VectorClock &waker) {
  TaskSet enabled = 0;
  for (size_t i = 0; i < runners.size() && i < kMostSearchedTasks; ++i) {
    Runner &runner = runners[i];
    bool wasParked =
        std::exchange(runner.isParked, runner.task && runner.task->getWait());
    if (!runner.task || runner.isParked)
      continue;
    enabled |= only(i);
    if (wasParked)
      runner.clock.join(runner.task->isInterrupted() &&
                                !runner.task->isCancelled()
                            ? joinAll()
                            : waker);
  }
  return enabled;
}

TaskSet Searcher::findSpinning(TaskSet enabled) const {
  TaskSet spinning = 0;
  for (; enabled; enabled &= enabled - 1)
    if (runners[std::countr_zero(enabled)].numIdleRounds >= kIdleRounds)
      spinning |= enabled & -enabled;
  return spinning;
}

bool Searcher::passTime(ShardGuard &guard) {
  int64_t soonest = DFOPS_NO_DEADLINE;
  for (const Runner &runner : runners)
    if (const Wait *wait = runner.task ? runner.task->getWait() : nullptr)
      soonest = std::min(soonest, wait->deadline);
  if (soonest == DFOPS_NO_DEADLINE)
    return false;
  time = soonest;
  for (const Runner &runner : runners)
    if (runner.task && runner.task->getWait() &&
        runner.task->getWait()->deadline == soonest)
      scheduler.unpark(guard, *runner.task);
  return true;
}

TaskSet Searcher::findAsleep() const {
  if (search.moves.empty())
    return 0;
  const Choice &before = search.choices[search.moves.size() - 1];
  TaskSet asleep =
      (before.asleep | before.tried) & ~before.unforeseen & ~only(before.task);
  for (TaskSet left = asleep; left; left &= left - 1)
    if (runners[std::countr_zero(left)].next.conflictsWith(
            search.moves.back().footprint))
      asleep &= ~(left & -left);
  return asleep;
}

/// A new task runs to its first step at once. Otherwise the turn stays.
int Searcher::pick(TaskSet candidates, TaskSet spinning) const {
  for (TaskSet left = candidates; left; left &= left - 1)
    if (runners[std::countr_zero(left)].isFresh)
      return std::countr_zero(left);
  TaskSet useful = candidates & ~spinning;
  int first = (current + (!useful || numMovesInTurn >= kLongestTurn)) &
              (kMostSearchedTasks - 1);
  return (first +
          std::countr_zero(std::rotr(useful ? useful : candidates, first))) %
         kMostSearchedTasks;
}

void Searcher::stop(ShardGuard &guard, const char *problem) {
  search.state.problem = problem;
  scheduler.cancelAll(guard);
}

Task *Searcher::choose(ShardGuard &guard) noexcept {
  if (std::exchange(isPolling, false) && ++numPolls < kMostPolls &&
      !search.state.problem)
    return runners[current].task;
  if (std::exchange(isInMove, false))
    endMove();
  if (runners.size() > kMostSearchedTasks)
    stop(guard, "it starts more than 64 tasks");
  else if (search.moves.size() == kMostMoves || numPolls >= kMostPolls)
    stop(guard, "a schedule has not ended after 10,000 steps");
  if (search.state.problem) {
    for (size_t i = 1; i <= runners.size(); ++i)
      if (size_t next = (current + i) % runners.size();
          runners[next].task && !runners[next].task->getWait())
        return runners[current = int(next)].task;
    return nullptr;
  }

  TaskSet enabled = findEnabled(
              search.moves.empty() ? VectorClock() : search.moves.back().clock),
          spinning = findSpinning(enabled);
  bool hasTimePassed = enabled == spinning && passTime(guard);
  if (hasTimePassed) {
    enabled = findEnabled(joinAll());
    spinning = findSpinning(enabled);
  }
  if (!enabled)
    return nullptr;

  size_t position = search.moves.size();
  if (position < search.choices.size() &&
      !(enabled & only(search.choices[position].task))) {
    if (!owned)
      search.state.problem =
          "the program does not do the same under the same schedule";
    search.choices.resize(position, {});
  }
  if (position == search.choices.size()) {
    TaskSet asleep =
        hasTimePassed || owned || !search.state.wasDistinct ? 0 : findAsleep();
    // All that can follow has been seen in other runs.
    if (!(enabled & ~asleep & (enabled == spinning ? enabled : ~spinning))) {
      search.state.wasDistinct = false;
      search.state.cutsSpins |= (spinning & ~asleep) != 0;
      search.firstNew = kMostMoves;
      asleep = 0;
    }
    int task = pick(enabled & ~asleep, spinning);
    search.choices.push_back({.task = task,
                              .enabled = enabled,
                              .spinning = spinning,
                              .wanted = only(task),
                              .asleep = asleep});
  }

  int task = search.choices[position].task;
  numMovesInTurn = task == current ? numMovesInTurn + 1 : 0;
  current = task;
  Runner &runner = runners[task];
  search.moves.push_back({task, {}, {}, int(runners.size()), 0});
  footprint = std::exchange(runner.next, {});
  hasProgressed = runner.willProgress;
  runner.isFresh = hasDrawn = false;
  isInMove = true;
  return runner.task;
}
