//===- Ops.cpp - The ops of the abstract run ------------------------------===//

#include "Ops.h"

#include "DfOps/Dialect/DfOps/Families/Tables.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::dfops;
using Kind = Term::Kind;

/// A `parallel` of no more tasks than this is visited for each index.
static constexpr int64_t kMaxUnrolledTasks = 16;
/// The rows of a gather or a scatter are told apart up to this many.
static constexpr int64_t kMaxRows = 4;
/// Keeps a query of what may run at once short.
static constexpr unsigned kMaxTaskDepth = 64;

OpInterpreter::OpInterpreter(AbstractRun &result, Operation *module)
    : MemoryInterpreter(result, module) {
  anyTask = &createTask(nullptr, /*isRepeated=*/true);
}

void OpInterpreter::visit(Operation *op) {
  if (op->hasTrait<AlwaysFails>()) {
    state.isReachable = false;
    return;
  }
  TypeSwitch<Operation *>(op)
      .Case([&](HandleOpInterface handle) {
        Value index = handle.getIndex() ? Value(handle.getIndex())
                                        : result.hostIndices.lookup(op);
        define(op->getResult(0),
               {terms.handle(result.resources.lookup(op),
                             index ? getTerm(index) : nullptr)});
      })
      .Case([&](ResourceOpInterface user) { visitResourceOp(user); })
      .Case([&](SpawnOp spawn) { visitSpawn(spawn); })
      .Case([&](TaskGroupOp group) { visitGroup(group); })
      .Case([&](ParallelOp parallel) { visitParallel(parallel); })
      .Case([&](JoinOp join) { visitJoin(join); })
      .Case([&](TryOp scope) { visitTry(scope); })
      .Case([&](InstanceOpInterface) {
        define(op->getResult(0), {createInstance(op)});
      })
      .Case([&](RegionBranchOpInterface branch) { visitRegionBranch(branch); })
      .Case([&](func::ConstantOp name) {
        Operation *function =
            symbols.lookupNearestSymbolFrom(op, name.getValueAttr());
        const Term *&term = functionTerms[function];
        define(name, {term ? term : term = createInstance(function)});
      })
      .Default([&](Operation *) {
        if (!visitMemoryOp(op))
          visitPure(op);
      });
}

void OpInterpreter::takeConsumedOperands(Operation *op) {
  if (auto user = dyn_cast<LinearUseOpInterface>(op))
    for (OpOperand &operand : op->getOpOperands())
      if (isLinearType(operand.get().getType()) && user.consumes(operand))
        take(operand.get());
}

void OpInterpreter::visitPure(Operation *op) {
  takeConsumedOperands(op);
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

Event &OpInterpreter::record(Operation *op, const Term *subject,
                             Access access) {
  return result.events.emplace_back(
      Event{op, access, frame, subject, getLockSet(), getMoment(),
            state.conditions, isTried, unsigned(result.events.size())});
}

void OpInterpreter::visitResourceOp(ResourceOpInterface op) {
  if (does(op, Access::Releases))
    return visitPure(op);
  Value resource = op->getOperand(0);
  Event &event = record(op, getTerm(resource), op.getAccess());
  takeConsumedOperands(op);
  if (event.does(Access::Acquires))
    return visitAcquire(op, event.subject);
  addSignalOf(event);
  if (isa<PromiseType>(resource.getType()))
    return visitPromiseUse(event);
  if (isa<VarType>(resource.getType()))
    event.guard = terms.guardOf(event.subject, result.resources);
  if (!state.moment.isAlone())
    findCheck(event);
  if (isa<GatherOp, ScatterOp, TableFindOp, TableInsertOp>(*op))
    event.rows = getRows(op->getOperand(1));
  if (event.does(Access::Writes))
    visitWrite(event);
  defineResults(event);
}

ArrayRef<const Term *> OpInterpreter::getRows(Value indices) {
  while (auto cast = indices.getDefiningOp<tensor::CastOp>())
    indices = cast.getSource();
  SmallVector<const Term *> rows;
  Operation *maker = indices.getDefiningOp();
  if (indices.getType().isIntOrIndex()) {
    rows = {getTerm(indices)};
  } else if (isa_and_nonnull<tensor::FromElementsOp>(maker) &&
             maker->getNumOperands() <= kMaxRows) {
    for (Value element : maker->getOperands())
      rows.push_back(getTerm(element));
  } else if (DenseIntElementsAttr all;
             matchPattern(indices, m_Constant(&all)) &&
             all.size() <= kMaxRows) {
    for (const APInt &element : all)
      rows.push_back(terms.constant(element.getSExtValue()));
  }
  return ArrayRef(rows).copy(result.arena);
}

void OpInterpreter::visitWrite(Event &event) {
  Value replacement = cast<ResourceOpInterface>(event.op).getReplacement();
  findBasis(event, replacement ? ValueRange(replacement) : ValueRange());
  pairWithLastRead(event, replacement);
  if (replacement && replacement.getType().isIntOrIndex())
    event.value = getTerm(replacement);
  if (!isa<TempType>(event.op->getOperand(0).getType()))
    return;
  Readings &kept = stored[event.subject];
  if (isa<AssignOp>(event.op))
    kept.clear();
  for (Value operand : event.op->getOperands())
    addReadings(kept, lookup(operand).readings);
}

void OpInterpreter::defineResults(Event &event) {
  Operation *op = event.op;
  bool drawsTicket = isa<FetchAddOp, CountUpToOp>(op);
  Readings readings;
  if (drawsTicket ||
      event.does(Access::Reads | Access::Measures | Access::SeesClose))
    readings.push_back({&event, event.held, ++clock});
  if (event.does(Access::Reads))
    lastReads[{state.moment.task, event.subject}] = readings.front();
  addReadings(readings, stored.lookup(event.subject));
  defineUnknown(op->getResults(), readings);
  if (op->getNumResults() != 1 || !op->getResult(0).getType().isIntOrIndex())
    return;
  if (drawsTicket) {
    const Term *step =
        isa<FetchAddOp>(op) ? getTerm(op->getOperand(1)) : terms.constant(1);
    lookup(op->getResult(0)).term =
        terms.leaf({.kind = Kind::Opaque,
                    .subject = event.subject,
                    .step = step->is(Kind::Constant) ? step : nullptr});
  }
  event.value = getTerm(op->getResult(0));
  // Only one task gets past a count up to one. The handle stands for its
  // ticket, and so decides no branch of the program.
  if (isa<CountUpToOp>(op) && !state.moment.isAlone() &&
      getTerm(op->getOperand(1)) == terms.constant(1))
    assume(terms.equal(event.value, event.subject), true, {});
}

void OpInterpreter::visitAcquire(ResourceOpInterface op, const Term *mutex) {
  Region *condition = op.getAwaitedCondition();
  if (!isa<RegionBranchOpInterface>(*op)) {
    for (Value value : op->getResults())
      define(value, {.term = isLinearType(value.getType()) ? mutex : nullptr,
                     .isShared = op.sharesLock()});
    if (condition)
      for (const Known &holds : visitBody(*condition))
        if (!holds.readings.empty())
          branchOn(holds, true, Condition::Role::When);
    return;
  }
  uint64_t since = ++clock;
  addLock({{mutex, op->getLoc(), true, op.sharesLock()}, nullptr, since});
  Values yielded = visitBody(op->getRegion(0));
  llvm::erase_if(state.locks,
                 [&](const OwnedLock &lock) { return lock.since == since; });
  state.lockSet = nullptr;
  enter(op->getResults(), {state, std::move(yielded)});
}

Task &OpInterpreter::createTask(Operation *op, bool isRepeated) {
  Task &task = result.tasks.emplace_back(Task{op});
  task.isRepeated = isRepeated;
  task.term = terms.leaf({Kind::Instance, 0, op, {}, &task});
  result.phases.grow(terms.getNextId());
  return task;
}

Task &OpInterpreter::startTask(Operation *op, bool isRepeated) {
  Task &task = createTask(op, isRepeated);
  task.start = getMoment();
  if (!state.locks.empty())
    taskStates[&task].start = {nullptr, task.heldAtStart = getLockSet(),
                               ++clock};
  if (task.getParent()->depth == kMaxTaskDepth) {
    task.start = {anyTask};
    result.hasMergedTasks = true;
  }
  task.depth = task.getParent()->depth + 1;
  addRunning(task.term);
  return task;
}

void OpInterpreter::visitSpawn(SpawnOp op) {
  Task &task = startTask(op, /*isRepeated=*/false);
  State child;
  child.moment = {&task, TermSet(nullptr), state.moment.passed,
                  state.moment.loop};
  child.conditions = state.conditions;
  SmallVector<Value> locks;
  if (!state.locks.empty() || !task.start.running.isEmpty() ||
      task.getParent()->getParent()) {
    for (Value captured : getCapturedLinearValues(op.getBody())) {
      if (isa<TaskType>(captured.getType()))
        taskStates[&task].adopted.push_back(getTerm(captured));
      else if (isLockType(captured.getType()))
        locks.push_back(captured);
    }
  }
  if (isLeftRunning(op))
    unnamed[task.term->id] = {task.term,
                              op.getGroup() ? getTerm(op.getGroup()) : nullptr};
  Values moved = take(locks), yielded;
  Moment end;
  {
    llvm::SaveAndRestore parent(state);
    enter(locks, {std::move(child), std::move(moved)});
    yielded = visitBody(op.getBody());
    end = state.moment;
  }
  keepRunning(end, task.term->id, /*membersOnly=*/true);
  taskStates[&task].results = std::move(yielded);
  if (op.getTask())
    define(op.getTask(), {task.term});
}

void OpInterpreter::keepRunning(const Moment &end, unsigned firstId,
                                bool membersOnly) {
  if (end.running.isEmpty() || unnamed.empty() ||
      unnamed.rbegin()->first < firstId)
    return;
  for (unsigned id : end.running)
    if (auto found = unnamed.find(id);
        --budget, id >= firstId && found != unnamed.end() &&
                      (found->second.second || !membersOnly))
      addRunning(found->second.first);
}

void OpInterpreter::visitGroup(TaskGroupOp op) {
  const Term *group = createInstance(op);
  define(op.getBody().getArgument(0), {group});
  visitBody(op.getBody());
  // The tasks that were detached in it are joined too.
  SmallVector<const Term *> ended;
  for (auto [id, entry] :
       llvm::make_range(unnamed.lower_bound(group->id), unnamed.end()))
    if (state.moment.running.contains(id) &&
        (!entry.second || mayAlias(entry.second, group)))
      ended.push_back(entry.first);
  if (ended.empty())
    return;
  if (state.isReachable)
    record(op, terms.oneOf(ended));
  for (const Term *member : ended)
    removeRunning(member);
}

void OpInterpreter::visitJoin(JoinOp op) {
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

void OpInterpreter::visitParallel(ParallelOp op) {
  const Term *count = getTerm(op.getCount());
  bool unrolls = count->is(Kind::Constant) &&
                 count->number <= (budget > 0 ? kMaxUnrolledTasks : 1);
  SmallVector<const Term *> started;
  for (int64_t index = 0; index < (unrolls ? count->number : 1); ++index) {
    Task &task = startTask(op, /*isRepeated=*/!unrolls);
    started.push_back(task.term);
    State parent = state;
    State child;
    child.moment = {&task, TermSet(nullptr), state.moment.passed,
                    state.moment.loop};
    child.conditions = state.conditions;
    const Term *term = terms.constant(index);
    if (!unrolls) {
      term = terms.leaf({.kind = Kind::Induction,
                         .subject = op.getOperation(),
                         .task = &task,
                         .bound = count});
      child.moment.loop = new (result.arena)
          Loop{count->is(Kind::Constant) ? Count(count->number) : std::nullopt,
               state.moment.loop, nullptr};
    }
    enter(op.getBody().getArguments(), {std::move(child), {{term}}});
    visitBody(op.getBody());
    keepRunning(std::exchange(state, std::move(parent)).moment, task.term->id,
                /*membersOnly=*/true);
  }
  if (started.empty())
    return;
  const Term *all = terms.oneOf(started);
  record(op, all);
  removeRunning(all);
}

/// Whether the op is among the fulfills that end a detached task.
static bool endsDetachedTask(Operation *op) {
  auto spawn = dyn_cast<SpawnOp>(op->getParentOp());
  while (isa<FulfillOp>(op))
    op = op->getNextNode();
  return spawn && isa<YieldOp>(op) &&
         llvm::any_of(spawn->getUsers(), llvm::IsaPred<DetachOp>);
}

/// Notes that the promise is fulfilled, with all that this implies.
void OpInterpreter::pass(const Term *promise) {
  Moment &moment = state.moment;
  SetVector<const Term *> reached;
  reached.insert(promise);
  for (size_t i = 0; i < reached.size(); ++i) {
    promise = reached[i];
    if (auto known = fulfilled.find(promise); known != fulfilled.end()) {
      TermSet smaller = known->second.first;
      if (smaller.getHeight() > moment.passed.getHeight())
        std::swap(smaller, moment.passed);
      for (auto id = smaller.begin(); id != smaller.end() && --budget > 0; ++id)
        moment.passed = result.sets.add(moment.passed, *id);
    }
    moment.passed = result.sets.add(moment.passed, promise->id);
    if (const Term *task = endedTasks.lookup(promise))
      removeRunning(task);
    reached.insert_range(members.lookup(promise));
  }
}

void OpInterpreter::visitPromiseUse(const Event &event) {
  Operation *op = event.op;
  const Term *promise = event.subject;
  Moment &moment = state.moment;
  Values given;
  if (auto add = dyn_cast<PromiseAddOp>(op)) {
    llvm::append_range(members[promise],
                       getTerm(add.getMember())->getAlternatives());
  } else if (promise->is(Kind::Instance) && event.does(Access::Supplies)) {
    const_cast<Task *>(moment.task)->promises.push_back(promise);
    fulfilled.try_emplace(promise, moment.passed,
                          take(op->getOperands().drop_front()));
    if (endsDetachedTask(op))
      endedTasks[promise] = moment.task->term;
    moment.passed = result.sets.add(moment.passed, promise->id);
  } else if (promise->is(Kind::Instance)) {
    if (auto known = fulfilled.find(promise); known != fulfilled.end())
      given = known->second.second;
    pass(promise);
  } else {
    // As for the token of a loop's last round, after which all rounds are over.
    for (const Term *choice : promise->getAlternatives())
      if (const Term *task = endedTasks.lookup(choice))
        removeRunning(task);
  }
  // Another op may fulfill it on another path.
  for (Known &known : given)
    known.term = nullptr;
  enter(op->getResults(), {state, std::move(given)});
}
