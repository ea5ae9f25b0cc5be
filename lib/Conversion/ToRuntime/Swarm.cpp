//===- Swarm.cpp - Thousands of tiny kernels ------------------------------===//

#include "ColdCode.h"

#include "../Support/Foreign.h"
#include "../Support/RuntimeBuilder.h"

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Transforms/Calls/OutlineOps.h"
#include "DfOps/Transforms/Optimize/Claims.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr size_t kLeastInSwarm = 1000;

static bool isPlain(linalg::LinalgOp op) {
  return isTiny(op) && op.hasPureTensorSemantics() && !getGpu(op) &&
         llvm::all_of(op->getOperandTypes(),
                      [](Type type) {
                        return getElementTypeOrSelf(type).isIntOrFloat() &&
                               isValueType(type);
                      }) &&
         llvm::all_of(*op.getBlock(), [](Operation &inner) {
           return inner.getNumRegions() == 0 && isMemoryEffectFree(&inner) &&
                  isa<arith::ArithDialect, math::MathDialect,
                      linalg::LinalgDialect>(inner.getDialect());
         });
}

SmallVector<linalg::LinalgOp> dfops::findSwarm(ModuleOp module) {
  SmallVector<linalg::LinalgOp> swarm;
  for (auto function : module.getOps<func::FuncOp>())
    if (isCold(function))
      function.walk<WalkOrder::PreOrder>([&](linalg::LinalgOp op) {
        if (isPlain(op))
          swarm.push_back(op);
        return WalkResult::skip();
      });
  if (swarm.size() < kLeastInSwarm)
    return {};
  for (linalg::LinalgOp op : swarm)
    for (Operation *user : op->getUsers())
      user->removeDiscardableAttr(kFusedAttr);
  return swarm;
}

/// Uses the object wherever its view is only frozen again.
static void skipFreezes(Value view, Value object) {
  for (Operation *user : llvm::make_early_inc_range(view.getUsers())) {
    auto call = dyn_cast<rt::CallOp>(user);
    if (!call || call.getCallee() != DFOPS_RUNTIME(dfopsFreeze).name)
      continue;
    call.getOutputs().front().replaceAllUsesWith(object);
    (*call.getReturned().user_begin())->erase();
    call.erase();
  }
}

static void lowerBoundary(func::FuncOp function) {
  Operation *end = function.front().getTerminator();
  RuntimeBuilder builder(end);
  end->setOperands(builder.toPortable(end->getOperands()));
  function.setType(builder.getFunctionType(function.getArgumentTypes(),
                                           end->getOperandTypes()));
  for (BlockArgument argument : function.getArguments())
    if (isDense(argument.getType()))
      function.setArgAttr(argument.getArgNumber(), "bufferization.writable",
                          builder.getBoolAttr(false));
}

void dfops::callSwarm(ModuleOp module, ArrayRef<linalg::LinalgOp> swarm) {
  DistinctFunctions functions(module, "tiny.");
  SetVector<func::FuncOp> distinct;
  DenseMap<Attribute, size_t> numUses;
  for (linalg::LinalgOp op : swarm)
    for (Value operand : op->getOperands())
      if (Attribute constant; matchPattern(operand, m_Constant(&constant)))
        ++numUses[constant];
  // Passing a rare constant lets more ops share a function.
  auto isMadeInside = [&](Value value) {
    Attribute constant;
    return isRemade(value) &&
           (!isa<FloatType, TensorType>(value.getType()) ||
            (matchPattern(value, m_Constant(&constant)) &&
             numUses.lookup(constant) >= kLeastInSwarm / 10));
  };
  for (linalg::LinalgOp op : swarm) {
    RuntimeBuilder builder(op);
    SmallVector<Operation *> ops;
    SetVector<Operation *> sources;
    for (OpOperand &operand : op->getOpOperands()) {
      Operation *source = operand.get().getDefiningOp();
      if (isa_and_nonnull<rt::ViewOp, tensor::EmptyOp>(source)) {
        sources.insert(source);
        operand.set(ops.emplace_back(builder.clone(*source))->getResult(0));
      }
    }
    ops.push_back(op);
    auto [function, call] = outlineOps(ops, isMadeInside);
    for (Operation *source : sources)
      if (source->use_empty())
        source->erase();

    builder.setInsertionPointAfter(call);
    for (Value result : call.getResults()) {
      Type tensor = result.getType(), type = getPortableType(tensor);
      result.setType(type);
      Value view = builder.fromPortable(result, tensor);
      result.replaceAllUsesExcept(view, view.getDefiningOp());
      if (isa<rt::ObjectType>(type))
        skipFreezes(view, result);
    }
    distinct.insert(functions.add(function, call));
  }
  // Only now, since the sites of its calls would tell them apart.
  llvm::for_each(distinct, lowerBoundary);
}
