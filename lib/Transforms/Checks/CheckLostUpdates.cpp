//===- CheckLostUpdates.cpp - Reads and writes with a race between --------===//

#include "EventCheck.h"

#include "DfOps/Analysis/Symbolic/Memory.h"
#include "DfOps/Dialect/DfOps/Attributes.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKLOSTUPDATESPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;
using Kind = Term::Kind;

static bool allowsLostUpdates(const Term *variable) {
  if (const Resource *resource = variable->getResource())
    return llvm::any_of(resource->handles, [](HandleOpInterface handle) {
      return handle.getAllowLostUpdates();
    });
  return cast<InstanceOpInterface>(variable->getOp()).getAllowLostUpdates();
}

/// The task whose instances each have a variable of their own, or null.
static const Task *getOwner(const Term *lhs, const Term *rhs) {
  if (lhs != rhs)
    return nullptr;
  if (lhs->is(Kind::Instance))
    return lhs->task;
  const Term *base =
      lhs->getIndex() ? lhs->getIndex()->splitOffset().first : nullptr;
  return base && base->is(Kind::Induction) && isa<ParallelOp>(base->getOp())
             ? base->task
             : nullptr;
}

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

static bool race(const Event &update, const Event &other) {
  // Any other write needs a value, so it cannot precede the first assignment.
  if (update.basis->asksForValue() && other.does(Access::NeedsValue))
    return false;
  // One guard, held by both, is the same mutex for the same variable.
  bool isGuarded = update.guard &&
                   update.heldSinceBasis->holds(update.guard) != Certainty::No;
  return !isGuarded && mayAlias(update.subject, other.subject) &&
         mayRunAtOnce(update.moment, other.moment,
                      getOwner(update.subject, other.subject)) &&
         !shareLock(*update.heldSinceBasis, *other.held) &&
         !shareIndexedLock(update, other);
}

/// With an index in both, a family of mutexes is taken to guard the elements.
static bool raceInMemory(const Event &update, const Event &other) {
  auto isChosen = [](const HeldLock &lock) {
    return lock.mutex->getIndex() && lock.mutex->getIndex()->newestLeaf;
  };
  return !update.op->hasAttr(kAllowLostUpdatesAttr) &&
         mayCollide(update.subject, update.moment, other.subject,
                    other.moment) &&
         !shareLock(*update.heldSinceBasis, *other.held) &&
         !(llvm::any_of(update.heldSinceBasis->locks, isChosen) &&
           llvm::any_of(other.held->locks, isChosen));
}

static std::string suggestAtomicOp(const Event &update) {
  if (!isStorageType(update.op->getOperand(0).getType()))
    return "leave the writing to one task";
  if (update.basis->asksForValue())
    return "assign it before the tasks start";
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
    // By resource, or by the term of a temporary.
    llvm::MapVector<const void *, EventAnalysis::Events> writes;
    DenseSet<const void *> exempt;
    for (const Event &event : analysis.getEvents()) {
      if (!event.does(Access::Writes))
        continue;
      for (const Term *variable : event.subject->getAlternatives()) {
        if (variable->is(Kind::Opaque))
          continue;
        const void *key =
            variable->getResource() ? variable->subject : variable;
        if (!writes.contains(key) && allowsLostUpdates(variable))
          exempt.insert(key);
        writes[key].push_back(&event);
      }
    }
    FirstReport isFirst;
    for (auto &[key, all] : writes)
      if (!exempt.contains(key))
        check(analysis, all, race, isFirst);

    writes.clear();
    for (const Event &event : analysis.getMemoryEvents())
      if (event.does(Access::Writes))
        writes[getWholeMemory(event.subject)].push_back(&event);
    for (auto &[key, all] : writes)
      check(analysis, all, raceInMemory, isFirst);
    markAllAnalysesPreserved();
  }

  static void check(const EventAnalysis &analysis,
                    ArrayRef<const Event *> writes,
                    bool (*races)(const Event &, const Event &),
                    FirstReport &isFirst) {
    for (ArrayRef<const Event *> phase : analysis.groupByPhase(writes)) {
      for (const Event *update : phase) {
        if (!update->basis || update->heldSinceBasis->isPartial)
          continue;
        const Event *other =
            analysis.findNear(*update, phase, [&](const Event &write) {
              return races(*update, write);
            });
        if (other && isFirst(*update))
          report(*update, *other);
      }
    }
  }
};

} // namespace
