//===- CheckWaits.cpp - Waits that keep their other side out --------------===//

#include "EventCheck.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKWAITSPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {

/// What an op can do for those that wait on the same thing.
constexpr Access kRoles[] = {Access::Supplies, Access::Takes, Access::Closes,
                             Access::Acquires, Access::Measures};

/// Whether a later round of a loop may run `helper` after `locker`.
bool precedesInLoop(Operation *locker, Operation *helper) {
  auto loop = helper->getParentOfType<LoopLikeOpInterface>();
  return loop && loop->isAncestor(locker);
}

/// Whether one helpful op may not be enough for the wait.
bool needsRepeatedHelp(Operation *wait) {
  return wait->getParentOfType<LoopLikeOpInterface>() ||
         does(wait, Access::InSteps);
}

class WaitChecker {
public:
  explicit WaitChecker(const EventAnalysis &analysis) : analysis(analysis) {
    for (const Event &event : analysis.getEvents()) {
      for (const Term *term : event.subject->getAlternatives()) {
        for (Access role : kRoles)
          if (event.does(role))
            byRole[{getKey(term), unsigned(role)}].push_back(&event);
        if (!event.does(Access::Acquires) || !event.mayWaitForEver())
          continue;
        for (const Task *task = event.moment.task; task;
             task = task->getParent())
          locksWithin[{task, getKey(term)}].push_back(&event);
      }
    }
  }

  void run() {
    for (const Event &wait : analysis.getEvents()) {
      if (wait.held->locks.empty() || !wait.mayWaitForEver())
        continue;
      for (const HeldLock &lock : wait.held->locks) {
        if (lock.mutex->mayBeUnknown())
          continue;
        const Event *needer = wait.joins() ? findInJoined(wait, lock)
                                           : findInOtherSide(wait, lock);
        if (needer && isFirst(wait))
          report(wait, lock, *needer);
      }
    }
  }

private:
  ArrayRef<const Event *> getEvents(const Term *term, Access role) const {
    auto found = byRole.find({getKey(term), unsigned(role)});
    return found == byRole.end() ? ArrayRef<const Event *>() : found->second;
  }

  /// A wait for the lock's mutex, by the task or one that it starts.
  const Event *findLocker(const Task *task, const HeldLock &lock,
                          const Event &near,
                          function_ref<bool(const Event &)> matches) const {
    for (const Term *mutex : lock.mutex->getAlternatives())
      if (auto found = locksWithin.find({task, getKey(mutex)});
          found != locksWithin.end())
        if (const Event *locker =
                analysis.findNear(near, found->second, [&](const Event &event) {
                  return mayAlias(event.subject, lock.mutex) &&
                         !(lock.isShared && event.sharesLock()) &&
                         matches(event);
                }))
          return locker;
    return nullptr;
  }

  const Event *findInJoined(const Event &wait, const HeldLock &lock) const {
    for (const Term *task : wait.subject->getAlternatives())
      if (task->is(Term::Kind::Instance))
        if (const Event *locker =
                findLocker(task->task, lock, wait, [&](const Event &event) {
                  return mayRunAtOnce(wait.moment, event.moment);
                }))
          return locker;
    return nullptr;
  }

  /// Where the task of `helper` must get the lock before it can help, or null.
  const Event *findNeed(const Event &wait, const HeldLock &lock,
                        const Event &helper) const {
    if (const HeldLock *held = helper.held->findAlias(lock.mutex);
        held && !(held->isShared && lock.isShared))
      return &helper;
    return findLocker(
        helper.moment.task, lock, helper, [&](const Event &event) {
          bool comesFirst = event.number < helper.number ||
                            (needsRepeatedHelp(wait.op) &&
                             precedesInLoop(event.op, helper.op));
          return comesFirst && event.moment.task == helper.moment.task &&
                 mayRunAtOnce(wait.moment, event.moment);
        });
  }

  static SmallVector<Access, 2> getHelpfulRoles(const Event &wait) {
    if (cast<ResourceOpInterface>(wait.op).getAwaitedCondition())
      return {Access::Acquires};
    if (wait.does(Access::Takes))
      return {Access::Supplies, Access::Closes};
    if (wait.does(Access::Supplies) && wait.subject->getCapacity() >= 0)
      return {Access::Takes};
    return {};
  }

  const Event *findInOtherSide(const Event &wait, const HeldLock &lock) const {
    // A task that looks at the size under the lock need not wait at all.
    if (analysis.findNear(wait, getEvents(wait.subject, Access::Measures),
                          [&](const Event &look) {
                            return look.moment.task == wait.moment.task &&
                                   look.held->find(lock.mutex);
                          }))
      return nullptr;
    for (Access role : getHelpfulRoles(wait)) {
      const Event *need = nullptr;
      auto isFreeToHelp = [&](const Event &helper) {
        if (!mayAlias(helper.subject, wait.subject) ||
            !mayRunAtOnce(wait.moment, helper.moment) || helper.op == wait.op)
          return false;
        need = findNeed(wait, lock, helper);
        return !need;
      };
      if (analysis.findNear(wait, getEvents(wait.subject, role), isFreeToHelp))
        return nullptr;
      if (need)
        return need;
    }
    return nullptr;
  }

  static void report(const Event &wait, const HeldLock &lock,
                     const Event &needer) {
    bool isJoin = wait.joins();
    InFlightDiagnostic warning =
        emitWarning(wait.op->getLoc())
        << "this waits "
        << (isJoin ? "for a task" : "on " + wait.subject->describe())
        << " while it holds " << lock.mutex->describe() << ", which "
        << (isJoin ? "that task" : "the other side") << " needs";
    noteTaken(warning, lock);
    noteContext(warning, wait);
    const HeldLock *held = needer.held->findAlias(lock.mutex);
    warning.attachNote(held ? held->takenAt : needer.op->getLoc())
        << "the other task needs it here";
    noteContext(warning, needer);
    warning.attachNote(wait.op->getLoc()) << "release the lock before the wait";
  }

  const EventAnalysis &analysis;
  DenseMap<std::pair<const void *, unsigned>, EventAnalysis::Events> byRole;
  DenseMap<std::pair<const Task *, const void *>, EventAnalysis::Events>
      locksWithin;
  FirstReport isFirst;
};

struct CheckWaitsPass : dfops::impl::CheckWaitsPassBase<CheckWaitsPass> {
  void runOnOperation() override {
    WaitChecker(getAnalysis<EventAnalysis>()).run();
    markAllAnalysesPreserved();
  }
};

} // namespace
