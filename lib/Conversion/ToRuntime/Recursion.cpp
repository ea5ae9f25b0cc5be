//===- Recursion.cpp - Cancelling recursion outside of locks --------------===//
//
// Recursion can run for ever without a loop, so it must poll, but a critical
// section must not be torn by what it calls. Each function that can lead to
// recursion therefore gets one more argument: whether a caller holds a lock.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"

#include "mlir/Analysis/CallGraph.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace mlir::dfops;

/// The functions that lead to recursion, and whether each is a part of it.
static llvm::MapVector<Operation *, bool> findRecursion(ModuleOp module) {
  const CallGraph graph(module);
  llvm::MapVector<Operation *, bool> found;
  auto getFunction = [](const CallGraphNode *node) {
    return node->isExternal() ? nullptr
                              : node->getCallableRegion()->getParentOp();
  };
  // Callees come first.
  for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
    bool recurses = cycle.hasCycle();
    for (const CallGraphNode *node : *cycle)
      if (getFunction(node) &&
          (recurses || llvm::any_of(*node, [&](CallGraphNode::Edge edge) {
             return found.contains(getFunction(edge.getTarget()));
           })))
        found[getFunction(node)] = recurses;
  }
  return found;
}

/// Gives the function's name and type to a new one that calls it.
static func::CallOp splitOffEntryPoint(func::FuncOp function,
                                       SymbolTable &symbols) {
  func::FuncOp entry = function.cloneWithoutRegions();
  symbols.remove(function);
  function.setPrivate();
  symbols.insert(entry);
  symbols.insert(function);
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(entry.getLoc(), entry.addEntryBlock());
  auto call = func::CallOp::create(builder, function, entry.getArguments());
  func::ReturnOp::create(builder, call.getResults());
  return call;
}

void dfops::pollRecursion(ModuleOp module, bool observe) {
  llvm::MapVector<Operation *, bool> functions = findRecursion(module);
  if (functions.empty())
    return;
  SymbolTable symbols(module);
  llvm::MapVector<func::FuncOp, SmallVector<func::CallOp>> calls;
  module.walk([&](func::CallOp call) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (functions.contains(callee))
      calls[callee].push_back(call);
  });

  Type flag = IntegerType::get(module.getContext(), 1);
  for (auto &[callee, sites] : calls) {
    if (isEntryPoint(callee))
      sites.push_back(splitOffEntryPoint(callee, symbols));
    (void)callee.insertArgument(callee.getNumArguments(), flag, {},
                                callee.getLoc());
  }
  auto holdsLock = [&](Operation *before) {
    RuntimeBuilder builder(before);
    auto function = before->getParentOfType<func::FuncOp>();
    return rt::HoldsLockOp::create(builder, flag,
                                   calls.contains(function)
                                       ? function.getArguments().back()
                                       : builder.constant(0, 1));
  };
  for (auto &[callee, sites] : calls) {
    for (func::CallOp call : sites) {
      call.setCallee(callee.getName());
      call.getOperandsMutable().append(holdsLock(call).getResult());
    }
    if (functions[callee])
      insertPoll(&callee.front(), observe, holdsLock(&callee.front().front()));
  }
}
