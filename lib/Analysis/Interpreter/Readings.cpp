//===- Readings.cpp - What depends on a look at a resource ----------------===//

#include "State.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;
using Role = Condition::Role;

/// Bounds the cost of one op.
static constexpr size_t kMaxReadings = 8;

const LockSet *InterpreterState::getHeldSince(const Reading &reading) {
  LockSet kept{{}, state.locksArePartial && reading.held->isPartial};
  for (const OwnedLock &lock : state.locks)
    if (lock.isCertain && lock.since <= reading.time &&
        reading.held->find(lock.mutex))
      kept.locks.push_back(lock);
  return internLocks(std::move(kept));
}

void InterpreterState::addReadings(Readings &into, ArrayRef<Reading> readings) {
  for (const Reading &reading : readings)
    if (into.size() < kMaxReadings &&
        llvm::none_of(into, [&](const Reading &other) {
          return other.event == reading.event;
        }))
      into.push_back(reading);
}

void InterpreterState::assume(const Term *test, bool outcome,
                              ArrayRef<Reading> readings, Role role) {
  if (std::optional<bool> value = decide(test, state.conditions)) {
    state.isReachable &= *value == outcome;
    return;
  }
  bool isNegated = test->is(Term::Kind::Not);
  const Condition *previous = state.conditions;
  state.conditions = new (result.arena)
      Branch{{isNegated ? test->operands.front() : test, outcome != isNegated,
              previous, previous ? previous->depth + 1 : 1, role,
              readings.size() == 1 ? readings.front().event : nullptr},
             readings.copy(result.arena)};
}

void InterpreterState::forEachTestedReading(
    function_ref<void(const Branch &, const Reading &)> visit) const {
  const Condition *at = state.conditions;
  for (unsigned i = 0; at && i < Condition::kReach; ++i, at = at->previous)
    for (const auto &branch = *static_cast<const Branch *>(at);
         const Reading &reading : branch.readings)
      visit(branch, reading);
}

void InterpreterState::findBasis(Event &write, ValueRange written) {
  const Branch *decider = nullptr;
  auto consider = [&](const Reading &reading, const Branch *branch) {
    if (reading.event->subject != write.subject ||
        !reading.event->does(Access::Reads))
      return;
    const LockSet *held = getHeldSince(reading);
    // What a task has waited for or claimed is its own to change, as a turn is.
    if (branch && held->locks.empty() &&
        (branch->role == Role::When ||
         (reading.event->isClaimed && !branch->test->is(Term::Kind::Less))))
      return;
    // A value is as stale as its worst read, but a check is as fresh as its
    // best.
    if (write.basis &&
        (branch ? write.heldSinceBasis->locks.size() >= held->locks.size()
                : write.heldSinceBasis->locks.size() <= held->locks.size()))
      return;
    write.basis = reading.event;
    write.heldSinceBasis = held;
    write.basisIsCondition = branch;
    decider = branch;
  };
  forEachTestedReading([&](const Branch &branch, const Reading &reading) {
    if (!decider || decider == &branch)
      consider(reading, &branch);
  });
  // A second look under a lock makes up for an earlier one without.
  if (write.basis && !write.heldSinceBasis->locks.empty())
    return;
  for (Value value : written)
    for (const Reading &reading : lookup(value).readings)
      consider(reading, nullptr);
  if (write.basis && write.heldSinceBasis->locks.empty())
    findValidation(write);
}

/// So does finding, under a lock, that a version is still what it was.
void InterpreterState::findValidation(Event &write) {
  forEachTestedReading([&](const Branch &branch, const Reading &reading) {
    auto isEarlier = [&](const Reading &other) {
      return other.event->subject == reading.event->subject &&
             other.event->number < reading.event->number;
    };
    if (write.heldSinceBasis->locks.empty() && branch.test->isEquality() &&
        branch.outcome && llvm::any_of(branch.readings, isEarlier))
      write.heldSinceBasis = getHeldSince(reading);
  });
}

void InterpreterState::pairWithLastRead(Event &write, Value written) {
  auto last = lastReads.find({state.moment.task, write.subject});
  if (last == lastReads.end())
    return;
  const Event &read = *last->second.event;
  const LockSet *held = getHeldSince(last->second);
  lastReads.erase(last);
  read.isClaimed = !held->locks.empty();
  if (write.basis || !written || !matchPattern(written, m_Constant()) ||
      read.isTested || !read.does(Access::NeedsValue) || read.op->use_empty())
    return;
  write.basis = &read;
  write.heldSinceBasis = held;
  write.isReset = true;
}

void InterpreterState::findCheck(Event &event) {
  auto rank = [&](const LockSet *held, const Event *look) {
    return std::pair(held->locks.size(), look->subject == event.subject);
  };
  forEachTestedReading([&](const Branch &branch, const Reading &reading) {
    const LockSet *held = getHeldSince(reading);
    if (event.check &&
        rank(held, reading.event) <= rank(event.heldSinceCheck, event.checked))
      return;
    event.check = &branch;
    event.checked = reading.event;
    event.heldSinceCheck = held;
  });
}
