//===- Flow.cpp - Branches and loops of the abstract run ------------------===//

#include "Flow.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::dfops;
using Role = Condition::Role;

static bool carriesTask(ValueRange values) {
  return llvm::any_of(values.getTypes(), llvm::IsaPred<TaskType>);
}

static bool isYieldedUnchanged(Value carried) {
  auto argument = dyn_cast<BlockArgument>(carried);
  auto loop = argument
                  ? dyn_cast<scf::ForOp>(argument.getOwner()->getParentOp())
                  : nullptr;
  OpOperand *yielded = loop ? loop.getTiedLoopYieldedValue(argument) : nullptr;
  return yielded && yielded->get() == carried;
}

static bool isEmptyRange(scf::ForOp loop, const Term *begin, const Term *end) {
  return begin == end ||
         (begin->is(Term::Kind::Constant) && end->is(Term::Kind::Constant) &&
          (loop.getUnsignedCmp()
               ? uint64_t(begin->number) > uint64_t(end->number)
               : begin->number > end->number));
}

bool FlowInterpreter::isLeftRunning(SpawnOp spawn) {
  return spawn.getGroup() ||
         llvm::any_of(spawn->getUsers(), llvm::IsaPred<DetachOp>);
}

FlowInterpreter::FlowInterpreter(AbstractRun &result, Operation *module)
    : InterpreterState(result), ownership(module), origins(module) {
  SmallVector<Operation *> starters;
  DenseMap<Attribute, SmallVector<Operation *>> calls;
  module->walk([&](Operation *op) {
    if (auto spawn = dyn_cast<SpawnOp>(op); spawn && isLeftRunning(spawn))
      starters.push_back(op);
    else if (auto call = dyn_cast<CallOpInterface>(op))
      calls[dyn_cast<SymbolRefAttr>(call.getCallableForCallee())].push_back(op);
  });
  while (!starters.empty())
    for (Operation *op = starters.pop_back_val();
         op && detaching.insert(op).second; op = op->getParentOp())
      if (auto function = dyn_cast<FunctionOpInterface>(op))
        starters.append(
            calls.lookup(SymbolRefAttr::get(function.getNameAttr())));
}

const Term *FlowInterpreter::getCarriedTerm(Value carried,
                                            const Term *initial) {
  if (isa<TaskType, GroupType>(carried.getType()) ||
      isYieldedUnchanged(carried))
    return initial;
  if (!hasDevice(carried.getType()) && !isa<PromiseType>(carried.getType()))
    return nullptr;
  Origins found = origins.get(carried);
  auto isOwn = [&](Value source) {
    return frame->function->isAncestor(source.getParentRegion()->getParentOp());
  };
  if (!found.unknown && found.sources.size() == 1 && isOwn(found.sources[0]))
    return initial;
  SmallVector<const Term *> choices;
  for (Value source : found.sources) {
    if (auto handle = source.getDefiningOp<HandleOpInterface>())
      choices.push_back(
          terms.handle(result.resources.lookup(handle), createUnknown()));
    else if (Operation *op = source.getDefiningOp())
      choices.push_back(lookup(source).term ? getTerm(source)
                                            : createInstance(op));
    else
      choices.push_back(getTerm(source));
  }
  if (found.unknown || choices.empty())
    choices.push_back(createUnknown());
  return terms.oneOf(choices);
}

void FlowInterpreter::enter(ValueRange targets, Edge edge, bool isLoopHead) {
  state = std::move(edge.state);
  edge.values.resize(targets.size());
  for (auto [target, known] : llvm::zip_equal(targets, edge.values)) {
    if (isLoopHead)
      known.term = getCarriedTerm(target, known.term);
    define(target, std::move(known));
    if (isLoopHead && isLockType(target.getType()) &&
        !isYieldedUnchanged(target))
      state.locks.back().isCarried = true;
  }
}

void FlowInterpreter::branchOn(Value test, bool outcome, Role role) {
  getTerm(test);
  branchOn(Known(lookup(test)), outcome, role);
}

void FlowInterpreter::branchOn(const Known &test, bool outcome, Role role) {
  const Condition *before = state.conditions;
  assume(test.term ? test.term : createUnknown(), outcome, test.readings, role);
  if (state.conditions != before && !test.readings.empty())
    addSignalsOf(*static_cast<const Branch *>(state.conditions));
}

const Loop *FlowInterpreter::createLoop(Operation *op) {
  Count rounds;
  if (auto loop = dyn_cast_or_null<scf::ForOp>(op)) {
    std::array range = {getTerm(loop.getLowerBound()),
                        getTerm(loop.getUpperBound()), getTerm(loop.getStep())};
    auto isSmall = [](const Term *term) {
      return term->is(Term::Kind::Constant) && llvm::isUInt<32>(term->number);
    };
    if (llvm::all_of(range, isSmall) && range[2]->number > 0)
      rounds = std::max<int64_t>(
          llvm::divideCeilSigned(range[1]->number - range[0]->number,
                                 range[2]->number),
          0);
  }
  return new (result.arena)
      Loop{rounds, state.moment.loop, state.moment.task,
           state.conditions ? state.conditions->depth : 0};
}

void FlowInterpreter::defineInduction(Operation *op) {
  Term index{Term::Kind::Induction, 0, op, {}, state.moment.task};
  Value variable;
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    variable = loop.getInductionVar();
    index.operands = {getTerm(loop.getLowerBound())};
    index.bound = getTerm(loop.getUpperBound());
    index.step = getTerm(loop.getStep());
  } else if (auto loop = dyn_cast<affine::AffineForOp>(op);
             loop && loop.hasConstantLowerBound()) {
    variable = loop.getInductionVar();
    index.operands = {terms.constant(loop.getConstantLowerBound())};
    if (loop.hasConstantUpperBound())
      index.bound = terms.constant(loop.getConstantUpperBound());
    index.step = terms.constant(loop.getStepAsInt());
  }
  if (variable)
    lookup(variable).term = terms.leaf(std::move(index));
}

bool FlowInterpreter::carriesLook(ArrayRef<Edge> edges,
                                  size_t firstEvent) const {
  for (const Edge &edge : edges)
    for (const Known &known : edge.values)
      for (const Reading &reading : known.readings)
        if (reading.event->number >= firstEvent && !isRevisit &&
            !reading.event->moment.isAlone())
          return true;
  return false;
}

void FlowInterpreter::visitBlock(Block &block) {
  // Whichever path led here, a lock that this block consumes is held.
  for (OwnedLock &lock : state.locks) {
    if (lock.isCertain || !lock.owner)
      continue;
    lock.isCertain = llvm::any_of(lock.owner.getUses(), [&](OpOperand &use) {
      return use.getOwner()->getBlock() == &block &&
             does(use.getOwner(), Access::Releases);
    });
    state.lockSet = nullptr;
  }
  for (Operation &op : block.without_terminator())
    if (state.isReachable)
      visit(&op);
}

/// The entry block's arguments must be defined. `leave` makes the edges of a
/// terminator that leaves the region; by default, one with all its operands.
FlowInterpreter::Edges
FlowInterpreter::visitRegion(Region &region, Edge entry,
                             function_ref<void(Operation *, Edges &)> leave) {
  Edges exits;
  llvm::SmallDenseMap<Block *, Edges, 2> incoming;
  const Loop *outer = entry.state.moment.loop;
  // Of each block that is part of a cycle.
  llvm::SmallDenseMap<Block *, const Loop *, 2> loops;
  auto getRole = [&](Operation *terminator, unsigned number) {
    auto leaves = [&](Block *next) {
      return loops.lookup(next) != loops.lookup(terminator->getBlock());
    };
    if (!loops.contains(terminator->getBlock()) ||
        llvm::none_of(terminator->getSuccessors(), leaves))
      return Role::Branch;
    return leaves(terminator->getSuccessor(number)) ? Role::LoopExit
                                                    : Role::Round;
  };
  auto branch = [&](Operation *terminator, unsigned number) {
    llvm::SaveAndRestore restore(state);
    if (auto test = dyn_cast<cf::CondBranchOp>(terminator))
      branchOn(test.getCondition(), number == 0, getRole(terminator, number));
    else if (terminator->getNumSuccessors() > 1)
      assume(createUnknown(), true, {});
    Values passed;
    if (auto op = dyn_cast<BranchOpInterface>(terminator))
      passed = take(op.getSuccessorOperands(number).getForwardedOperands());
    incoming[terminator->getSuccessor(number)].push_back(
        {state, std::move(passed)});
  };
  auto visitAndLeave = [&](Block &block) {
    visitBlock(block);
    if (!state.isReachable || !block.mightHaveTerminator())
      return;
    Operation *terminator = block.getTerminator();
    if (isa<ub::UnreachableOp>(terminator))
      return;
    for (unsigned number : llvm::seq(terminator->getNumSuccessors()))
      branch(terminator, number);
    if (terminator->getNumSuccessors())
      return;
    if (leave)
      return leave(terminator, exits);
    Values yielded = take(terminator->getOperands());
    exits.push_back({state, std::move(yielded)});
  };

  state = std::move(entry.state);
  visitAndLeave(region.front());
  if (region.hasOneBlock())
    return exits;
  llvm::ReversePostOrderTraversal<Block *> order(&region.front());
  for (auto cycle = llvm::scc_begin(&region.front()); !cycle.isAtEnd(); ++cycle)
    if (cycle.hasCycle())
      for (const Loop *loop = createLoop(nullptr); Block *block : *cycle)
        loops[block] = loop;
  // A second pass shows the tasks and values of one round beside the next.
  llvm::SaveAndRestore revisit(isRevisit);
  size_t firstEvent = result.events.size();
  for (bool again : {true, false}) {
    DenseSet<Block *> seen = {&region.front()};
    bool loopCarriesTask = false;
    for (Block *block : llvm::drop_begin(order)) {
      bool isLoopHead =
          !llvm::all_of(block->getPredecessors(),
                        [&](Block *from) { return seen.contains(from); });
      seen.insert(block);
      loopCarriesTask |=
          isLoopHead && (carriesTask(block->getArguments()) ||
                         detaching.contains(region.getParentOp()));
      enter(
          block->getArguments(),
          merge(std::exchange(incoming[block], {}), block->getArgumentTypes()),
          isLoopHead);
      state.moment.loop = loops.lookup_or(block, outer);
      visitAndLeave(*block);
    }
    for (const Edges &edges : llvm::make_second_range(incoming))
      loopCarriesTask |= carriesLook(edges, firstEvent);
    if (!again || !loopCarriesTask || budget < 0)
      break;
    isRevisit = true;
  }
  return exits;
}

FlowInterpreter::Values FlowInterpreter::visitBody(Region &body) {
  auto last = llvm::find_if(body, [](Block &block) {
    return block.hasNoSuccessors() && !isa<ub::UnreachableOp>(block.back());
  });
  Edge exit = merge(visitRegion(body, {state, {}}),
                    last == body.end() ? TypeRange()
                                       : TypeRange(last->back().getOperands()));
  state = std::move(exit.state);
  return std::move(exit.values);
}

void FlowInterpreter::visitRegionBranch(RegionBranchOpInterface op) {
  Edges exits;
  SmallVector<Edges, 2> incoming(op->getNumRegions());
  SmallVector<ValueRange, 2> inputs(op->getNumRegions());
  auto follow = [&](RegionSuccessor successor, ValueRange operands) {
    Values passed = take(operands);
    if (successor.isParent())
      return exits.push_back({state, std::move(passed)});
    unsigned number = successor.getSuccessor()->getRegionNumber();
    inputs[number] = successor.getSuccessorInputs();
    incoming[number].push_back({state, std::move(passed)});
  };
  auto leave = [&](Operation *terminator, Edges &) {
    auto branch = dyn_cast<RegionBranchTerminatorOpInterface>(terminator);
    if (!branch)
      return exits.push_back({state, {}});
    SmallVector<RegionSuccessor> successors;
    op.getSuccessorRegions(branch, successors);
    for (RegionSuccessor successor : successors) {
      llvm::SaveAndRestore restore(state);
      if (auto test = dyn_cast<scf::ConditionOp>(terminator);
          test && !lookup(test.getCondition()).readings.empty())
        branchOn(test.getCondition(), !successor.isParent(),
                 successor.isParent() ? Role::LoopExit : Role::Round);
      follow(successor, branch.getSuccessorOperands(successor));
    }
  };

  SmallVector<RegionSuccessor> entries;
  op.getSuccessorRegions(RegionBranchPoint::parent(), entries);
  bool isLoop = op.hasLoop();
  const Loop *outer = state.moment.loop;
  size_t firstEvent = result.events.size(),
         firstSignal = state.moment.task->signals.size();
  if (isLoop)
    state.moment.loop = createLoop(op);
  for (RegionSuccessor entry : entries) {
    llvm::SaveAndRestore restore(state);
    if (auto test = dyn_cast<scf::IfOp>(*op))
      branchOn(test.getCondition(),
               entry.getSuccessor() == &test.getThenRegion());
    else if (auto loop = dyn_cast<scf::ForOp>(*op); loop && !entry.isParent())
      state.isReachable &= !isEmptyRange(loop, getTerm(loop.getLowerBound()),
                                         getTerm(loop.getUpperBound()));
    else if (entries.size() > 1 && !isLoop)
      assume(createUnknown(), true, {});
    follow(entry, op.getEntrySuccessorOperands(entry));
  }

  // A second pass shows the tasks and values of one round beside the next.
  bool carries = isLoop && llvm::any_of(op->getRegions(), [](Region &region) {
                   return !region.empty() && carriesTask(region.getArguments());
                 });
  carries |= isLoop && detaching.contains(op);
  llvm::SaveAndRestore revisit(isRevisit);
  for (bool again : {true, false}) {
    for (auto [region, edges, targets] :
         llvm::zip_equal(op->getRegions(), incoming, inputs)) {
      if (edges.empty())
        continue;
      enter(targets, merge(std::exchange(edges, {}), targets.getTypes()),
            isLoop);
      for (Value argument : region.getArguments())
        if (!llvm::is_contained(targets, argument))
          define(argument, {});
      defineInduction(op);
      if (state.isReachable)
        visitRegion(region, {state, {}}, leave);
    }
    for (const Edges &edges : incoming)
      carries |= isLoop && carriesLook(edges, firstEvent);
    if (!again || !carries || budget <= 0)
      break;
    isRevisit = true;
  }
  enter(op->getResults(), merge(std::move(exits), op->getResultTypes()));
  state.moment.loop = outer;
  if (isLoop)
    passSignals(firstSignal);
}

/// Whether it catches only the end of a queue or a counter.
static bool catchesEndOfInput(TryOp op) {
  ArrayAttr codes = op.getCodesAttr();
  return codes && codes.size() == 1 &&
         cast<IntegerAttr>(codes[0]).getInt() == int64_t(ErrorCode::OutOfRange);
}

void FlowInterpreter::visitTry(TryOp op) {
  State before = state;
  size_t firstSignal = state.moment.task->signals.size();
  Edges exits;
  {
    llvm::SaveAndRestore tried(isTried, true);
    exits = visitRegion(op.getBody(), {state, {}});
  }
  state = std::move(before);
  if (!state.locks.empty() || !state.moment.running.isEmpty()) {
    for (Value value : getCapturedLinearValues(op.getBody())) {
      if (!ownership.isConsumedIn(value, op.getBody()))
        continue;
      if (isa<TaskType>(value.getType()))
        removeRunning(getTerm(value));
      take(value);
    }
  }
  for (const Signal *signal :
       ArrayRef(state.moment.task->signals).drop_front(firstSignal)) {
    if (!signal->takes || signal->branch || !catchesEndOfInput(op))
      continue;
    signal->expectsClose = true;
    state.moment.passed = result.sets.add(state.moment.passed, signal->mark);
  }
  assume(createUnknown(), true, {});
  exits.append(visitRegion(op.getHandler(), {state, {}}));
  enter(op.getResults(), merge(std::move(exits), op.getResultTypes()));
}

/// Such regions, of linalg ops for example, neither move nor yield a lock.
void FlowInterpreter::visitOtherRegions(Operation *op) {
  Readings readings;
  for (Value operand : op->getOperands())
    addReadings(readings, lookup(operand).readings);
  for (Region &region : op->getRegions()) {
    if (region.empty() || isa<FunctionOpInterface>(op))
      continue;
    llvm::SaveAndRestore restore(state);
    defineUnknown(region.getArguments(), readings);
    for (const Edge &exit : visitRegion(region, {state, {}}))
      for (const Known &known : exit.values)
        addReadings(readings, known.readings);
  }
  defineUnknown(op->getResults(), readings);
}
