//===- LinearDiagnostics.cpp - Reports of the single-consumer check -------===//

#include "LinearDiagnostics.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::dfops;

namespace {

struct Words : LinearWords {
  StringRef kind;
};

Words getWords(Value value) {
  auto type = cast<LinearTypeInterface>(value.getType());
  return {type.getWords(), type.getKindName()};
}

StringRef getFate(Value value, Operation *consumer) {
  if (isa<TryOp>(consumer))
    return "gone";
  return isa<LinearUseOpInterface>(consumer) ? getWords(value).ended : "moved";
}

/// Where a value starts, for a stable order of reports.
std::pair<unsigned, unsigned> getPosition(Value value) {
  auto file = value.getLoc()->findInstanceOf<FileLineColLoc>();
  return file ? std::pair(file.getLine(), file.getColumn()) : std::pair(0U, 0U);
}

/// A region's argument often has no location of its own.
Location getDefinitionLoc(Value value) {
  return isa<UnknownLoc>(value.getLoc()) ? value.getParentRegion()->getLoc()
                                         : value.getLoc();
}

} // namespace

bool LinearDiagnostics::isFirstFault(Value value) {
  failed = true;
  return reported.insert(value).second;
}

void LinearDiagnostics::noteDefinition(InFlightDiagnostic &diagnostic,
                                       Value value) {
  Words words = getWords(value);
  Operation *op = value.getDefiningOp();
  bool isFresh =
      isa_and_nonnull<InstanceOpInterface>(op) ||
      (isa_and_nonnull<LinearUseOpInterface>(op) && does(op, Access::Acquires));
  diagnostic.attachNote(getDefinitionLoc(value))
      << words.kind << " " << (isFresh ? words.begun : "received") << " here";
}

void LinearDiagnostics::reportUseAfterConsume(Operation *user, Value value,
                                              bool consumes) {
  if (!isFirstFault(value))
    return;
  Operation *consumer = consumers.lookup(value);
  StringRef fate = consumer ? getFate(value, consumer) : "gone";
  InFlightDiagnostic error =
      emitError(user->getLoc())
      << "'" << user->getName() << "' " << (consumes ? "consumes" : "uses")
      << " a " << getWords(value).kind << " that is already " << fate;
  noteDefinition(error, value);
  if (!consumer)
    return;
  Diagnostic &note = error.attachNote(consumer->getLoc());
  if (isa<TryOp>(consumer))
    note << "the body of this 'dfops.try' consumes it, so an error has already "
         << getWords(value).ended << " it";
  else if (consumer != user)
    note << fate << " here";
  else if (llvm::count(user->getOperands(), value) > 1)
    note << "it is passed twice";
  else
    note << fate
         << " here in an earlier round of the loop; consume it after the loop, "
            "or get a new one in each round";
}

void LinearDiagnostics::reportLeaks(SmallVector<Value> values, const Path &path,
                                    Operation *end) {
  llvm::sort(values,
             [](Value a, Value b) { return getPosition(a) < getPosition(b); });
  for (Value value : values) {
    if (!isFirstFault(value))
      continue;
    Words words = getWords(value);
    Operation *consumer = consumers.lookup(value);
    InFlightDiagnostic error =
        emitError(getDefinitionLoc(value))
        << words.kind
        << (value.use_empty() || !consumer ? " is never " : " is not always ")
        << words.ended;
    if (consumer) {
      error.attachNote(consumer->getLoc())
          << getFate(value, consumer) << " here, on another path";
      if (!path.facts.empty())
        error.attachNote(path.facts.back().branch->getLoc())
            << "but not when this condition is "
            << (path.facts.back().branchTruth ? "true" : "false");
    }
    error.attachNote(end->getLoc())
        << "it is lost here; add a '" << words.endOp << "' before";
  }
}

void LinearDiagnostics::reportConsumeInRepeatedRegion(Operation *consumer,
                                                      Value value,
                                                      Operation *owner) {
  if (!isFirstFault(value))
    return;
  InFlightDiagnostic error =
      emitError(consumer->getLoc())
      << "'" << consumer->getName() << "' consumes a " << getWords(value).kind
      << " from outside a region that may run any number of times";
  noteDefinition(error, value);
  error.attachNote(owner->getLoc())
      << "consume it after this '" << owner->getName() << "'";
}

void LinearDiagnostics::reportConsumeWhileLent(Operation *consumer,
                                               const Loan &loan) {
  if (!isFirstFault(loan.temporary))
    return;
  InFlightDiagnostic error =
      emitError(consumer->getLoc())
      << "'" << consumer->getName()
      << "' consumes a temporary that a task may still use";
  noteDefinition(error, loan.temporary);
  error.attachNote(getDefinitionLoc(loan.task)) << "join this task first";
}

void LinearDiagnostics::reportLoanToMember(Operation *spawn, Value temporary) {
  if (!isFirstFault(temporary))
    return;
  InFlightDiagnostic error =
      emitError(spawn->getLoc())
      << "a member of a group can use only a temporary that is created before "
         "its 'dfops.task_group' and destroyed after it";
  noteDefinition(error, temporary);
}

void LinearDiagnostics::reportUnknownUser(Operation *op, Type type) {
  failed = true;
  emitError(op->getLoc()) << "'" << op->getName()
                          << "' could copy or hide a value of type " << type
                          << ", which must be consumed exactly once";
}

void LinearDiagnostics::reportTooManyPaths(Operation *op) {
  failed = true;
  emitError(op->getLoc())
      << "more than " << Paths::kLimit
      << " different sets of locks, temporaries and tasks may be held here; "
         "consume each in the branch that decides its fate";
}
