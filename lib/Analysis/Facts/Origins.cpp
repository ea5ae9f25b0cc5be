//===- Origins.cpp - Which resource a value is ----------------------------===//

#include "DfOps/Analysis/Facts/Origins.h"

#include "mlir/Analysis/SliceWalk.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace mlir::dfops;

static bool isFunctionArgument(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && argument.getOwner()->isEntryBlock() &&
         isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
}

/// Upstream's `getControlFlowPredecessors` miscounts the arguments of a region
/// that has an induction variable.
static std::optional<SmallVector<Value>> getPredecessors(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  auto parent = argument && argument.getOwner()->isEntryBlock()
                    ? dyn_cast<RegionBranchOpInterface>(
                          argument.getOwner()->getParentOp())
                    : nullptr;
  if (!parent)
    return getControlFlowPredecessors(value);
  RegionBranchInverseSuccessorMapping operands;
  parent.getSuccessorInputOperandMapping(operands);
  return llvm::map_to_vector(operands.lookup(value),
                             [](OpOperand *operand) { return operand->get(); });
}

Origins OriginAnalysis::get(Value value) {
  // A value that a recursive call leads back to finds this placeholder.
  if (auto [entry, isNew] = cache.try_emplace(value, Origins{{}, true}); !isNew)
    return entry->second;
  Origins origins;
  SetVector<Value> reached;
  reached.insert(value);
  for (size_t i = 0; i < reached.size(); ++i) {
    auto known = i > 0 ? cache.find(reached[i]) : cache.end();
    if (known == cache.end()) {
      step(reached[i], origins, reached);
      continue;
    }
    origins.sources.insert_range(known->second.sources);
    origins.unknown |= known->second.unknown;
  }
  return cache[value] = origins;
}

void OriginAnalysis::step(Value value, Origins &origins,
                          SetVector<Value> &reached) {
  Operation *op = value.getDefiningOp();
  if (isFunctionArgument(value) ||
      isa_and_nonnull<HandleOpInterface, InstanceOpInterface>(op)) {
    origins.sources.insert(value);
  } else if (op && !isa<RegionBranchOpInterface>(op) &&
             does(op, Access::Acquires)) {
    reached.insert(op->getOperand(0));
  } else if (auto join = dyn_cast_or_null<JoinOp>(op)) {
    Origins tasks = get(join.getTask());
    origins.unknown |= tasks.unknown;
    for (Value task : tasks.sources) {
      auto spawn = task.getDefiningOp<SpawnOp>();
      if (spawn && spawn->getParentOfType<FunctionOpInterface>() ==
                       op->getParentOfType<FunctionOpInterface>())
        for (YieldOp yield : spawn.getBody().getOps<YieldOp>())
          reached.insert(
              yield.getOperand(cast<OpResult>(value).getResultNumber()));
      else
        origins.unknown = true;
    }
  } else if (isa_and_nonnull<CallOpInterface>(op)) {
    stepIntoCall(cast<OpResult>(value), origins, reached);
  } else if (std::optional<SmallVector<Value>> predecessors =
                 getPredecessors(value)) {
    reached.insert_range(*predecessors);
  } else {
    origins.unknown |= !op || !op->hasTrait<AlwaysFails>();
  }
}

void OriginAnalysis::stepIntoCall(OpResult result, Origins &origins,
                                  SetVector<Value> &reached) {
  auto call = cast<CallOpInterface>(result.getOwner());
  auto callee = dyn_cast_or_null<FunctionOpInterface>(
      call.resolveCallableInTable(&symbols));
  if (!callee || callee.isExternal()) {
    origins.unknown = true;
    return;
  }
  for (Block &block : callee.getFunctionBody()) {
    if (!block.getTerminator()->hasTrait<OpTrait::ReturnLike>())
      continue;
    Origins returned =
        get(block.getTerminator()->getOperand(result.getResultNumber()));
    origins.unknown |= returned.unknown;
    for (Value source : returned.sources) {
      if (auto argument = dyn_cast<BlockArgument>(source))
        reached.insert(call.getArgOperands()[argument.getArgNumber()]);
      else
        origins.sources.insert(source);
    }
  }
}
