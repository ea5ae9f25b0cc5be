//===- OutlineOps.cpp - Moving ops into a function ------------------------===//

#include "OutlineOps.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;

std::pair<func::FuncOp, func::CallOp>
dfops::outlineOps(ArrayRef<Operation *> ops, function_ref<bool(Value)> remake) {
  ImplicitLocOpBuilder outside(ops.front()->getLoc(),
                               ops.back()->getNextNode());
  auto function = func::FuncOp::create(outside.getLoc(), "",
                                       outside.getFunctionType({}, {}));
  function.setPrivate();
  Block *body = function.addEntryBlock();
  for (Operation *op : ops)
    op->moveBefore(body, body->end());
  auto isOutside = [&](OpOperand &use) {
    return !function->isAncestor(use.getOwner());
  };

  auto inside = OpBuilder::atBlockBegin(body);
  SmallVector<Value> arguments, results;
  IRMapping captured;
  for (Operation *op : ops) {
    op->walk([&](Operation *user) {
      for (OpOperand &use : user->getOpOperands()) {
        Value value = use.get();
        if (function.getBody().isAncestor(value.getParentRegion()))
          continue;
        if (!captured.contains(value) && remake(value))
          inside.clone(*value.getDefiningOp(), captured);
        else if (!captured.contains(value))
          captured.map(arguments.emplace_back(value),
                       body->addArgument(value.getType(), value.getLoc()));
        use.set(captured.lookup(value));
      }
    });
    for (Value result : op->getResults()) {
      if (llvm::none_of(result.getUses(), isOutside))
        continue;
      if (remake(result))
        result.replaceUsesWithIf(outside.clone(*op)->getResult(0), isOutside);
      else
        results.push_back(result);
    }
  }
  inside.setInsertionPointToEnd(body);
  func::ReturnOp::create(inside, ops.back()->getLoc(), results);
  function.setType(inside.getFunctionType(body->getArgumentTypes(),
                                          ValueRange(results).getTypes()));
  auto call = func::CallOp::create(outside, function, arguments);
  for (auto [result, returned] : llvm::zip_equal(results, call.getResults()))
    result.replaceUsesWithIf(returned, isOutside);
  return {function, call};
}
