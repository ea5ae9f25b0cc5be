//===- Ops.cpp - The ops of the abstract run ------------------------------===//

#include "State.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::dfops;
using Kind = Term::Kind;

/// A `parallel` of no more tasks than this is visited for each index.
static constexpr int64_t kMaxUnrolledTasks = 16;
/// Keeps a query of what may run at once short.
static constexpr unsigned kMaxTaskDepth = 64;

void Interpreter::visit(Operation *op) {
  // Each lock that is held is copied, hashed and later paired with others.
  budget -= 1 + std::ssize(state.locks) / 2;
  terms.setTask(state.moment.task);
  if (!isa_and_nonnull<DfOpsDialect>(op->getDialect())) {
    if (auto call = dyn_cast<CallOpInterface>(op))
      return visitCall(call);
    if (auto branch = dyn_cast<RegionBranchOpInterface>(op))
      return visitRegionBranch(branch);
    return visitPure(op);
  }
  TypeSwitch<Operation *>(op)
      .Case([&](HandleOpInterface handle) {
        Value index = handle.getIndex();
        define(op->getResult(0),
               {terms.handle(result.resources.lookup(op),
                             index ? getTerm(index) : nullptr)});
      })
      .Case<TemporaryVariableOp, PromiseOp>(
          [&](auto) { define(op->getResult(0), {createInstance(op)}); })
      .Case<MutexLockOp, CriticalSectionOp>([&](auto) { visitLock(op); })
      .Case([&](ConsumeMutexLockOp consume) { take(consume.getLock()); })
      .Case([&](SpawnOp spawn) { visitSpawn(spawn); })
      .Case([&](ParallelOp parallel) { visitParallel(parallel); })
      .Case([&](JoinOp join) { visitJoin(join); })
      .Case<FulfillOp, AwaitOp>([&](auto) { visitPromiseUse(op); })
      .Case([&](TryOp scope) { visitTry(scope); })
      .Case<RaiseOp, RethrowOp>([&](auto) { state.isReachable = false; })
      .Case([&](RegionBranchOpInterface branch) { visitRegionBranch(branch); })
      .Default([&](Operation *) {
        op->hasTrait<ActsOnResource>() ? visitAccess(op) : visitPure(op);
      });
}

void Interpreter::visitPure(Operation *op) {
  if (auto user = dyn_cast<LinearUseOpInterface>(op))
    for (OpOperand &operand : op->getOpOperands())
      if (isLinearType(operand.get().getType()) && user.consumes(operand))
        take(operand.get());
  auto isInteger = [](Type type) { return type.isSignlessIntOrIndex(); };
  auto select = dyn_cast<arith::SelectOp>(op);
  bool isTracked =
      select ? !isValueType(select.getType()) || isInteger(select.getType())
             : op->getNumResults() == 1 && !op->getNumRegions() &&
                   isInteger(op->getResult(0).getType()) &&
                   llvm::all_of(op->getOperandTypes(), isInteger) &&
                   isMemoryEffectFree(op);
  if (!isTracked)
    return visitOtherRegions(op);

  Known known;
  SmallVector<const Term *, 3> operands;
  for (Value operand : op->getOperands()) {
    operands.push_back(getTerm(operand));
    addReadings(known.readings, lookup(operand).readings);
  }
  known.term = select ? terms.select(operands[0], operands[1], operands[2])
                      : terms.apply(op, operands);
  // A select of locks stands for one of them, and is no new lock.
  lookup(op->getResult(0)) = std::move(known);
}

const Term *Interpreter::createInstance(Operation *op) {
  return terms.leaf({Kind::Instance, 0, op, {}, state.moment.task});
}

Event &Interpreter::record(Operation *op, const Term *subject) {
  return result.events.emplace_back(
      Event{op, frame, subject, getLockSet(), state.moment, state.conditions,
            isTried, unsigned(result.events.size())});
}

void Interpreter::findBasis(Event &write) {
  auto consider = [&](ArrayRef<Reading> readings, bool isCondition) {
    for (const Reading &reading : readings) {
      if (reading.event->subject != write.subject)
        continue;
      const LockSet *held = getHeldSince(reading);
      // A value is as stale as its worst read, but a check is as fresh as its
      // best.
      if (write.basis &&
          (isCondition
               ? write.heldSinceBasis->locks.size() >= held->locks.size()
               : write.heldSinceBasis->locks.size() <= held->locks.size()))
        continue;
      write.basis = reading.event;
      write.heldSinceBasis = held;
      write.basisIsCondition = isCondition;
    }
  };
  const Condition *condition = state.conditions;
  for (unsigned i = 0; condition && !write.basis && i < Condition::kReach;
       ++i, condition = condition->previous)
    consider(static_cast<const Branch *>(condition)->readings, true);
  // A second look under a lock makes up for an earlier one without.
  if (write.basis && !write.heldSinceBasis->locks.empty())
    return;
  auto scatter = dyn_cast<ScatterOp>(write.op);
  if (!isa<AssignOp>(write.op) &&
      !(scatter && scatter.getCombiner() == Combiner::Update))
    return;
  consider(lookup(write.op->getOperands().back()).readings, false);
}

void Interpreter::visitAccess(Operation *op) {
  Event &event = record(op, getTerm(op->getOperand(0)));
  if (isa<VarType>(op->getOperand(0).getType()))
    event.guard = terms.guardOf(event.subject, result.resources);
  if (writesVariable(op))
    findBasis(event);
  Readings readings;
  if (isa<ReadOp, GatherOp, IsInitializedOp>(op))
    readings.push_back({&event, event.held, ++clock});
  defineUnknown(op->getResults(), readings);
}

void Interpreter::visitLock(Operation *op) {
  const Term *mutex = getTerm(op->getOperand(0));
  record(op, mutex);
  if (auto lock = dyn_cast<MutexLockOp>(op)) {
    define(lock.getLock(), {mutex});
    if (!lock.getCondition().empty())
      visitBody(lock.getCondition());
    return;
  }
  uint64_t since = ++clock;
  addLock({{mutex, op->getLoc()}, nullptr, since});
  Values yielded = visitBody(op->getRegion(0));
  llvm::erase_if(state.locks,
                 [&](const OwnedLock &lock) { return lock.since == since; });
  state.lockSet = nullptr;
  enter(op->getResults(), {state, std::move(yielded)});
}

Task &Interpreter::createTask(Operation *op, bool isRepeated) {
  Task &task = result.tasks.emplace_back(Task{op});
  task.isRepeated = isRepeated;
  task.term = terms.leaf({Kind::Instance, 0, op, {}, &task});
  result.phases.grow(terms.getNextId());
  return task;
}

Task &Interpreter::startTask(Operation *op, bool isRepeated) {
  Task &task = createTask(op, isRepeated);
  task.start = state.moment;
  if (task.getParent()->depth == kMaxTaskDepth) {
    task.start = {anyTask};
    result.hasMergedTasks = true;
  }
  task.depth = task.getParent()->depth + 1;
  addRunning(task.term);
  return task;
}

void Interpreter::addRunning(const Term *tasks) {
  Moment &moment = state.moment;
  for (const Term *term : tasks->getAlternatives()) {
    if (!term->is(Kind::Instance))
      continue;
    if (!moment.isAlone())
      result.phases.join(term->id, getPhaseMember(moment));
    moment.running = result.sets.add(moment.running, term->id);
  }
}

void Interpreter::removeRunning(const Term *tasks) {
  Moment &moment = state.moment;
  SmallVector<const Term *> ended = {tasks};
  while (!ended.empty()) {
    for (const Term *term : ended.pop_back_val()->getAlternatives()) {
      if (!term->is(Kind::Instance))
        continue;
      if (!moment.running.contains(term->id)) {
        if (term == tasks)
          moment.passed = result.sets.add(moment.passed, term->id);
        continue;
      }
      moment.running = result.sets.remove(moment.running, term->id);
      ended.append(taskStates[term->task].adopted);
    }
  }
}

void Interpreter::visitSpawn(SpawnOp op) {
  Task &task = startTask(op, /*isRepeated=*/false);
  State child;
  child.moment = {&task, TermSet(nullptr), state.moment.passed};
  child.conditions = state.conditions;
  SmallVector<Value> locks;
  if (!state.locks.empty() || !task.start.running.isEmpty() ||
      task.getParent()->getParent()) {
    for (Value captured : getCapturedLinearValues(op.getBody())) {
      if (isa<TaskType>(captured.getType()))
        taskStates[&task].adopted.push_back(getTerm(captured));
      else if (isa<LockType>(captured.getType()))
        locks.push_back(captured);
    }
  }
  Values moved = take(locks), yielded;
  {
    llvm::SaveAndRestore parent(state);
    enter(locks, {std::move(child), std::move(moved)});
    yielded = visitBody(op.getBody());
  }
  taskStates[&task].results = std::move(yielded);
  define(op.getTask(), {task.term});
}

void Interpreter::visitJoin(JoinOp op) {
  const Term *tasks = getTerm(op.getTask());
  record(op, tasks);
  removeRunning(tasks);
  Edges choices;
  for (const Term *term : tasks->getAlternatives())
    choices.push_back({state, term->is(Kind::Instance)
                                  ? taskStates[term->task].results
                                  : Values()});
  enter(op.getResults(), merge(std::move(choices), op.getResultTypes()));
  for (Value result : op.getResults())
    if (isa<TaskType>(result.getType()))
      addRunning(getTerm(result));
}

void Interpreter::visitParallel(ParallelOp op) {
  const Term *count = getTerm(op.getCount());
  bool unrolls = count->is(Kind::Constant) &&
                 count->number <= (budget > 0 ? kMaxUnrolledTasks : 1);
  SmallVector<const Term *> started;
  for (int64_t index = 0; index < (unrolls ? count->number : 1); ++index) {
    Task &task = startTask(op, /*isRepeated=*/!unrolls);
    started.push_back(task.term);
    llvm::SaveAndRestore parent(state);
    State child;
    child.moment = {&task, TermSet(nullptr), state.moment.passed};
    child.conditions = state.conditions;
    const Term *term =
        unrolls
            ? terms.constant(index)
            : terms.leaf({Kind::Induction, 0, op.getOperation(), {}, &task});
    enter(op.getBody().getArguments(), {std::move(child), {{term}}});
    visitBody(op.getBody());
  }
  if (started.empty())
    return;
  const Term *all = terms.oneOf(started);
  record(op, all);
  removeRunning(all);
}

void Interpreter::visitPromiseUse(Operation *op) {
  const Term *promise = getTerm(op->getOperand(0));
  record(op, promise);
  Moment &moment = state.moment;
  Values given;
  if (promise->is(Kind::Instance)) {
    if (auto fulfill = dyn_cast<FulfillOp>(op)) {
      const_cast<Task *>(moment.task)->promises.push_back(promise);
      fulfilled.try_emplace(promise, moment.passed, take(fulfill.getValues()));
    } else if (auto known = fulfilled.find(promise); known != fulfilled.end()) {
      given = known->second.second;
      TermSet smaller = known->second.first;
      if (smaller.getHeight() > moment.passed.getHeight())
        std::swap(smaller, moment.passed);
      for (auto id = smaller.begin(); id != smaller.end() && --budget > 0; ++id)
        moment.passed = result.sets.add(moment.passed, *id);
    }
    moment.passed = result.sets.add(moment.passed, promise->id);
  }
  // Another op may fulfill it on another path.
  for (Known &known : given)
    known.term = nullptr;
  enter(op->getResults(), {state, std::move(given)});
}
