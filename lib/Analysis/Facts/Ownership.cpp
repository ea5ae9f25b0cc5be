//===- Ownership.cpp - Which uses consume a linear value ------------------===//

#include "DfOps/Analysis/Facts/Ownership.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::dfops;

Ownership::Ownership(Operation *module) {
  // Each temporary, with those that are consumed if it is.
  DenseMap<Value, SmallVector<Value, 2>> sources;
  SmallVector<Value> worklist;
  module->walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands()) {
      if (!isa<TempType>(use.get().getType()))
        continue;
      if (isa<arith::SelectOp>(op))
        sources[op->getResult(0)].push_back(use.get());
      else if (Value argument = getCalleeArgument(use))
        sources[argument].push_back(use.get());
      else if (consumes(use))
        worklist.push_back(use.get());
    }
  });
  while (!worklist.empty())
    if (Value value = worklist.pop_back_val(); consumed.insert(value).second)
      llvm::append_range(worklist, sources.lookup(value));
}

Value Ownership::getCalleeArgument(OpOperand &use) const {
  auto call = dyn_cast<CallOpInterface>(use.getOwner());
  if (!call)
    return nullptr;
  auto callee = dyn_cast_or_null<FunctionOpInterface>(
      call.resolveCallableInTable(&symbols));
  if (!callee || callee.isExternal())
    return nullptr;
  return callee.getArgument(use.getOperandNumber() -
                            call.getArgOperands().getBeginOperandIndex());
}

bool Ownership::consumes(OpOperand &use) const {
  Operation *op = use.getOwner();
  if (auto linearUse = dyn_cast<LinearUseOpInterface>(op))
    return linearUse.consumes(use);
  if (isa<CallOpInterface>(op))
    return !isa<TempType>(use.get().getType()) ||
           consumed.contains(getCalleeArgument(use));
  return op->hasTrait<OpTrait::IsTerminator>() ||
         isa<RegionBranchOpInterface>(op);
}

bool Ownership::isConsumedIn(Value value, Region &region) const {
  SetVector<Value> aliases;
  aliases.insert(value);
  for (size_t i = 0; i < aliases.size(); ++i) {
    for (OpOperand &use : aliases[i].getUses()) {
      if (!region.isAncestor(use.getOwner()->getParentRegion()))
        continue;
      if (isa<arith::SelectOp>(use.getOwner()))
        aliases.insert(use.getOwner()->getResult(0));
      else if (consumes(use))
        return true;
    }
  }
  return false;
}

bool Ownership::isBorrowedArgument(Value value) const {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && isa<TempType>(value.getType()) &&
         argument.getOwner()->isEntryBlock() &&
         isa<FunctionOpInterface>(argument.getOwner()->getParentOp()) &&
         !consumed.contains(value);
}

bool Ownership::movesInto(Value captured, SpawnOp spawn) const {
  return !isa<TempType>(captured.getType()) ||
         isConsumedIn(captured, spawn.getBody());
}

SmallVector<Value> dfops::getCapturedLinearValues(Region &region) {
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(region, region, captured);
  captured.remove_if(
      [](Value value) { return !isLinearType(value.getType()); });
  return captured.takeVector();
}
