//===- Downstream.cpp - Lowering other dialects' ops by their interfaces --===//

#include "Lowering.h"

using namespace mlir;
using namespace mlir::dfops;

static void lowerCall(RuntimeBuilder &builder, RuntimeCallOpInterface op) {
  auto wait = dyn_cast<WaitOpInterface>(*op);
  auto user = dyn_cast<LinearUseOpInterface>(*op);
  SmallVector<Value> arguments, moved;
  // The same value may also be another operand.
  Value timeout = wait ? wait.getTimeout() : nullptr;
  for (OpOperand &operand : llvm::reverse(op->getOpOperands())) {
    Value value = operand.get();
    if (value == timeout) {
      timeout = nullptr;
      continue;
    }
    if (isLinearType(value.getType()) && user && user.consumes(operand))
      moved.push_back(value);
    arguments.insert(arguments.begin(), value);
  }
  if (wait)
    arguments.push_back(builder.deadline(wait));
  for (Value value : moved)
    rt::MoveOp::create(builder, value);

  auto isOwnLock = [&](Type type) {
    return does(op, Access::Acquires) && isLockType(type);
  };
  SmallVector<Type> types(op->getResultTypes());
  llvm::erase_if(types, isOwnLock);
  RuntimeFunction function = {.name = op.getRuntimeFunction(),
                              .resultBits = 8 * sizeof(DfOpsStatus),
                              .canFail = true,
                              .takesTask = true,
                              .takesSite = true,
                              .takesResults = !types.empty()};
  function.numParameters = 2 + arguments.size() + function.takesResults;
  SmallVector<Value> results =
      builder.callForValues(function, arguments, types);
  for (auto [i, type] : llvm::enumerate(op->getResultTypes()))
    if (isOwnLock(type))
      results.insert(results.begin() + i,
                     builder.retype(op->getOperand(0), type));
  replace(op, results);
}

bool dfops::lowerDownstreamOp(Operation *op) {
  RuntimeBuilder builder(op);
  auto call = dyn_cast<RuntimeCallOpInterface>(op);
  if (does(op, Access::Acquires) && op->getNumResults() == 1 &&
      isa<MutexType>(op->getOperand(0).getType())) {
    auto wait = dyn_cast<WaitOpInterface>(op);
    builder.call(
        DFOPS_RUNTIME(dfopsMutexLock),
        {op->getOperand(0),
         wait ? builder.deadline(wait) : builder.constant(DFOPS_NO_DEADLINE)});
    replace(op, finishLocking(builder, op->getOperand(0),
                              op->getResult(0).getType()));
  } else if (call) {
    lowerCall(builder, call);
  } else if (does(op, Access::Releases) && op->getNumResults() == 0 &&
             isLockType(op->getOperand(0).getType())) {
    rt::MoveOp::create(builder, op->getOperand(0));
    builder.call(DFOPS_RUNTIME(dfopsMutexUnlock), op->getOperand(0));
    replace(op);
  } else {
    return false;
  }
  return true;
}
