//===- Races.cpp - Whether two ops may meet -------------------------------===//

#include "DfOps/Analysis/Queries/Races.h"

#include "DfOps/Analysis/Symbolic/Indices.h"

using namespace mlir;
using namespace mlir::dfops;
using Kind = Term::Kind;
using Order = HandOffs::Order;

/// Past this many pairs of computed indices, the others count as different.
static constexpr size_t kMaxSolved = 10'000;

RaceAnalysis::RaceAnalysis(Operation *, AnalysisManager &analyses)
    : handOffs(analyses.getAnalysis<EventAnalysis>().getRun()) {}

bool RaceAnalysis::mayBeSame(const Term *lhs, const Term *rhs,
                             const Task *repeated) const {
  if (lhs->is(Kind::Constant) && rhs->is(Kind::Constant))
    return lhs == rhs;
  if (lhs == rhs && !repeated)
    return true;
  if (solved.size() >= kMaxSolved)
    return solved.lookup({lhs, rhs, repeated});
  auto [entry, isNew] = solved.try_emplace({lhs, rhs, repeated});
  if (isNew)
    entry->second = mayBeSameIndex(lhs, rhs, repeated);
  return entry->second;
}

bool RaceAnalysis::mayOverlap(const Event &lhs, const Event &rhs,
                              const Task *repeated) const {
  const Term *left = lhs.subject->getIndex(), *right = rhs.subject->getIndex();
  if (left && right && !mayBeSame(left, right, repeated))
    return false;
  return lhs.rows.empty() || rhs.rows.empty() ||
         llvm::any_of(lhs.rows, [&](const Term *row) {
           return llvm::any_of(rhs.rows, [&](const Term *other) {
             return mayBeSame(row, other, repeated);
           });
         });
}

bool RaceAnalysis::mayMeet(const Event &lhs, const Event &rhs) const {
  // Each instance of the task that made it has its own.
  const Task *owner =
      lhs.subject == rhs.subject && lhs.subject->is(Kind::Instance)
          ? lhs.subject->task
          : nullptr;
  if (!mayAlias(lhs.subject, rhs.subject) ||
      !mayRunAtOnce(lhs.moment, rhs.moment, owner))
    return false;
  const Task *repeated = lhs.moment.task;
  while (repeated &&
         !(repeated->isRepeated && isWithin(rhs.moment.task, repeated)))
    repeated = repeated->getParent();
  return mayOverlap(lhs, rhs, repeated) ||
         (repeated && mayRunAtOnce(lhs.moment, rhs.moment, repeated) &&
          mayOverlap(lhs, rhs, nullptr));
}

namespace {

/// A branch that only one task takes: the one with a given index or ticket, or
/// the one that finds a flag clear and sets it.
struct Election {
  const Term *source, *value;
  bool outcome;
  const Task *winner;
};

} // namespace

static std::optional<Election> asElection(const Condition &branch) {
  const Term *test = branch.test;
  if (test->isEquality() && branch.outcome) {
    for (unsigned side : {0, 1}) {
      const Term *drawn = test->operands[side]->splitOffset().first,
                 *wanted = test->operands[1 - side];
      if (!drawn || wanted->newestLeaf >= drawn->id)
        continue;
      if (drawn->isWorker())
        return Election{drawn, test, true, drawn->task};
      if (drawn->is(Kind::Opaque) && drawn->subject)
        return Election{static_cast<const Term *>(drawn->subject), wanted, true,
                        drawn->task};
    }
  }
  const Event *look = branch.look;
  if (!look || !look->isClaimed || branch.role != Condition::Role::Branch)
    return std::nullopt;
  bool isFlag = look->op->getResult(0).getType().isInteger(1);
  auto isValue = [&](const Term *term) {
    return term->splitOffset().first == look->value;
  };
  if (isFlag || test->is(Kind::Select) ||
      (test->isEquality() && branch.outcome && look->value &&
       llvm::any_of(test->operands, isValue)))
    return Election{look->subject, nullptr, branch.outcome, look->moment.task};
  return std::nullopt;
}

static SmallVector<Election, 1> getElections(const Event &event) {
  SmallVector<Election, 1> won;
  const Condition *at = event.conditions;
  for (unsigned i = 0; at && i < Condition::kReach; ++i, at = at->previous)
    if (std::optional<Election> election = asElection(*at))
      won.push_back(*election);
  return won;
}

/// Whether two claims, of which the same task may make both, keep them apart.
static bool areApart(const Event &lhs, const Task *left, const Event &rhs,
                     const Task *right) {
  return left != right || !mayRunAtOnce(lhs.moment, rhs.moment, left);
}

/// Visits its own locks, and those that an ancestor holds for all its life.
static bool
anyLocks(const Task *task, const LockSet &own,
         function_ref<bool(const LockSet &, const Task *)> matches) {
  if (matches(own, task))
    return true;
  for (; task; task = task->getParent())
    if (task->heldByParent && matches(*task->heldByParent, task->getParent()))
      return true;
  return false;
}

bool RaceAnalysis::excludes(const Event &first, const Event &last,
                            const LockSet &held, const Event &other) const {
  if (anyLocks(last.moment.task, held,
               [&](const LockSet &ours, const Task *we) {
                 return anyLocks(other.moment.task, *other.held,
                                 [&](const LockSet &theirs, const Task *they) {
                                   return shareLock(ours, theirs) &&
                                          areApart(last, we, other, they);
                                 });
               }))
    return true;
  for (const Election &ours : getElections(first))
    for (const Election &theirs : getElections(other))
      if (ours.source == theirs.source && ours.value == theirs.value &&
          ours.outcome == theirs.outcome &&
          areApart(last, ours.winner, other, theirs.winner))
        return true;
  return handOffs.shareToken(first.moment, last.moment, other.moment);
}

bool RaceAnalysis::areOrdered(const Event &first, const Event &last,
                              const Event &other) const {
  Order before = handOffs.getOrder(other.moment, first.moment, last.subject);
  if (before == Order::Always)
    return true;
  Order after = handOffs.getOrder(last.moment, other.moment, last.subject);
  // In loops, each side must wait for the other.
  auto [weaker, stronger] = std::minmax(before, after);
  return stronger == Order::Always ||
         (stronger == Order::SameRound && weaker != Order::None);
}

/// Whether the later needs a lock that the earlier has held since it started
/// that.
static bool isHeldBack(const Event &later, const Event &earlier) {
  const Task *child = later.moment.task;
  while (child && child->getParent() != earlier.moment.task)
    child = child->getParent();
  return child && child->heldAtStart &&
         llvm::any_of(child->heldAtStart->locks, [&](const HeldLock &lock) {
           const HeldLock *still = earlier.held->find(lock.mutex);
           return still && still->takenAt == lock.takenAt &&
                  shareLock({{lock}}, *later.held);
         });
}

bool RaceAnalysis::precedes(const Event &earlier, const Event &later) const {
  return isHeldBack(later, earlier) ||
         handOffs.getOrder(earlier.moment, later.moment, nullptr) >=
             Order::SameRound;
}
