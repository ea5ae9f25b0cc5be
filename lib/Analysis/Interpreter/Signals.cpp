//===- Signals.cpp - Hand-offs of the abstract run ------------------------===//

#include "State.h"

using namespace mlir;
using namespace mlir::dfops;

/// Keeps the set of what a task has passed small.
static constexpr size_t kMaxSignalsOfTask = 64;

static bool isFlagOrCounter(Operation *op) {
  if (!isa<ResourceOpInterface>(op))
    return false;
  auto variable = dyn_cast<VarType>(op->getOperand(0).getType());
  if (!variable || !isValueType(variable.getValueType()))
    return false;
  TensorType value = asTensorType(variable.getValueType());
  return value.hasRank() && value.getRank() == 0 &&
         value.getElementType().isIntOrIndex();
}

void InterpreterState::addSignal(const Event &event, Count count,
                                 const Condition *branch) {
  auto &own = const_cast<Task *>(state.moment.task)->signals;
  if (own.size() == kMaxSignalsOfTask) {
    result.hasAllSignals &= isFlagOrCounter(event.op);
    return;
  }
  Moment before = getMoment();
  const Signal &signal = result.signals.emplace_back(
      Signal{&event, branch, branch || event.does(Access::Takes),
             isRevisit ? 0 : count, before, createUnknown()->id});
  own.push_back(&signal);
  state.moment.passed = result.sets.add(state.moment.passed, signal.mark);
}

void InterpreterState::addSignalOf(const Event &event) {
  Operation *op = event.op;
  if (event.does(Access::Writes) && isFlagOrCounter(op) &&
      !state.moment.isAlone())
    return addSignal(event, 1);
  if (!isa<QueueType, BarrierType, PromiseType>(op->getOperand(0).getType()) ||
      !event.does(Access::Supplies | Access::Takes | Access::Closes))
    return;
  if (!event.does(Access::InSteps) && !isa<BarrierTakeManyOp>(op))
    return addSignal(event, 1);
  Count count;
  Value batch = op->getOperand(1);
  if (auto type = dyn_cast<RankedTensorType>(batch.getType())) {
    if (type.getRank() > 0 && !type.isDynamicDim(0))
      count = type.getDimSize(0);
  } else if (const Term *size = getTerm(batch);
             size->is(Term::Kind::Constant) && size->number >= 0) {
    count = size->number;
  }
  addSignal(event, count);
}

void InterpreterState::addSignalsOf(const Branch &branch) {
  for (const Reading &reading : branch.readings) {
    reading.event->isTested = true;
    if (!state.moment.isAlone() && isFlagOrCounter(reading.event->op))
      addSignal(*reading.event, 1, &branch);
  }
  if (branch.role != Condition::Role::Round)
    return;
  auto &looks = result.polls.emplace_back();
  for (const Reading &reading : branch.readings)
    looks.push_back(reading.event);
}

void InterpreterState::passSignals(size_t first) {
  for (const Signal *signal :
       ArrayRef(state.moment.task->signals).drop_front(first))
    if (!signal->branch)
      state.moment.passed = result.sets.add(state.moment.passed, signal->mark);
}
