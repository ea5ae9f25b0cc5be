//===- CheckRaces.cpp - Stale checks, and guards that differ --------------===//

#include "EventCheck.h"

#include "DfOps/Analysis/Queries/Races.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKRACESPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {

class RaceChecker {
public:
  RaceChecker(const EventAnalysis &analysis, const RaceAnalysis &races)
      : analysis(analysis), races(races) {}

  void run() {
    for (const Event &event : analysis.getEvents()) {
      if (!event.check || event.heldSinceCheck->isPartial || event.isTried)
        continue;
      event.checked->does(Access::Measures) ? checkSize(event)
                                            : checkFlag(event);
    }
    for (const auto &[key, uses] : analysis.getUses())
      if (!uses.front()->guard &&
          isa<VarType>(uses.front()->op->getOperand(0).getType()) &&
          !allowsLostUpdates(uses.front()->subject))
        for (ArrayRef<const Event *> phase : analysis.groupByPhase(uses))
          checkGuards(phase);
  }

private:
  InFlightDiagnostic reportStale(const Event &act, const Event &other) {
    InFlightDiagnostic warning = emitWarning(act.op->getLoc())
                                 << "this acts on a check of "
                                 << act.checked->subject->describe()
                                 << " that another task can make untrue first";
    warning.attachNote(act.checked->op->getLoc()) << "the check is here";
    noteContext(warning, act);
    warning.attachNote(other.op->getLoc())
        << (other.op == act.op ? "another task runs this same op"
                               : "another task changes it here");
    if (other.op != act.op)
      noteContext(warning, other);
    return warning;
  }

  /// A take because there is an element, or a give because there is room.
  void checkSize(const Event &act) {
    Access side = act.access & (Access::Takes | Access::Supplies);
    if (act.subject != act.checked->subject || side == Access::None ||
        !act.mayWaitForEver())
      return;
    const Event *other = analysis.findNear(
        act, analysis.getUses(act.subject), [&](const Event &use) {
          return use.does(side) && races.mayRace(act, *act.heldSinceCheck, use);
        });
    if (other && isFirst(act))
      reportStale(act, *other).attachNote(act.op->getLoc())
          << "drop the check and use a timeout or 'dfops.select'; or hold one "
             "mutex from the check to here";
  }

  /// Whether the task writes the subject of `act` too, in one critical section.
  bool alsoChanges(const Event &write, const Event &act) const {
    return shareLock(*write.held, *act.held) &&
           analysis.findNear(
               write, analysis.getUses(act.subject), [&](const Event &use) {
                 return use.does(Access::Writes) && use.held == write.held &&
                        use.moment.task == write.moment.task &&
                        use.op != act.op && mayAlias(use.subject, act.subject);
               });
  }

  /// A use of what a variable vouches for, or a second read of that variable.
  void checkFlag(const Event &act) {
    const Event &look = *act.checked;
    bool isSame = act.subject == look.subject;
    if (act.check->role != Condition::Role::Branch ||
        !look.does(Access::Reads) || look.isClaimed ||
        act.does(Access::Acquires) ||
        (isSame && (!act.does(Access::Reads) || act.isTested)) ||
        allowsLostUpdates(look.subject))
      return;
    const Event *other = analysis.findNear(
        look, analysis.getUses(look.subject), [&](const Event &write) {
          return write.does(Access::Writes) &&
                 !write.does(Access::NeedsValue) &&
                 isTakenWith(*act.check, look.value, write.value) == false &&
                 !shareLock(*act.heldSinceCheck, *write.held) &&
                 races.mayMeet(look, write) &&
                 (isSame || alsoChanges(write, act)) &&
                 !races.excludes(look, act, *act.heldSinceCheck, write) &&
                 !races.areOrdered(look, act, write);
        });
    if (other && isFirst(act))
      reportStale(act, *other).attachNote(act.op->getLoc())
          << (isSame ? "use the value that was checked, or " : "")
          << "check and act in one critical section";
  }

  static bool isLocked(const Event *use) {
    return !use->held->isPartial &&
           llvm::any_of(use->held->locks, std::mem_fn(&HeldLock::isCertain));
  }

  /// Where every use holds a lock, the variable is meant to have a guard.
  void checkGuards(ArrayRef<const Event *> uses) {
    if (!llvm::all_of(uses, isLocked))
      return;
    auto mayShare = [](const Event &lhs, const Event &rhs) {
      return llvm::any_of(lhs.held->locks, [&](const HeldLock &lock) {
        return rhs.held->findAlias(lock.mutex);
      });
    };
    auto isAtomic = [](const Event &use) {
      return use.does(Access::Writes) && use.does(Access::NeedsValue);
    };
    std::optional<std::pair<const Event *, const Event *>> found;
    for (const Event *write : uses) {
      if (!write->does(Access::Writes))
        continue;
      auto findRival = [&](function_ref<bool(const Event &)> counts) {
        return analysis.findNear(*write, uses, [&](const Event &use) {
          return counts(use) && !mayShare(*write, use) &&
                 races.mayRace(*write, *write->held, use);
        });
      };
      // That is reported as a lost update.
      if (write->basis &&
          findRival([](const Event &use) { return use.does(Access::Writes); }))
        return;
      if (const Event *other =
              found ? nullptr : findRival([&](const Event &use) {
                return !(isAtomic(*write) && isAtomic(use));
              }))
        found = {write, other};
    }
    if (found && isFirst(*found->first))
      reportGuards(*found->first, *found->second);
  }

  static void reportGuards(const Event &write, const Event &other) {
    const HeldLock &ours = write.held->locks.back(),
                   &theirs = other.held->locks.back();
    InFlightDiagnostic warning =
        emitWarning(write.op->getLoc())
        << write.subject->describe() << " is written under "
        << ours.mutex->describe() << " here, but used under "
        << theirs.mutex->describe() << " elsewhere";
    noteContext(warning, write);
    warning.attachNote(other.op->getLoc()) << "another task uses it here";
    noteContext(warning, other);
    warning.attachNote(write.op->getLoc())
        << "use one mutex everywhere, and name it with 'guarded_by'";
  }

  const EventAnalysis &analysis;
  const RaceAnalysis &races;
  FirstReport isFirst;
};

struct CheckRacesPass : dfops::impl::CheckRacesPassBase<CheckRacesPass> {
  void runOnOperation() override {
    RaceChecker(getAnalysis<EventAnalysis>(), getAnalysis<RaceAnalysis>())
        .run();
    markAllAnalysesPreserved();
  }
};

} // namespace
