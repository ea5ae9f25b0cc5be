//===- State.cpp - Values and locks of the abstract run -------------------===//

#include "State.h"

#include "DfOps/Analysis/Symbolic/Memory.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::dfops;

// These bound the cost of one op.
static constexpr size_t kMaxLocks = 32, kMaxLocksOverBudget = 6;

InterpreterState::Known &InterpreterState::lookup(Value value) {
  return (*values)[value];
}

const Term *InterpreterState::createUnknown() {
  terms.setTask(state.moment.task);
  return terms.opaque();
}

const Term *InterpreterState::getTerm(Value value) {
  const Term *&term = lookup(value).term;
  return term ? term : term = createUnknown();
}

void InterpreterState::define(Value value, Known known) {
  Type type = value.getType();
  if (!known.term &&
      (type.isIntOrIndex() || isHandleType(type) || isLinearType(type) ||
       isMemoryType(type) || isa<GroupType>(type)))
    known.term = createUnknown();
  if (isLockType(type)) {
    if (!known.takenAt) {
      known.takenAt = value.getLoc();
      known.takenAtTime = ++clock;
    }
    addLock({{known.term, known.takenAt, true, known.isShared},
             value,
             known.takenAtTime});
  }
  lookup(value) = std::move(known);
}

void InterpreterState::defineUnknown(ValueRange targets,
                                     const Readings &readings) {
  for (Value target : targets)
    define(target, {nullptr, readings});
}

InterpreterState::Values InterpreterState::take(ValueRange operands) {
  Values taken;
  for (Value operand : operands) {
    taken.push_back(lookup(operand));
    if (isLockType(operand.getType()))
      removeLock(operand);
  }
  return taken;
}

void InterpreterState::addLock(OwnedLock lock) {
  size_t limit = budget > 0 ? kMaxLocks : kMaxLocksOverBudget;
  while (state.locks.size() >= limit) {
    // The outermost locks are the likeliest to guard what follows.
    state.locks.erase(state.locks.begin() + limit / 2);
    state.locksArePartial = true;
  }
  state.locks.push_back(lock);
  state.lockSet = nullptr;
}

void InterpreterState::removeLock(Value lock) {
  llvm::SmallSetVector<Value, 4> picked;
  picked.insert(lock);
  for (size_t i = 0; i < picked.size() && i < kMaxLocks; ++i)
    if (auto select = picked[i].getDefiningOp<arith::SelectOp>())
      picked.insert_range(select->getOperands().drop_front());
  // The first select of two locks to be consumed leaves one of them held.
  auto isPicked = [&](const OwnedLock &held) {
    return picked.contains(held.owner);
  };
  bool leavesOne = llvm::count_if(state.locks, [&](const OwnedLock &held) {
                     return held.isCertain && isPicked(held);
                   }) > 1;
  if (leavesOne)
    for (OwnedLock &held : llvm::make_filter_range(state.locks, isPicked))
      held.isCertain = false;
  else
    llvm::erase_if(state.locks, isPicked);
  state.lockSet = nullptr;
}

const LockSet *InterpreterState::internLocks(LockSet locks) {
  llvm::FoldingSetNodeID id;
  id.AddBoolean(locks.isPartial);
  for (const HeldLock &lock : locks.locks) {
    id.AddInteger(lock.getKey());
    id.AddPointer(lock.takenAt.getAsOpaquePointer());
  }
  const LockSet *&known = lockSets[std::move(id)];
  return known ? known
               : known = &result.lockSets.emplace_back(std::move(locks));
}

const LockSet *InterpreterState::getLockSet() {
  if (!state.lockSet)
    state.lockSet = internLocks(
        {{state.locks.begin(), state.locks.end()}, state.locksArePartial});
  return state.lockSet;
}

Moment InterpreterState::getMoment() const {
  Moment moment = state.moment;
  moment.time = terms.getNextId();
  return moment;
}

void InterpreterState::mergeState(State &into, const State &other) {
  auto findIn = [](const State &state, const OwnedLock &lock) {
    return llvm::find_if(state.locks, [&](const OwnedLock &held) {
      return held.mutex == lock.mutex && held.owner == lock.owner;
    });
  };
  for (OwnedLock &lock : into.locks) {
    const OwnedLock *same = findIn(other, lock);
    lock.isCertain &= same != other.locks.end() && same->isCertain;
  }
  for (const OwnedLock &lock : other.locks)
    if (into.locks.size() < kMaxLocks && findIn(into, lock) == into.locks.end())
      into.locks.emplace_back(lock).isCertain = false;
  into.locksArePartial |= other.locksArePartial;
  into.lockSet = nullptr;
  into.conditions = getCommonConditions(into.conditions, other.conditions);

  Moment &moment = into.moment;
  if (moment.running != other.moment.running) {
    for (unsigned task : other.moment.running) {
      if (!moment.running.isEmpty())
        result.phases.join(task, getPhaseMember(moment));
      moment.running = result.sets.add(moment.running, task);
    }
  }
  if (moment.passed != other.moment.passed)
    for (TermSet passed = moment.passed; unsigned id : passed)
      if (!other.moment.passed.contains(id))
        moment.passed = result.sets.remove(moment.passed, id);
}

/// The branch that tells two paths apart, as the first of them took it.
static const Condition *getFork(const Condition *lhs, const Condition *rhs) {
  const Condition *common = getCommonConditions(lhs, rhs);
  if (lhs == common || rhs == common)
    return nullptr;
  for (const Condition **path : {&lhs, &rhs})
    while ((*path)->previous != common)
      *path = (*path)->previous;
  return lhs->test == rhs->test && lhs->outcome != rhs->outcome ? lhs : nullptr;
}

InterpreterState::Edge InterpreterState::merge(Edges edges, TypeRange types) {
  llvm::erase_if(edges,
                 [](const Edge &edge) { return !edge.state.isReachable; });
  if (edges.empty()) {
    Edge nowhere{state, Values(types.size())};
    nowhere.state.isReachable = false;
    return nowhere;
  }
  for (Edge &edge : edges)
    edge.values.resize(types.size());
  Edge &merged = edges.front();
  if (edges.size() == 1)
    return std::move(merged);

  const Condition *fork = edges.size() == 2 ? getFork(merged.state.conditions,
                                                      edges[1].state.conditions)
                                            : nullptr;
  for (auto [i, type, known] : llvm::enumerate(types, merged.values)) {
    SmallVector<const Term *> choices;
    for (const Edge &edge : edges) {
      choices.push_back(edge.values[i].term);
      if (&edge != &merged)
        addReadings(known.readings, edge.values[i].readings);
      known.takenAtTime =
          std::max(known.takenAtTime, edge.values[i].takenAtTime);
      known.isShared &= edge.values[i].isShared;
    }
    if (fork)
      addReadings(known.readings, static_cast<const Branch *>(fork)->readings);
    if (llvm::all_equal(choices))
      continue;
    if (llvm::is_contained(choices, nullptr) || (!fork && type.isIntOrIndex()))
      known.term = nullptr;
    else if (fork)
      known.term = terms.select(fork->test, choices[!fork->outcome],
                                choices[fork->outcome]);
    else
      known.term = terms.oneOf(choices);
  }
  for (const Edge &edge : llvm::drop_begin(edges))
    mergeState(merged.state, edge.state);
  return std::move(merged);
}

const Term *InterpreterState::createInstance(Operation *op) {
  return terms.leaf({Term::Kind::Instance, 0, op, {}, state.moment.task});
}

void InterpreterState::addRunning(const Term *tasks) {
  Moment &moment = state.moment;
  for (const Term *term : tasks->getAlternatives()) {
    if (!term->is(Term::Kind::Instance))
      continue;
    if (!moment.isAlone())
      result.phases.join(term->id, getPhaseMember(moment));
    moment.running = result.sets.add(moment.running, term->id);
  }
}

void InterpreterState::removeRunning(const Term *tasks) {
  Moment &moment = state.moment;
  SmallVector<const Term *> ended = {tasks};
  while (!ended.empty()) {
    for (const Term *term : ended.pop_back_val()->getAlternatives()) {
      if (!term->is(Term::Kind::Instance))
        continue;
      if (!moment.running.contains(term->id)) {
        if (term == tasks)
          moment.passed = result.sets.add(moment.passed, term->id);
        continue;
      }
      // Finding the root of an equal set takes time in proportion to its size.
      constexpr unsigned kMostSharedHeight = 8;
      TermSet::Factory &sets = moment.running.getHeight() > kMostSharedHeight
                                   ? result.largeSets
                                   : result.sets;
      moment.running = sets.remove(moment.running, term->id);
      const TaskState &task = taskStates[term->task];
      ended.append(task.adopted);
      if (task.start.held && term->task->getParent() == moment.task)
        const_cast<Task *>(term->task)->heldByParent = getHeldSince(task.start);
    }
  }
}
