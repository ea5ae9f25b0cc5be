//===- Calls.cpp - Calls of the abstract run ------------------------------===//
//
// A function is visited once for each distinct context. Past a budget that is
// linear in the size of the program, and in recursion, contexts are merged.
//
//===----------------------------------------------------------------------===//

#include "DfOps/Analysis/Interpreter/Calls.h"

#include "Ops.h"

#include "DfOps/Dialect/DfOps/Families/Tables.h"

#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::dfops;
using Kind = Term::Kind;

// Contexts stay apart until this many ops have been visited.
static constexpr int64_t kBaseBudget = 200'000, kBudgetPerOp = 8;
/// How many contexts a function may have even when the budget is spent.
static constexpr size_t kFreeContexts = 2;
/// After this many merges, a function's context is the most general one.
static constexpr unsigned kMaxMerges = 8;
/// How deep a function's recursion is followed exactly.
static constexpr unsigned kMaxActive = 2;
/// Keeps the interpreter within a thread's usual stack.
static constexpr unsigned kMaxCallDepth = 256;

namespace {

class Interpreter : OpInterpreter {
public:
  Interpreter(AbstractRun &result, Operation *module)
      : OpInterpreter(result, module), module(module),
        hasIndices(llvm::any_of(result.resources.getResources(),
                                std::mem_fn(&Resource::indexed))) {}
  void run();

private:
  /// A function's state at entry. A null term is unknown.
  struct Context : Edge {
    void profile(llvm::FoldingSetNodeID &id) const;

    /// So that each call that signals is counted.
    size_t numSignals = 0;
  };

  struct Summary {
    unsigned firstTermId = 0;
    SmallVector<const Term *> arguments;
    /// Empty until the visit has ended.
    std::optional<Edge> exit;
  };

  struct FunctionState {
    std::map<llvm::FoldingSetNodeID, Summary> summaries;
    std::optional<Context> merged;
    unsigned numMerges = 0, numActive = 0;
  };

  void visit(Operation *op) override;
  void visitEntryPoint(FunctionOpInterface function);
  void visitCall(CallOpInterface call);
  void visitCallOf(FunctionOpInterface callee, CallOpInterface call);
  Context getContext(CallOpInterface call, Values arguments);
  void mergeContext(FunctionOpInterface callee, Context &context);
  void mergeArgument(Known &into, const Known &other, Type type);
  void visitFunction(const Frame &callee, Context context, Summary &summary);
  void restart(Readings &readings, uint64_t time);

  Operation *module;
  /// Whether the integers that a call passes may pick a resource or a row.
  bool hasIndices;
  unsigned callDepth = 0;
  std::map<Operation *, FunctionState> functions;
  /// Visits too deep in calls for the stack, to make later.
  std::vector<std::tuple<const Frame *, Context, Summary *>> postponed;
};

} // namespace

void dfops::interpret(Operation *module, AbstractRun &result) {
  Interpreter(result, module).run();
  result.phases.grow(result.terms.getNextId());
  result.phases.compress();
}

void Interpreter::visit(Operation *op) {
  // Each lock that is held is copied, hashed and later paired with others.
  budget -= 1 + std::ssize(state.locks) / 2;
  terms.setTask(state.moment.task);
  auto call = dyn_cast<CallOpInterface>(op);
  call ? visitCall(call) : OpInterpreter::visit(op);
}

void Interpreter::run() {
  SmallVector<FunctionOpInterface> defined;
  DenseSet<Operation *> called;
  budget = kBaseBudget;
  module->walk([&](Operation *op) {
    budget += kBudgetPerOp;
    hasIndices |= isa<ScatterOp, TableInsertOp>(op);
    if (auto call = dyn_cast<CallOpInterface>(op))
      called.insert(call.resolveCallableInTable(&symbols));
    else if (auto function = dyn_cast<FunctionOpInterface>(op);
             function && !function.isExternal())
      defined.push_back(function);
  });
  // A host can pass only values.
  for (FunctionOpInterface function : defined)
    if (function.isPublic() &&
        (!called.contains(function) ||
         llvm::all_of(function.getArgumentTypes(), isValueType)))
      visitEntryPoint(function);
  for (FunctionOpInterface function : defined)
    if (!called.contains(function) && function.isPrivate() &&
        functions[function].summaries.empty())
      visitEntryPoint(function);
  // What is left is called only by itself, or from branches never taken.
  for (FunctionOpInterface function : defined)
    if (function.isPublic() && functions[function].summaries.empty())
      visitEntryPoint(function);
}

void Interpreter::visitEntryPoint(FunctionOpInterface function) {
  Context context;
  context.state.moment.task =
      &createTask(function, /*isRepeated=*/result.callsOverlap);
  // Nothing says what the callers of an unused helper would hold.
  context.state.locksArePartial = !function.isPublic();
  llvm::FoldingSetNodeID id;
  context.profile(id);
  postponed.emplace_back(&result.frames.emplace_back(Frame{function}), context,
                         &functions[function].summaries[id]);
  while (!postponed.empty()) {
    auto [callee, entry, summary] = std::move(postponed.back());
    postponed.pop_back();
    visitFunction(*callee, std::move(entry), *summary);
  }
}

void Interpreter::Context::profile(llvm::FoldingSetNodeID &id) const {
  auto addReadings = [&](ArrayRef<Reading> readings) {
    id.AddInteger(unsigned(readings.size()));
    for (const Reading &reading : readings) {
      id.AddInteger(reading.event->number);
      id.AddPointer(reading.held);
    }
  };
  id.AddInteger(numSignals);
  id.AddPointer(state.moment.task);
  id.AddPointer(state.moment.running.getRootWithoutRetain());
  id.AddPointer(state.moment.passed.getRootWithoutRetain());
  id.AddInteger(unsigned(2 * state.locks.size() + state.locksArePartial));
  for (const OwnedLock &lock : state.locks)
    id.AddInteger(lock.getKey());
  for (const Known &argument : values) {
    id.AddPointer(argument.term);
    id.AddBoolean(argument.isShared);
    addReadings(argument.readings);
  }
  for (const Condition *at = state.conditions; at; at = at->previous) {
    id.AddInteger(2 * at->test->id + at->outcome);
    addReadings(static_cast<const Branch *>(at)->readings);
  }
}

/// Narrows each reading to the locks still held, which makes its time free.
void Interpreter::restart(Readings &readings, uint64_t time) {
  for (Reading &reading : readings)
    reading = {reading.event, getHeldSince(reading), time};
}

Interpreter::Context Interpreter::getContext(CallOpInterface call,
                                             Values arguments) {
  // The callee sees all that came before it as one instant.
  llvm::SmallPtrSet<const Term *, 8> visible;
  auto expose = [&](const Term *term) {
    visible.insert(term->getIndex() ? term->getIndex() : term);
  };
  for (auto [operand, argument] :
       llvm::zip_equal(call.getArgOperands(), arguments)) {
    restart(argument.readings, 0);
    argument.takenAtTime = 0;
    Type type = operand.getType();
    if (!argument.term)
      continue;
    if (type.isIntOrIndex() && !type.isInteger(1) && !hasIndices &&
        argument.term->newestLeaf)
      argument.term = nullptr;
    else
      expose(argument.term);
  }
  for (const OwnedLock &lock : state.locks)
    expose(lock.mutex);

  auto isVisible = [&](const Term *term) {
    return visible.contains(term) || term->is(Kind::Constant);
  };
  auto isExposed = [&](const Term *test) {
    return llvm::any_of(visible,
                        [&](const Term *term) {
                          return term == test || (term->is(Kind::Not) &&
                                                  term->operands[0] == test);
                        }) ||
           (!test->isLeaf() && llvm::all_of(test->operands, isVisible));
  };
  SmallVector<const Branch *> kept;
  const Condition *at = state.conditions;
  for (unsigned i = 0; at && i < Condition::kReach; ++i, at = at->previous)
    if (const auto *branch = static_cast<const Branch *>(at);
        !branch->readings.empty() || isExposed(at->test) ||
        llvm::any_of(at->test->operands, std::mem_fn(&Term::isWorker)))
      kept.push_back(branch);

  llvm::SaveAndRestore restore(state.conditions,
                               static_cast<const Condition *>(nullptr));
  for (const Branch *branch : llvm::reverse(kept)) {
    Readings readings(branch->readings);
    restart(readings, 0);
    assume(branch->test, branch->outcome, readings, branch->role);
  }
  return {{state, std::move(arguments)}, result.signals.size()};
}

void Interpreter::mergeArgument(Known &into, const Known &other, Type type) {
  into.readings.clear();
  if (!into.term || into.term == other.term)
    return;
  if (!other.term || isValueType(type)) {
    into.term = nullptr;
    return;
  }
  const Term *both = terms.oneOf({into.term, other.term});
  // Keeping the old term where it already says as much lets the merges end.
  bool isOld = into.term->is(Kind::OneOf) && both->is(Kind::OneOf) &&
               both->operands.size() == into.term->operands.size();
  if (!isOld)
    into.term = both->is(Kind::Opaque) ? nullptr : both;
}

void Interpreter::mergeContext(FunctionOpInterface callee, Context &context) {
  FunctionState &function = functions[callee];
  if (!function.merged) {
    function.merged = context;
    return;
  }
  Context &merged = *function.merged;
  llvm::FoldingSetNodeID before, after;
  merged.profile(before);
  bool givesUp = function.numMerges >= kMaxMerges;
  for (auto [into, other, type] : llvm::zip_equal(merged.values, context.values,
                                                  callee.getArgumentTypes())) {
    if (givesUp && into.term != other.term)
      into.term = nullptr;
    mergeArgument(into, other, type);
  }

  State &into = merged.state;
  const State &other = context.state;
  size_t most = std::max(into.locks.size(), other.locks.size());
  llvm::erase_if(into.locks, [&](const OwnedLock &lock) {
    return llvm::none_of(other.locks, [&](const OwnedLock &held) {
      return held.getKey() == lock.getKey();
    });
  });
  into.locksArePartial |= other.locksArePartial || into.locks.size() < most;
  into.conditions = nullptr;
  if (!(into.moment.isAlone() && other.moment.isAlone()) &&
      (into.moment.task != other.moment.task ||
       into.moment.running != other.moment.running)) {
    into.moment = {anyTask};
    result.hasMergedTasks = true;
  }
  into.moment.passed = TermSet(nullptr);
  merged.profile(after);
  function.numMerges += before != after;
  context = merged;
}

void Interpreter::visitFunction(const Frame &callee, Context context,
                                Summary &summary) {
  FunctionOpInterface function = callee.function;
  DenseMap<Value, Known> locals;
  llvm::SaveAndRestore outerValues(values, &locals);
  llvm::SaveAndRestore outerFrame(frame, &callee);
  llvm::SaveAndRestore outerState(state);
  llvm::SaveAndRestore outerTried(isTried, callee.isTried);
  llvm::SaveAndRestore outerDepth(callDepth, callDepth + 1);
  unsigned &numActive = functions[function].numActive;
  llvm::SaveAndRestore outerActive(numActive, numActive + 1);

  // A lock among the arguments comes back with the callee as its owner.
  for (OwnedLock &lock : context.state.locks)
    lock = {lock, nullptr, 0};
  context.state.lockSet = nullptr;
  summary.firstTermId = terms.getNextId();
  enter(function.getArguments(), std::move(context));
  for (Value argument : function.getArguments())
    summary.arguments.push_back(lookup(argument).term);

  auto leave = [&](Operation *terminator, Edges &exits) {
    for (Value operand : terminator->getOperands())
      restart(lookup(operand).readings, UINT64_MAX);
    Values returned = take(terminator->getOperands());
    exits.push_back({state, std::move(returned)});
  };
  summary.exit =
      merge(visitRegion(function.getFunctionBody(), {state, {}}, leave),
            function.getResultTypes());
}

/// A call of a function value is a branch to each function that it may be.
void Interpreter::visitCall(CallOpInterface call) {
  auto value = dyn_cast<Value>(call.getCallableForCallee());
  if (!value)
    return visitCallOf(dyn_cast_or_null<FunctionOpInterface>(
                           call.resolveCallableInTable(&symbols)),
                       call);
  auto targets = getTerm(value)->getAlternatives();
  Edges exits;
  for (const Term *target : targets) {
    llvm::SaveAndRestore restore(state);
    if (targets.size() > 1)
      assume(createUnknown(), true, {});
    visitCallOf(target->is(Kind::Instance)
                    ? dyn_cast_or_null<FunctionOpInterface>(target->getOp())
                    : nullptr,
                call);
    Values returned = take(call->getResults());
    exits.push_back({state, std::move(returned)});
  }
  enter(call->getResults(), merge(std::move(exits), call->getResultTypes()));
}

void Interpreter::visitCallOf(FunctionOpInterface callee,
                              CallOpInterface call) {
  // Readings are narrowed while the locks that the call moves still count.
  Values actual = llvm::map_to_vector<2>(
      call.getArgOperands(), [&](Value operand) { return lookup(operand); });
  Context context = getContext(call, actual);
  take(call.getArgOperands());
  context.state.locks = state.locks;

  const Summary *summary = nullptr;
  bool isExact = true, isRepeat = false;
  if (callee && !callee.isExternal()) {
    FunctionState &function = functions[callee];
    llvm::FoldingSetNodeID id;
    context.profile(id);
    if (!function.summaries.contains(id) &&
        (function.numActive >= kMaxActive ||
         (callDepth >= kMaxCallDepth && !function.summaries.empty()) ||
         (budget < 0 && function.summaries.size() >= kFreeContexts))) {
      mergeContext(callee, context);
      id.clear();
      context.profile(id);
      isExact = false;
    }
    auto [entry, isNew] = function.summaries.try_emplace(std::move(id));
    summary = &entry->second;
    isRepeat = !isNew;
    if (isNew) {
      const Frame &next = result.frames.emplace_back(
          Frame{callee, call, frame, frame->entryPoint,
                frame->isConditional || state.conditions, isTried});
      if (callDepth < kMaxCallDepth)
        visitFunction(next, std::move(context), entry->second);
      else
        postponed.emplace_back(&next, std::move(context), &entry->second);
    }
  }

  // A function that is not known may signal too.
  result.hasAllSignals &= callee && isExact && (!summary || summary->exit);
  Values returned(call->getNumResults());
  if (summary && summary->exit) {
    returned = summary->exit->values;
    state.isReachable = summary->exit->state.isReachable;
    if (isExact)
      state.moment.passed = summary->exit->state.moment.passed;
    keepRunning(summary->exit->state.moment, summary->firstTermId);
    terms.setTask(state.moment.task);
    TermTable::Substitution replaced;
    // Each call makes resources of its own.
    for (const Known &known : returned)
      for (const Term *made : known.term &&isRepeat
                                  ? known.term->getAlternatives()
                                  : SmallVector<const Term *, 2>())
        if (made->is(Kind::Instance) && made->id >= summary->firstTermId &&
            isa_and_nonnull<NewOp>(made->getOp()))
          replaced.try_emplace(made, createInstance(made->getOp()));
    for (auto [formal, argument] : llvm::zip_equal(summary->arguments, actual))
      if (formal && argument.term && formal->newestLeaf)
        replaced[formal] = argument.term;
    for (Known &known : returned) {
      if (known.term)
        known.term = terms.renew(known.term, summary->firstTermId, replaced);
      if (known.takenAtTime)
        known.takenAtTime = ++clock;
    }
  } else {
    for (auto [known, value] : llvm::zip_equal(returned, call->getResults()))
      if (!isa<TaskType>(value.getType()))
        known.term = getCarriedTerm(value, nullptr);
  }
  for (auto [operand, argument] :
       llvm::zip_equal(call.getArgOperands(), actual))
    if (isa<TaskType>(operand.getType()) && argument.term)
      removeRunning(argument.term);
  ++clock;
  for (Known &known : returned)
    for (Reading &reading : known.readings)
      reading.time = clock;
  enter(call->getResults(), {state, std::move(returned)});
  for (Value value : call->getResults())
    if (isa<TaskType>(value.getType()))
      addRunning(getTerm(value));
}
