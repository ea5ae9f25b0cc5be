//===- OutlineOps.cpp - Moving ops into a function ------------------------===//

#include "DfOps/Transforms/Calls/OutlineOps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

std::pair<func::FuncOp, func::CallOp>
dfops::outlineOps(ArrayRef<Operation *> ops, function_ref<bool(Value)> remake,
                  ValueRange leading) {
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
  auto capture = [&](Value value) {
    captured.map(arguments.emplace_back(value),
                 body->addArgument(value.getType(), value.getLoc()));
  };
  llvm::for_each(leading, capture);
  for (Operation *op : ops) {
    op->walk([&](Operation *user) {
      for (OpOperand &use : user->getOpOperands()) {
        Value value = use.get();
        if (function.getBody().isAncestor(value.getParentRegion()))
          continue;
        if (!captured.contains(value) && remake(value))
          inside.clone(*value.getDefiningOp(), captured);
        else if (!captured.contains(value))
          capture(value);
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

bool dfops::isRemade(Value value) {
  Operation *op = value.getDefiningOp();
  return op && op->getNumOperands() == 0 && op->getNumRegions() == 0 &&
         isPure(op) && !isa<linalg::IndexOp>(op);
}

static llvm::hash_code hashBody(func::FuncOp function) {
  llvm::hash_code code(0);
  DenseMap<Value, unsigned> numbers;
  auto hashValue = [&](Value value) {
    return llvm::hash_combine(
        value.getType(),
        numbers.try_emplace(value, numbers.size()).first->second);
  };
  function.getBody().walk([&](Operation *op) {
    code = llvm::hash_combine(code, OperationEquivalence::computeHash(
                                        op, hashValue, hashValue,
                                        OperationEquivalence::IgnoreLocations));
  });
  return code;
}

func::FuncOp dfops::DistinctFunctions::add(func::FuncOp function,
                                           func::CallOp call) {
  SmallVector<func::FuncOp, 1> &alike = byHash[hashBody(function)];
  auto *same = llvm::find_if(alike, [&](func::FuncOp other) {
    return OperationEquivalence::isRegionEquivalentTo(
        &function.getBody(), &other.getBody(),
        OperationEquivalence::IgnoreLocations);
  });
  if (same != alike.end()) {
    std::exchange(function, *same).erase();
  } else {
    function.setName((prefix + Twine(count++)).str());
    module.push_back(alike.emplace_back(function));
  }
  call.setCalleeAttr(FlatSymbolRefAttr::get(function));
  return function;
}
