//===- ReturnedLoans.cpp - Temporaries that a returned task uses ----------===//

#include "ReturnedLoans.h"

using namespace mlir;
using namespace mlir::dfops;

void ReturnedLoans::record(Paths &paths, Operation *returnOp) {
  Block *entry = &returnOp->getParentRegion()->front();
  for (Value result : returnOp->getOperands())
    if (isLinearType(result.getType()))
      paths.splitOnSelects(result);
  for (const Path &path : paths) {
    auto results =
        llvm::map_to_vector(returnOp->getOperands(),
                            [&](Value value) { return path.resolve(value); });
    for (const Loan &loan : path.loans) {
      unsigned task = llvm::find(results, loan.task) - results.begin();
      unsigned temporary =
          llvm::find(results, loan.temporary) - results.begin();
      auto argument = dyn_cast<BlockArgument>(loan.temporary);
      if (task == results.size())
        continue;
      if (temporary < results.size() && !loan.isInherited())
        ofResults.insert({task, temporary});
      else if (argument && argument.getOwner() == entry)
        ofArguments.insert({task, argument.getArgNumber()});
    }
  }
}

Value ReturnedLoans::getHeir(CallOpInterface call, OpOperand &operand) const {
  unsigned position =
      operand.getOperandNumber() - call.getArgOperands().getBeginOperandIndex();
  for (auto [task, argument] : ofArguments)
    if (argument == position)
      return call->getResult(task);
  return nullptr;
}

void ReturnedLoans::addTo(Paths &paths, CallOpInterface call) const {
  for (Path &path : paths) {
    for (auto [task, temporary] : ofResults)
      path.loans.push_back({call->getResult(task), call->getResult(temporary)});
    for (auto [task, argument] : ofArguments)
      if (Value lent = call.getArgOperands()[argument];
          isa<TempType>(lent.getType()))
        path.loans.push_back({call->getResult(task), path.resolve(lent)});
  }
}

const ReturnedLoans &CheckedFunctions::check(FunctionOpInterface function) {
  auto [entry, isNew] = checked.try_emplace(function);
  if (isNew && function)
    checkOne(function, entry->second);
  return entry->second;
}

const ReturnedLoans &CheckedFunctions::getReturnedLoans(CallOpInterface call) {
  return check(dyn_cast_or_null<FunctionOpInterface>(
      call.resolveCallableInTable(&symbols)));
}
