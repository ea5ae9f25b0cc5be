//===- ParallelKernels.cpp - Bodies of `parallel` that become GPU kernels -===//

#include "ParallelKernels.h"

#include "DfOps/Analysis/Facts/Placement.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::dfops;

static LogicalResult refuse(ParallelOp kernel, Location loc,
                            const Twine &action, StringRef advice = "") {
  InFlightDiagnostic error = emitError(loc)
                             << "a GPU kernel cannot " << action
                             << (advice.empty() ? "" : "; ") << advice;
  error.attachNote(kernel.getLoc())
      << "this 'dfops.parallel' is a kernel on gpu:" << *getGpu(kernel);
  return error;
}

/// A copy of the callee's body, with one exit, in place of the call.
static scf::ExecuteRegionOp inlineCall(func::CallOp call, func::FuncOp callee) {
  Region body;
  IRMapping mapping;
  mapping.map(callee.getArguments(), call.getOperands());
  callee.getBody().cloneInto(&body, mapping);
  ImplicitLocOpBuilder builder(call.getLoc(), call);
  auto inlined = scf::ExecuteRegionOp::create(builder, call.getResultTypes());
  inlined.getRegion().takeBody(body);
  Block *exit = builder.createBlock(
      &inlined.getRegion(), inlined.getRegion().end(), call.getResultTypes(),
      SmallVector<Location>(call.getNumResults(), call.getLoc()));
  scf::YieldOp::create(builder, exit->getArguments());
  for (auto end :
       llvm::to_vector(inlined.getRegion().getOps<func::ReturnOp>())) {
    builder.setInsertionPoint(end);
    cf::BranchOp::create(builder, exit, end.getOperands());
    end.erase();
  }
  call.replaceAllUsesWith(inlined.getResults());
  call.erase();
  return inlined;
}

static LogicalResult inlineCalls(ParallelOp kernel, Operation *root,
                                 SymbolTable &symbols,
                                 SetVector<Operation *> &callers) {
  SmallVector<func::CallOp> calls;
  root->walk([&](func::CallOp call) { calls.push_back(call); });
  for (func::CallOp call : calls) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (callee.isExternal() || callee->isAncestor(kernel) ||
        !callers.insert(callee))
      return refuse(kernel, call.getLoc(),
                    callee.isExternal() ? "call a function without a body"
                                        : "recurse");
    if (failed(inlineCalls(kernel, inlineCall(call, callee), symbols, callers)))
      return failure();
    callers.pop_back();
  }
  return success();
}

static bool isScalarVariable(Type type) {
  return isStorageType(type) && isValueType(getStoredType(type)) &&
         hasRankZero(getStoredType(type)) && !holdsStrings(getStoredType(type));
}

static LogicalResult hoistHandle(ParallelOp kernel, Operation *handle) {
  for (Value operand : handle->getOperands()) {
    if (!kernel.getBody().isAncestor(operand.getParentRegion()))
      continue;
    if (!matchPattern(operand, m_Constant()))
      return refuse(kernel, handle->getLoc(),
                    "choose a resource by an index that it computes",
                    "compute the index before it");
    operand.getDefiningOp()->moveBefore(kernel);
  }
  handle->moveBefore(kernel);
  return success();
}

static LogicalResult checkOp(ParallelOp kernel, Operation *op) {
  auto cannot = [&](const Twine &action, StringRef advice = "") {
    return refuse(kernel, op->getLoc(), action, advice);
  };
  if (!isCoreOp(op) ||
      (isa<DfOpsDialect>(op->getDialect()) && !op->hasTrait<RunsInKernel>()))
    return cannot("run '" + op->getName().getStringRef() + "'",
                  "move it out of the 'dfops.parallel'");
  if (auto wait = dyn_cast<WaitOpInterface>(op);
      wait && (wait.getTimeout() || (wait.getTimeoutMsAttr() &&
                                     wait.getTimeoutMsAttr().getInt() >= 0)))
    return cannot("wait with a timeout");
  if (auto user = dyn_cast<ResourceOpInterface>(op)) {
    if (user.getAwaitedCondition())
      return cannot("wait for a condition");
    Type type = op->getOperand(0).getType();
    if (isStorageType(type) && !isScalarVariable(type))
      return cannot("use a variable that is not a scalar",
                    "read or update it outside the 'dfops.parallel'");
  }
  if (auto on = dyn_cast<OnOp>(op))
    return getVerifiedDevice(on.getDevice()) ==
                   Device{Device::Kind::GPU, *getGpu(kernel)}
               ? success()
               : cannot("run code on " + on.getDevice());
  if (auto rethrow = dyn_cast<RethrowOp>(op))
    return kernel->isAncestor(rethrow.getCatcher())
               ? success()
               : cannot("rethrow an error of the host");
  return success();
}

static LogicalResult prepare(ParallelOp kernel, SymbolTable &symbols) {
  SetVector<Operation *> callers;
  if (failed(inlineCalls(kernel, kernel, symbols, callers)))
    return failure();
  SmallVector<Operation *> ops;
  kernel.getBody().walk<WalkOrder::PreOrder>(
      [&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops)
    if (failed(isa<HandleOpInterface>(op) ? hoistHandle(kernel, op)
                                          : checkOp(kernel, op)))
      return failure();
  LogicalResult result = success();
  visitUsedValuesDefinedAbove(
      kernel.getBody(), kernel.getBody(), [&](OpOperand *use) {
        Type type = use->get().getType();
        bool isNumeric = !isa<UnrankedTensorType>(type) &&
                         getElementTypeOrSelf(type).isIntOrIndexOrFloat();
        if (succeeded(result) && !isNumeric && !isScalarVariable(type) &&
            !isa<MutexType>(type))
          result = refuse(kernel, use->getOwner()->getLoc(), "use this operand",
                          "it can use numbers, ranked tensors of them, scalar "
                          "variables and mutexes");
      });
  return result;
}

LogicalResult dfops::prepareParallelKernels(ArrayRef<ParallelOp> kernels,
                                            SymbolTable &symbols) {
  // The first failure stops it, since a refused kernel may contain later ones.
  return success(llvm::all_of(kernels, [&](ParallelOp kernel) {
    return succeeded(prepare(kernel, symbols));
  }));
}
