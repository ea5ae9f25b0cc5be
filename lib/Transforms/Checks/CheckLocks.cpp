//===- CheckLocks.cpp - Guards are held, and nothing is locked twice ------===//

#include "EventCheck.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKLOCKSPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {

class LockChecker {
public:
  explicit LockChecker(const EventAnalysis &analysis) : analysis(analysis) {}

  LogicalResult run() {
    DenseSet<Type> passed = findPassedTypes();
    for (const Event &event : analysis.getEvents()) {
      if (event.joins())
        continue;
      if (event.does(Access::Acquires))
        checkRelock(event);
      if (event.guard)
        checkGuard(event);
      // No check looks at an op that neither has a guard nor states an access.
      Type type = event.op->getOperand(0).getType();
      bool isChecked = isa<VarType>(type) || event.access != Access::None;
      if (isHandleType(type) && isChecked && event.subject->mayBeUnknown() &&
          !passed.contains(type))
        warnOfUnknown(event);
    }
    return failure(hasFailed);
  }

private:
  /// Those of the handles that go through queues and variables, which is no
  /// mistake unless a guard then goes unchecked.
  DenseSet<Type> findPassedTypes() const {
    DenseSet<Type> types;
    for (const Event &event : analysis.getEvents())
      if (!event.joins() &&
          isa<QueueType, VarType>(event.op->getOperand(0).getType()))
        types.insert_range(event.op->getResultTypes());
    for (const Resource &resource : analysis.getResources().getResources())
      if (analysis.getResources().getGuard(resource))
        types.erase(resource.getType());
    return types;
  }

  /// Inactive if the op already has such a diagnostic.
  InFlightDiagnostic report(const Event &event, bool isError) {
    if (!(isError ? firstError : firstWarning)(event))
      return {};
    hasFailed |= isError;
    return isError ? emitError(event.op->getLoc())
                   : emitWarning(event.op->getLoc());
  }

  void checkRelock(const Event &event) {
    const HeldLock *held =
        llvm::find_if(event.held->locks, [&](const HeldLock &lock) {
          return lock.mutex == event.subject;
        });
    if (held == event.held->locks.end())
      return;
    if (held->isShared && event.sharesLock())
      return checkSecondShare(event, *held);
    InFlightDiagnostic diagnostic =
        report(event, held->isCertain && event.mayWaitForEver());
    if (!diagnostic.getUnderlyingDiagnostic())
      return;
    diagnostic << "this task "
               << (held->isCertain ? "already holds " : "may already hold ")
               << event.subject->describe() << ", which is not re-entrant";
    if (!event.mayWaitForEver())
      diagnostic << (SelectOp::getChooser(event.op)
                         ? ", so this case is never chosen"
                         : ", so the wait can only time out");
    noteTaken(diagnostic, *held);
    event.noteCalls(diagnostic);
  }

  void checkSecondShare(const Event &event, const HeldLock &held) {
    const Event *writer = analysis.findWriter(event);
    if (!writer || !event.mayWaitForEver())
      return;
    InFlightDiagnostic diagnostic = report(event, /*isError=*/false);
    if (!diagnostic.getUnderlyingDiagnostic())
      return;
    diagnostic << "this task already shares " << event.subject->describe()
               << ", so it deadlocks if a writer comes between the two locks";
    noteTaken(diagnostic, held);
    diagnostic.attachNote(writer->op->getLoc())
        << "another task waits here to write";
    event.noteCalls(diagnostic);
  }

  void checkWriteOfReader(const Event &event) {
    const HeldLock *held = event.held->findAlias(event.guard);
    if (!held || !held->isShared || !event.does(Access::Writes))
      return;
    if (const HeldLock *same = event.held->find(event.guard))
      held = same;
    InFlightDiagnostic diagnostic =
        held->isShared ? report(event, held->mutex == event.guard)
                       : InFlightDiagnostic();
    if (!diagnostic.getUnderlyingDiagnostic())
      return;
    diagnostic << event.subject->describe()
               << " is written under a shared lock of its guard, "
               << event.guard->describe();
    noteTaken(diagnostic, *held);
    noteContext(diagnostic, event);
  }

  /// The handle that names the guard of one of the event's variables.
  Operation *findGuardingHandle(const Event &event) const {
    for (const Term *variable : event.subject->getAlternatives())
      if (const Resource *resource = variable->getResource())
        for (Operation *handle : resource->handles)
          if (analysis.getResources().getStatedGuard(handle))
            return handle;
    llvm_unreachable("the event has a guard");
  }

  void checkGuard(const Event &event) {
    checkWriteOfReader(event);
    Certainty held = event.held->holds(event.guard);
    if (held == Certainty::Yes ||
        (event.held->isPartial &&
         !FunctionOpInterface(event.frame->entryPoint).isPublic()))
      return;
    bool isCertain =
        held == Certainty::No &&
        llvm::all_of(event.subject->getAlternatives(), [&](const Term *term) {
          return term->getResource() &&
                 (term == event.subject ||
                  analysis.getResources().getGuard(*term->getResource()));
        });
    InFlightDiagnostic diagnostic = report(event, isCertain);
    if (!diagnostic.getUnderlyingDiagnostic())
      return;
    diagnostic << event.subject->describe() << (isCertain ? " is" : " may be")
               << " used without its guard, " << event.guard->describe();
    diagnostic.attachNote(findGuardingHandle(event)->getLoc())
        << "the guard is declared here";
    if (const HeldLock *other = event.held->findAlias(event.guard))
      diagnostic.attachNote(other->takenAt)
          << (other->isCertain
                  ? "this lock is not known to be of the same mutex"
                  : "this lock is released on some path");
    noteContext(diagnostic, event);
    if (FunctionOpInterface entry = event.frame->entryPoint;
        !event.moment.task->getParent() && entry.getNumArguments())
      diagnostic.attachNote(entry.getLoc())
          << "this function is public, so it can be called with no lock held";
  }

  void warnOfUnknown(const Event &event) {
    if (!unknown.insert(event.subject).second)
      return;
    InFlightDiagnostic diagnostic = report(event, /*isError=*/false);
    if (!diagnostic.getUnderlyingDiagnostic())
      return;
    Value handle = event.op->getOperand(0);
    diagnostic
        << "cannot tell which " << getKindName(handle.getType())
        << " this is, so its uses are not checked for races or deadlocks";
    diagnostic.attachNote(handle.getLoc()) << "the handle comes from here";
    event.noteCalls(diagnostic);
  }

  const EventAnalysis &analysis;
  FirstReport firstError, firstWarning;
  DenseSet<const Term *> unknown;
  bool hasFailed = false;
};

struct CheckLocksPass : dfops::impl::CheckLocksPassBase<CheckLocksPass> {
  void runOnOperation() override {
    if (failed(LockChecker(getAnalysis<EventAnalysis>()).run()))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};

} // namespace
