//===- CheckSingleConsumer.cpp - Linear values are consumed exactly once --===//
//
// Interprets each function over the sets of linear values that may be held. A
// callee is checked on its own: what a call consumes follows from `Ownership`,
// and what the tasks that it returns still borrow, from `CheckedFunctions`.
//
//===----------------------------------------------------------------------===//

#include "LinearDiagnostics.h"
#include "ReturnedLoans.h"

#include "DfOps/Analysis/Facts/Ownership.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

#include <set>

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKSINGLECONSUMERPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static bool isLinear(Value value) { return isLinearType(value.getType()); }

/// Ops whose regions run one after another, as their interface describes.
static bool hasSequentialRegions(Operation *op) {
  return isa<RegionBranchOpInterface>(op) &&
         !isa<scf::ParallelOp, scf::ForallOp>(op);
}

static bool mayUseLinearValues(Operation *op) {
  if (auto call = dyn_cast<CallOpInterface>(op))
    return isa<SymbolRefAttr>(call.getCallableForCallee());
  if (isa<RegionBranchTerminatorOpInterface>(op))
    return hasSequentialRegions(op->getParentOp()) ||
           isa<FunctionOpInterface, SpawnOp>(op->getParentOp());
  return isa<LinearUseOpInterface, BranchOpInterface, arith::SelectOp, SpawnOp>(
             op) ||
         hasSequentialRegions(op);
}

/// Whether the type is a container, such as a tensor, of linear values.
static bool hidesLinearValue(Type type) {
  if (auto task = dyn_cast<TaskType>(type))
    return llvm::any_of(task.getResultTypes(), hidesLinearValue);
  auto findLinear = [](Type part) {
    return isLinearType(part) ? WalkResult::interrupt() : WalkResult::advance();
  };
  return !isLinearType(type) && !isa<FunctionType>(type) &&
         type.walk(findLinear).wasInterrupted();
}

namespace {

class Checker {
public:
  Checker(const Ownership &ownership, CheckedFunctions &functions,
          ReturnedLoans &returned)
      : ownership(ownership), functions(functions), returned(returned) {}

  LogicalResult check(FunctionOpInterface function) {
    if (function.isExternal() || failed(survey(function)))
      return failure(diagnostics.hasFailed());
    Paths paths{Path()};
    define(paths, function.getArguments(), function);
    for (Value argument : function.getArguments())
      if (isa<TaskType>(argument.getType()))
        paths.begin()->loans.push_back({argument, argument});
    run(function.getFunctionBody(), std::move(paths),
        [&](Operation *terminator, Paths ending) {
          returned.record(ending, terminator);
          leaveRegion(ending, terminator, terminator->getOperands(), {});
        });
    return failure(diagnostics.hasFailed());
  }

private:
  using ExitHandler = function_ref<void(Operation *terminator, Paths paths)>;

  /// Refuses ops that we cannot follow, and finds those that matter.
  LogicalResult survey(FunctionOpInterface function) {
    function->walk([&](Operation *op) {
      SmallVector<Type> types(op->getResultTypes());
      llvm::append_range(types, op->getOperandTypes());
      auto refused = llvm::find_if(types, [&](Type type) {
        return isLinearType(type) ? !mayUseLinearValues(op)
                                  : hidesLinearValue(type);
      });
      if (refused != types.end())
        diagnostics.reportUnknownUser(op, *refused);
      if (llvm::any_of(types, isLinearType) || op->hasTrait<AlwaysFails>() ||
          isa<ub::UnreachableOp>(op))
        for (Operation *outer = op;
             outer != function && relevant.insert(outer).second;)
          outer = outer->getParentOp();
    });
    return failure(diagnostics.hasFailed());
  }

  //===--------------------------------------------------------------------===//
  // Values
  //===--------------------------------------------------------------------===//

  void define(Paths &paths, ValueRange values, Operation *at) {
    paths.forget(values);
    for (Value value : llvm::make_filter_range(values, isLinear))
      for (Path &path : paths)
        if (!path.held.insert(value).second)
          diagnostics.reportLeaks({value}, path, at);
  }

  void borrow(Paths &paths, Value value, Operation *user) {
    paths.splitOnSelects(value);
    for (Path &path : paths)
      if (!path.held.contains(path.resolve(value)))
        diagnostics.reportUseAfterConsume(user, path.resolve(value),
                                          /*consumes=*/false);
  }

  /// Consumes `values`. Each lives on as its counterpart in `targets` if there
  /// are any; otherwise the loans of a task pass to `heir`, or end.
  void consume(Paths &paths, ValueRange values, Operation *consumer,
               ValueRange targets = {}, Value heir = nullptr) {
    for (Value value : llvm::make_filter_range(values, isLinear))
      paths.splitOnSelects(value);
    // Recorded at the end, or one path's consumer would explain another's
    // fault.
    SmallVector<Value> consumed;
    for (Path &path : paths) {
      llvm::SmallDenseMap<Value, Value> successors;
      for (auto [i, operand] : llvm::enumerate(values)) {
        if (!isLinear(operand))
          continue;
        Value value = path.resolve(operand);
        if (successors.contains(value))
          diagnostics.recordConsumer(value, consumer);
        if (repeated && !repeated->isAncestor(value.getParentRegion()))
          diagnostics.reportConsumeInRepeatedRegion(consumer, value,
                                                    repeated->getParentOp());
        else if (!path.held.erase(value))
          diagnostics.reportUseAfterConsume(consumer, value, /*consumes=*/true);
        consumed.push_back(value);
        successors[value] = i < targets.size()               ? targets[i]
                            : isa<TaskType>(value.getType()) ? heir
                                                             : nullptr;
      }
      updateLoans(path, successors, consumer);
    }
    for (Value value : consumed)
      diagnostics.recordConsumer(value, consumer);
  }

  void updateLoans(Path &path,
                   const llvm::SmallDenseMap<Value, Value> &successors,
                   Operation *consumer) {
    for (Loan &loan : path.loans) {
      bool movesTogether = successors.contains(loan.task);
      Loan next{successors.lookup_or(loan.task, loan.task),
                loan.isInherited()
                    ? loan.temporary
                    : successors.lookup_or(loan.temporary, loan.temporary)};
      if (!next.temporary && !movesTogether)
        diagnostics.reportConsumeWhileLent(consumer, loan);
      loan = next;
    }
    llvm::erase_if(path.loans, [](const Loan &loan) {
      return !loan.task || !loan.temporary;
    });
  }

  /// Reports and drops the held values that `mustBeGone`.
  void checkLeaks(Paths &paths, Operation *end,
                  function_ref<bool(Value)> mustBeGone) {
    for (Path &path : paths) {
      SmallVector<Value> leaked = llvm::filter_to_vector(path.held, mustBeGone);
      diagnostics.reportLeaks(leaked, path, end);
      for (Value value : leaked)
        path.held.erase(value);
    }
  }

  /// Ends a region at `terminator`, whose `operands` become `targets`.
  void leaveRegion(Paths &paths, Operation *terminator, ValueRange operands,
                   ValueRange targets) {
    consume(paths, operands, terminator, targets);
    checkLeaks(paths, terminator, [&](Value value) {
      return value.getParentRegion() == terminator->getParentRegion() &&
             !ownership.isBorrowedArgument(value);
    });
    define(paths, targets, terminator);
  }

  //===--------------------------------------------------------------------===//
  // Regions
  //===--------------------------------------------------------------------===//

  void run(Region &region, Paths entry, ExitHandler onExit) {
    if (region.empty())
      return;
    // Dominance order visits a block after its forward predecessors.
    SetVector<Block *> order = getBlocksSortedByDominance(region);
    DenseMap<Block *, size_t> positions;
    for (auto [i, block] : llvm::enumerate(order))
      positions[block] = i;
    std::vector<Paths> entries(order.size());
    entries[0] = std::move(entry);
    for (std::set<size_t> pending = {0}; !pending.empty();) {
      size_t position = pending.extract(pending.begin()).value();
      Block *block = order[position];
      Paths paths = entries[position];
      paths.forget(block->getArguments());
      for (Operation &op : block->without_terminator())
        visit(&op, paths);
      if (block->empty() || paths.empty())
        continue;
      Operation *terminator = &block->back();
      // It fails, as a `raise` does.
      if (isa<ub::UnreachableOp>(terminator))
        continue;
      if (block->hasNoSuccessors())
        onExit(terminator, std::move(paths));
      else
        for (auto [i, successor] : llvm::enumerate(block->getSuccessors()))
          if (size_t next = positions[successor];
              entries[next].merge(followBranch(paths, terminator, i)))
            pending.insert(next);
    }
  }

  Paths followBranch(Paths paths, Operation *terminator, unsigned successor) {
    giveUpIfTooMany(paths, terminator);
    if (auto conditional = dyn_cast<cf::CondBranchOp>(terminator))
      paths.assume(conditional.getCondition(), successor == 0, terminator);
    if (auto branch = dyn_cast<BranchOpInterface>(terminator)) {
      SuccessorOperands operands = branch.getSuccessorOperands(successor);
      ValueRange targets =
          terminator->getSuccessor(successor)->getArguments().drop_front(
              operands.getProducedOperandCount());
      consume(paths, operands.getForwardedOperands(), terminator, targets);
      define(paths, targets, terminator);
    }
    return paths;
  }

  /// Runs a region whose results go nowhere that we follow. Returns its exits.
  Paths runToEnd(Region &region, Paths entry) {
    Paths exits;
    run(region, std::move(entry), [&](Operation *terminator, Paths paths) {
      leaveRegion(paths, terminator, terminator->getOperands(), {});
      exits.merge(std::move(paths));
    });
    return exits;
  }

  //===--------------------------------------------------------------------===//
  // Ops
  //===--------------------------------------------------------------------===//

  void giveUpIfTooMany(Paths &paths, Operation *op) {
    if (!paths.isOverLimit())
      return;
    diagnostics.reportTooManyPaths(op);
    paths = Paths();
  }

  void visit(Operation *op, Paths &paths) {
    if (paths.empty() || !relevant.contains(op) ||
        isa<arith::SelectOp, FunctionOpInterface>(op))
      return paths.forget(op->getResults());
    if (op->hasTrait<AlwaysFails>())
      paths = Paths();
    else if (auto spawn = dyn_cast<SpawnOp>(op))
      visitSpawn(spawn, paths);
    else if (auto tryOp = dyn_cast<TryOp>(op))
      visitTry(tryOp, paths);
    else if (auto call = dyn_cast<CallOpInterface>(op);
             call &&
             llvm::any_of(op->getResultTypes(), llvm::IsaPred<TaskType>))
      visitCallOfStarter(call, paths);
    else if (hasSequentialRegions(op))
      visitRegionBranch(cast<RegionBranchOpInterface>(op), paths);
    else
      visitPlain(op, paths);
    // Paths that a select split often hold the same values again.
    Paths merged;
    merged.merge(std::move(paths));
    paths = std::move(merged);
    giveUpIfTooMany(paths, op);
  }

  void useOperands(Operation *op, Paths &paths) {
    SmallVector<Value> consumed;
    for (OpOperand &use : op->getOpOperands()) {
      if (!isLinear(use.get()))
        continue;
      if (ownership.consumes(use))
        consumed.push_back(use.get());
      else
        borrow(paths, use.get(), op);
    }
    if (!consumed.empty())
      consume(paths, consumed, op);
  }

  void visitPlain(Operation *op, Paths &paths) {
    useOperands(op, paths);
    for (Region &region : op->getRegions()) {
      llvm::SaveAndRestore inside(repeated, &region);
      runToEnd(region, paths);
    }
    define(paths, op->getResults(), op);
  }

  /// The tasks that the call returns may still use temporaries.
  void visitCallOfStarter(CallOpInterface call, Paths &paths) {
    const ReturnedLoans &loans = functions.getReturnedLoans(call);
    SmallVector<Value> consumed, heirs;
    for (OpOperand &use : call.getArgOperandsMutable()) {
      if (!isLinear(use.get()))
        continue;
      if (!ownership.consumes(use)) {
        borrow(paths, use.get(), call);
        continue;
      }
      consumed.push_back(use.get());
      heirs.push_back(loans.getHeir(call, use));
    }
    consume(paths, consumed, call, heirs);
    define(paths, call->getResults(), call);
    loans.addTo(paths, call);
  }

  void visitSpawn(SpawnOp spawn, Paths &paths) {
    SmallVector<Value> moved, lent;
    for (Value value : getCapturedLinearValues(spawn.getBody())) {
      (ownership.movesInto(value, spawn) ? moved : lent).push_back(value);
      paths.splitOnSelects(value);
    }
    for (Value value : lent)
      borrow(paths, value, spawn);

    // The body starts with only what it captures.
    Paths entry;
    for (const Path &path : paths) {
      Path start{{}, {}, path.facts};
      for (Value value : llvm::concat<Value>(moved, lent))
        start.held.insert(path.resolve(value));
      entry.merge(Paths(std::move(start)));
    }
    Paths exits;
    {
      llvm::SaveAndRestore<Region *> inside(repeated, nullptr);
      exits = runToEnd(spawn.getBody(), std::move(entry));
    }
    for (Value value : moved)
      exits.splitOnSelects(value);
    for (Path &path : exits)
      for (Value value : moved)
        if (path.held.contains(path.resolve(value)))
          diagnostics.reportLeaks({path.resolve(value)}, path,
                                  spawn.getBody().back().getTerminator());

    if (spawn.getGroup()) {
      for (const Path &path : paths)
        for (const Loan &loan : path.loans)
          if (llvm::is_contained(moved, loan.task) &&
              !llvm::is_contained(moved, loan.temporary))
            lent.push_back(loan.temporary);
      checkLoansToMember(spawn, lent);
      return consume(paths, moved, spawn);
    }
    consume(paths, moved, spawn, {}, spawn.getTask());
    define(paths, spawn.getTask(), spawn);
    for (Path &path : paths)
      for (Value value : lent)
        path.loans.push_back({spawn.getTask(), path.resolve(value)});
  }

  /// A member runs until its group ends, and so must its temporaries.
  void checkLoansToMember(SpawnOp spawn, ValueRange temporaries) {
    Region *group = spawn.getGroup().getParentRegion();
    bool isKnown = isa<TaskGroupOp>(group->getParentOp()) &&
                   spawn.getGroup() == group->getArgument(0);
    for (Value temporary : temporaries)
      if (!isKnown || !temporary.getParentRegion()->isProperAncestor(group) ||
          ownership.isConsumedIn(temporary, *group))
        return diagnostics.reportLoanToMember(spawn, temporary);
  }

  void visitTry(TryOp op, Paths &paths) {
    Paths failing = paths, exits;
    auto onExit = [&](Operation *yield, Paths ending) {
      leaveRegion(ending, yield, yield->getOperands(), op.getResults());
      exits.merge(std::move(ending));
    };
    run(op.getBody(), std::move(paths), onExit);
    for (Value captured : getCapturedLinearValues(op.getBody())) {
      if (!ownership.isConsumedIn(captured, op.getBody()))
        continue;
      failing.splitOnSelects(captured);
      for (Path &path : failing) {
        Value value = path.resolve(captured);
        if (path.held.erase(value))
          diagnostics.recordConsumer(value, op);
        llvm::erase_if(path.loans, [&](const Loan &loan) {
          return loan.task == value || loan.temporary == value;
        });
      }
    }
    run(op.getHandler(), std::move(failing), onExit);
    paths = std::move(exits);
  }

  void visitRegionBranch(RegionBranchOpInterface op, Paths &paths) {
    if (isa<LinearUseOpInterface>(*op))
      useOperands(op, paths);
    std::vector<Paths> entries(op->getNumRegions());
    std::set<unsigned> pending;
    Paths exits;
    auto flow = [&](RegionBranchPoint point, const Paths &before) {
      Operation *terminator = point.getTerminatorPredecessorOrNull();
      SmallVector<RegionSuccessor> successors;
      op.getSuccessorRegions(point, successors);
      for (RegionSuccessor successor : successors) {
        Paths after = before;
        Region *region = successor.getSuccessor();
        if (auto ifOp = dyn_cast<scf::IfOp>(*op); ifOp && !terminator)
          after.assume(ifOp.getCondition(), region == &ifOp.getThenRegion(),
                       op);
        if (auto condition = dyn_cast_or_null<scf::ConditionOp>(terminator))
          after.assume(condition.getCondition(), region != nullptr, terminator);
        ValueRange operands = op.getSuccessorOperands(point, successor),
                   targets = successor.getSuccessorInputs();
        if (terminator) {
          leaveRegion(after, terminator, operands, targets);
        } else {
          consume(after, operands, op, targets);
          define(after, targets, op);
        }
        if (!region)
          exits.merge(std::move(after));
        else if (entries[region->getRegionNumber()].merge(std::move(after)))
          pending.insert(region->getRegionNumber());
      }
    };
    flow(RegionBranchPoint::parent(), paths);
    while (!pending.empty()) {
      unsigned number = pending.extract(pending.begin()).value();
      run(op->getRegion(number), entries[number],
          [&](Operation *terminator, const Paths &ending) {
            if (auto branch =
                    dyn_cast<RegionBranchTerminatorOpInterface>(terminator))
              flow(branch, ending);
          });
    }
    paths = std::move(exits);
  }

  const Ownership &ownership;
  CheckedFunctions &functions;
  ReturnedLoans &returned;
  LinearDiagnostics diagnostics;
  /// Ops that touch a linear value or never return, and the ops around them.
  DenseSet<Operation *> relevant;
  /// The innermost region that may run any number of times, at once even.
  Region *repeated = nullptr;
};

struct CheckSingleConsumerPass
    : dfops::impl::CheckSingleConsumerPassBase<CheckSingleConsumerPass> {
  void runOnOperation() override {
    const auto &ownership = getAnalysis<Ownership>();
    CheckedFunctions functions(
        [&](FunctionOpInterface function, ReturnedLoans &returned) {
          if (failed(Checker(ownership, functions, returned).check(function)))
            signalPassFailure();
        });
    getOperation().walk(
        [&](FunctionOpInterface function) { functions.check(function); });
    markAllAnalysesPreserved();
  }
};

} // namespace
