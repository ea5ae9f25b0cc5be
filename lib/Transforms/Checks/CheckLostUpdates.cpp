//===- CheckLostUpdates.cpp - Reads and writes with a race between --------===//

#include "EventCheck.h"

#include "DfOps/Analysis/Queries/Races.h"
#include "DfOps/Analysis/Symbolic/Memory.h"
#include "DfOps/Dialect/DfOps/Attributes.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKLOSTUPDATESPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static bool dependsOn(const Term *term, const Term *part) {
  return term == part ||
         (!term->isLeaf() &&
          llvm::any_of(term->operands, [&](const Term *operand) {
            return dependsOn(operand, part);
          }));
}

/// Whether both hold a member of one family that the variable's index selects.
static bool shareIndexedLock(const Event &update, const Event &other) {
  auto follows = [](const HeldLock &lock, const Term *variable) {
    const Term *index = variable->getIndex(), *chosen = lock.mutex->getIndex();
    return lock.isCertain && index && chosen &&
           (!index->newestLeaf || dependsOn(chosen, index));
  };
  return llvm::any_of(update.heldSinceBasis->locks, [&](const HeldLock &lock) {
    return follows(lock, update.subject) &&
           llvm::any_of(other.held->locks, [&](const HeldLock &held) {
             return follows(held, other.subject) &&
                    mayAlias(lock.mutex, held.mutex);
           });
  });
}

/// Whether the other write can make a difference to the update.
static bool matters(const Event &update, const Event &other) {
  // Any other write needs a value, so it cannot precede the first assignment.
  if (update.basis->asksForValue())
    return !other.does(Access::NeedsValue);
  if (update.isReset)
    return other.does(Access::NeedsValue) || (other.basis && !other.isReset);
  // A flag that is set because of a check loses nothing to a write that passes
  // it.
  bool setsFlag = update.basisIsCondition && update.value &&
                  update.value->is(Term::Kind::Constant);
  return !setsFlag || update.checked != update.basis ||
         other.does(Access::NeedsValue) ||
         !isTakenWith(*update.check, update.basis->value, other.value)
              .value_or(false);
}

static bool isKeptApart(const RaceAnalysis &races, const Event &update,
                        const Event &other) {
  // What a branch lets through starts at that branch.
  const Event &first = update.basisIsCondition ? update : *update.basis;
  return races.excludes(*update.basis, update, *update.heldSinceBasis, other) ||
         races.areOrdered(first.moment.task == update.moment.task ? first
                                                                  : update,
                          update, other);
}

static bool race(const RaceAnalysis &races, const Event &update,
                 const Event &other) {
  // One guard, held by both, is the same mutex for the same variable.
  bool isGuarded = update.guard &&
                   update.heldSinceBasis->holds(update.guard) != Certainty::No;
  return !isGuarded && !shareLock(*update.heldSinceBasis, *other.held) &&
         matters(update, other) && !shareIndexedLock(update, other) &&
         races.mayMeet(update, other) && !isKeptApart(races, update, other);
}

/// With an index in both, a family of mutexes is taken to guard the elements.
static bool raceInMemory(const RaceAnalysis &races, const Event &update,
                         const Event &other) {
  auto isChosen = [](const HeldLock &lock) {
    return lock.mutex->getIndex() && lock.mutex->getIndex()->newestLeaf;
  };
  return !update.op->hasAttr(kAllowLostUpdatesAttr) &&
         mayCollide(update.subject, update.moment, other.subject,
                    other.moment) &&
         !shareLock(*update.heldSinceBasis, *other.held) &&
         !(llvm::any_of(update.heldSinceBasis->locks, isChosen) &&
           llvm::any_of(other.held->locks, isChosen)) &&
         !isKeptApart(races, update, other);
}

static std::string suggestAtomicOp(const Event &update) {
  if (!isStorageType(update.op->getOperand(0).getType()))
    return "leave the writing to one task";
  if (update.basis->asksForValue())
    return "assign it before the tasks start";
  if (update.isReset)
    return "subtract what was read, with 'dfops.assign_sub'";
  StringRef atomic =
      cast<ResourceOpInterface>(update.op).getAtomicAlternative();
  if (atomic.empty())
    atomic = update.basisIsCondition ? "dfops.count_up_to" : "dfops.assign_add";
  return ("use one atomic op, such as '" + atomic + "'").str();
}

static void report(const Event &update, const Event &other) {
  InFlightDiagnostic warning = emitWarning(update.op->getLoc());
  bool isMemory = !isa<ResourceOpInterface>(update.op);
  warning << "an update of "
          << (isMemory ? "memory" : update.subject->describe())
          << " may be lost: another task can write it between the "
          << (update.basisIsCondition ? "check" : "read") << " and this write";
  warning.attachNote(update.basis->op->getLoc())
      << (update.basisIsCondition ? "the write depends on this check"
          : update.isReset        ? "the write resets what this has read"
                                  : "the value comes from this read");
  if (update.basis->frame != update.frame)
    update.basis->noteCalls(warning);
  noteContext(warning, update);
  warning.attachNote(other.op->getLoc())
      << (other.op == update.op ? "another task runs this same write"
                                : "another task writes it here");
  if (&other != &update)
    noteContext(warning, other);
  Diagnostic &advice = warning.attachNote(update.op->getLoc());
  advice << "hold one mutex from the read to the write, and in every other "
            "writer; or ";
  if (isMemory) {
    advice << "use one atomic op, such as 'memref.atomic_rmw'; or mark this "
              "write with {"
           << kAllowLostUpdatesAttr << "}";
    return;
  }
  Type type = update.op->getOperand(0).getType();
  advice << suggestAtomicOp(update) << "; or declare the "
         << (isStorageType(type) ? "variable" : getKindName(type))
         << " with {allow_lost_updates}";
}

namespace {

struct CheckLostUpdatesPass
    : dfops::impl::CheckLostUpdatesPassBase<CheckLostUpdatesPass> {
  void runOnOperation() override {
    auto &analysis = getAnalysis<EventAnalysis>();
    FirstReport isFirst;
    for (const auto &[key, uses] : analysis.getUses())
      if (!allowsLostUpdates(uses.front()->subject))
        check(analysis,
              llvm::filter_to_vector(
                  uses,
                  [](const Event *use) { return use->does(Access::Writes); }),
              race, isFirst);

    llvm::MapVector<const void *, EventAnalysis::Events> writes;
    for (const Event &event : analysis.getMemoryEvents())
      if (event.does(Access::Writes))
        writes[getWholeMemory(event.subject)].push_back(&event);
    for (auto &[key, all] : writes)
      check(analysis, all, raceInMemory, isFirst);
    markAllAnalysesPreserved();
  }

  void check(const EventAnalysis &analysis, ArrayRef<const Event *> writes,
             bool (*races)(const RaceAnalysis &, const Event &, const Event &),
             FirstReport &isFirst) {
    for (ArrayRef<const Event *> phase : analysis.groupByPhase(writes)) {
      for (const Event *update : phase) {
        if (!update->basis || update->heldSinceBasis->isPartial)
          continue;
        const auto &order = getAnalysis<RaceAnalysis>();
        const Event *other =
            analysis.findNear(*update, phase, [&](const Event &write) {
              return races(order, *update, write);
            });
        if (other && isFirst(*update))
          report(*update, *other);
      }
    }
  }
};

} // namespace
