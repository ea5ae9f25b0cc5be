//===- CheckLifetimes.cpp - Uses that come too early or too late ----------===//

#include "EventCheck.h"

#include "DfOps/Analysis/Queries/Races.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKLIFETIMESPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {

/// Checks the uses of one resource.
class LifetimeChecker {
public:
  LifetimeChecker(const EventAnalysis &analysis, const RaceAnalysis &races,
                  ArrayRef<const Event *> uses, FirstReport &isFirst)
      : analysis(analysis), races(races), uses(uses), isFirst(isFirst) {
    for (const Event *use : uses) {
      if (use->does(Access::Destroys | Access::Closes))
        ends.push_back(use);
      else if (use->does(Access::Supplies) && use->does(Access::Writes))
        assignments.push_back(use);
    }
    hasHiddenAssignment = llvm::any_of(
        assignments, [](const Event *event) { return event->frame->caller; });
  }

  void run() {
    bool checksStart = !assignments.empty() && !mayStartAssigned();
    for (const Event *use : uses) {
      if (use->isTried)
        continue;
      if (checksStart && use->does(Access::NeedsValue) &&
          !use->moment.isAlone() && checkStart(*use))
        checksStart = false;
      if (failsAfterEnd(*use))
        checkEnd(*use);
    }
  }

private:
  /// Or whether the program asks, and so may know better.
  bool mayStartAssigned() const {
    const Term *subject = uses.front()->subject;
    const Resource *resource = subject->getResource();

    if (!isa<VarType>(uses.front()->op->getOperand(0).getType()) ||
        (resource && analysis.mayBeFilledUnseen(*resource)))
      return true;
    return llvm::any_of(uses, [&](const Event *use) {
      return use->asksForValue() ||
             use->frame->entryPoint != uses.front()->frame->entryPoint;
    });
  }

  bool checkStart(const Event &use) {
    const Event *racing = nullptr;
    auto comesFirst = [&](const Event &assignment) {
      if (!mayAlias(assignment.subject, use.subject))
        return false;
      if (assignment.moment.task == use.moment.task ||
          !mayRunAtOnce(assignment.moment, use.moment))
        return assignment.number < use.number ||
               (assignment.moment.task != use.moment.task &&
                !use.moment.passed.isEmpty());
      if (races.precedes(assignment, use) ||
          (use.check && shareLock(*use.heldSinceCheck, *assignment.held)))
        return true;
      if (!racing && !assignment.basis)
        racing = &assignment;
      return false;
    };
    if (comesFirst(*assignments.front()) ||
        analysis.findNear(use, assignments, comesFirst) || !racing ||
        !isFirst(use))
      return false;
    InFlightDiagnostic warning =
        emitWarning(use.op->getLoc())
        << use.subject->describe()
        << " may have no value yet: this races with its first assignment";
    noteContext(warning, use);
    warning.attachNote(racing->op->getLoc()) << "another task assigns it here";
    noteContext(warning, *racing);
    warning.attachNote(use.op->getLoc())
        << "assign it before the tasks start, or wait for a promise that "
           "follows the assignment";
    return true;
  }

  static bool failsAfterEnd(const Event &use) {
    if (auto destroy = dyn_cast<DestroyOp>(use.op))
      return !destroy.getIgnoreLookupError();
    if (auto close = dyn_cast<QueueCloseOp>(use.op))
      return !close.getCancelPendingEnqueues();
    if (auto close = dyn_cast<BarrierCloseOp>(use.op))
      return !close.getCancelPendingEnqueues();
    return use.does(Access::NeedsValue) ||
           (use.does(Access::Supplies) &&
            isa<QueueType>(use.op->getOperand(0).getType()));
  }

  /// Whether an assignment can come between the two.
  bool mayRevive(const Event &end, const Event &use) const {
    return analysis.findNear(end, assignments, [&](const Event &assignment) {
      return mayAlias(assignment.subject, use.subject) &&
             ((end.number < assignment.number &&
               assignment.number < use.number) ||
              mayRunAtOnce(assignment.moment, use.moment));
    });
  }

  bool surelyFollows(const Event &use, const Event &end) const {
    return end.number < use.number && end.subject == use.subject &&
           !end.isTried && !hasHiddenAssignment &&
           end.frame->entryPoint == use.frame->entryPoint &&
           (end.frame == use.frame || !end.frame->isConditional) &&
           getCommonConditions(end.conditions, use.conditions) ==
               end.conditions &&
           getCommonLoop(end.moment.loop, use.moment.loop) == end.moment.loop &&
           !use.check && !use.conditions &&
           !mayRunAtOnce(end.moment, use.moment) && !mayRevive(end, use);
  }

  bool mayFollow(const Event &use, const Event &end) const {
    auto isReplacement = [&](const Event &assignment) {
      return assignment.number > end.number &&
             assignment.moment.task == end.moment.task &&
             assignment.held == end.held;
    };
    LockSet none;
    return races.mayMeet(use, end) &&
           !races.excludes(use, use, use.check ? *use.heldSinceCheck : none,
                           end) &&
           !(shareLock(*use.held, *end.held) &&
             analysis.findNear(end, assignments, isReplacement)) &&
           !races.precedes(use, end);
  }

  void checkEnd(const Event &use) {
    bool isSure = false;
    const Event *end = analysis.findNear(use, ends, [&](const Event &event) {
      isSure = surelyFollows(use, event);
      return isSure || mayFollow(use, event);
    });
    if (!end || !isFirst(use))
      return;
    bool closes = end->does(Access::Closes);
    StringRef verb = closes ? "close" : "destroy";
    InFlightDiagnostic warning =
        emitWarning(use.op->getLoc())
        << use.subject->describe()
        << (isSure ? " is already " : " may already be ")
        << (closes ? "closed" : "destroyed") << " here";
    noteContext(warning, use);
    warning.attachNote(end->op->getLoc())
        << (isSure ? "this " : "another task ") << verb << "s it"
        << (isSure ? "" : " here");
    if (end->op != use.op)
      noteContext(warning, *end);
    warning.attachNote(use.op->getLoc())
        << verb << " it once, after every task that "
        << (closes ? "feeds" : "uses") << " it is done; or catch the error";
  }

  const EventAnalysis &analysis;
  const RaceAnalysis &races;
  ArrayRef<const Event *> uses;
  FirstReport &isFirst;
  EventAnalysis::Events assignments, ends;
  /// A second call of a function in the same context makes no events.
  bool hasHiddenAssignment = false;
};

struct CheckLifetimesPass
    : dfops::impl::CheckLifetimesPassBase<CheckLifetimesPass> {
  void runOnOperation() override {
    auto &analysis = getAnalysis<EventAnalysis>();
    auto &races = getAnalysis<RaceAnalysis>();
    FirstReport isFirst;
    for (const auto &[key, uses] : analysis.getUses())
      LifetimeChecker(analysis, races, uses, isFirst).run();
    markAllAnalysesPreserved();
  }
};

} // namespace
