//===- LowerErrors.cpp - Errors become branches and returned statuses -----===//
//
// This runs once all control flow is branches. So an error costs one branch
// wherever it is, and reference counting sees its edges like any other.
//
//===----------------------------------------------------------------------===//

#include "../Support/Foreign.h"
#include "../Support/RuntimeBuilder.h"

#include "mlir/Transforms/RegionUtils.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_LOWERERRORSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

template <typename T, typename Range>
static SmallVector<T> prepend(T first, Range rest) {
  SmallVector<T> all = {first};
  llvm::append_range(all, rest);
  return all;
}

namespace {
/// The functions without a body, which take no task and give no status.
struct ForeignFunctions {
  explicit ForeignFunctions(ModuleOp module) {
    for (auto function : module.getOps<func::FuncOp>()) {
      hasThunks |= function->hasAttr(kThunkAttr);
      if (function.isExternal())
        byName[function.getSymNameAttr()] = function;
    }
  }

  Operation *getCallee(Operation *op) const {
    auto call = dyn_cast<func::CallOp>(op);
    return call ? byName.lookup(call.getCalleeAttr().getAttr()) : nullptr;
  }
  bool mayCallBack(Operation *op) const {
    Operation *callee = getCallee(op);
    return hasThunks && (callee ? !callee->hasAttr(kLeafAttr)
                                : isa<func::CallIndirectOp, LLVM::CallOp>(op));
  }

  DenseMap<StringAttr, Operation *> byName;
  bool hasThunks = false;
};
} // namespace

/// Replaces the call, and returns the status of the new one.
static Value passTask(RuntimeBuilder &builder, func::CallOp call, Value task) {
  auto checked = func::CallOp::create(
      builder, call.getCalleeAttr(),
      prepend<Type>(builder.getI32Type(), call.getResultTypes()),
      prepend(task, call.getOperands()));
  call->replaceAllUsesWith(checked.getResults().drop_front());
  call.erase();
  builder.setInsertionPointAfter(checked);
  return checked.getResult(0);
}

/// A thunk gets its task from the runtime, and leaves its status there.
static void lowerThunk(func::FuncOp thunk) {
  thunk->removeAttr(kThunkAttr);
  thunk.walk([](func::CallOp call) {
    RuntimeBuilder builder(call);
    Value module = rt::DescriptorOp::create(builder, builder.getPointerType());
    Value task = LLVM::IntToPtrOp::create(
        builder, builder.getPointerType(),
        builder.call(DFOPS_RUNTIME(dfopsBeginCallback), module).getReturned());
    Value status = passTask(builder, call, task);
    RuntimeFunction end = DFOPS_RUNTIME(dfopsEndCallback);
    end.takesTask = false;
    builder.call(end, {task, status});
  });
}

static void guardForeignCall(Operation *call) {
  RuntimeBuilder builder(call);
  Value outer =
      builder.call(DFOPS_RUNTIME(dfopsBeginForeignCall), {}).getReturned();
  builder.setInsertionPointAfter(call);
  builder.call(DFOPS_RUNTIME(dfopsEndForeignCall), outer);
}

/// Adds the task as the first argument, and a status as the first result.
static void addTaskAndStatus(func::FuncOp function,
                             const ForeignFunctions &foreign) {
  if (foreign.hasThunks)
    function.walk([&](Operation *op) {
      if (foreign.mayCallBack(op) && canFailAt(op))
        guardForeignCall(op);
    });
  RuntimeBuilder builder(function);
  Type statusType = builder.getI32Type();
  Value task = function.front().insertArgument(0U, builder.getPointerType(),
                                               function.getLoc());
  function.removeArgAttrsAttr();
  function.setType(
      builder.getFunctionType(function.front().getArgumentTypes(),
                              prepend(statusType, function.getResultTypes())));
  function.walk([&](Operation *op) {
    RuntimeBuilder inner(op);
    if (isa<func::ReturnOp>(op)) {
      op->insertOperands(0, inner.constant(DFOPS_OK, 32));
    } else if (isa<rt::TaskOp>(op)) {
      op->getResult(0).replaceAllUsesWith(task);
      op->erase();
    } else if (auto call = dyn_cast<func::CallOp>(op);
               call && !foreign.getCallee(op)) {
      Value status = passTask(inner, call, task);
      rt::CheckOp::create(inner, status);
    }
  });
}

/// Moves the region's blocks to before `next`, to which its yields now branch.
static void inlineRegion(IRRewriter &rewriter, Region &region, Block *next) {
  for (Block &block : region) {
    if (auto yield = dyn_cast<rt::YieldOp>(block.getTerminator())) {
      rewriter.setInsertionPoint(yield);
      rewriter.replaceOpWithNewOp<cf::BranchOp>(yield, next, yield.getValues());
    }
  }
  rewriter.inlineRegionBefore(region, next);
}

/// The block that returns the status that it is given.
static Block *createUnwindBlock(IRRewriter &rewriter, func::FuncOp function) {
  RuntimeBuilder builder(function);
  Block *unwind = builder.createBlock(&function.getBody(), function.end(),
                                      builder.getI32Type(), function.getLoc());
  SmallVector<Value> results = {unwind->getArgument(0)};
  for (Type type : function.getResultTypes().drop_front())
    results.push_back(builder.placeholder(type));
  func::ReturnOp::create(builder, results);

  function.walk([&](rt::OnUnwindOp cleanup) {
    Block *exit = unwind->splitBlock(unwind->begin());
    builder.setInsertionPointToEnd(unwind);
    cf::BranchOp::create(builder, &cleanup.getBody().front());
    inlineRegion(rewriter, cleanup.getBody(), exit);
    cleanup.erase();
    return WalkResult::interrupt();
  });
  return unwind;
}

static Block *findHandler(Operation *op, Block *unwind) {
  for (Region *region = op->getParentRegion(); region;
       region = region->getParentRegion())
    if (auto tryOp = dyn_cast<rt::TryOp>(region->getParentOp());
        tryOp && region == &tryOp.getBody())
      return &tryOp.getHandler().front();
  return unwind;
}

/// No branch can leave the region of an op that is still there.
static LogicalResult checkRegions(func::FuncOp function) {
  auto find = [](rt::CheckOp check) -> WalkResult {
    Operation *parent = check->getParentOp();
    while (isa<rt::TryOp>(parent))
      parent = parent->getParentOp();
    if (isa<func::FuncOp>(parent))
      return WalkResult::advance();
    InFlightDiagnostic error =
        emitError(parent->getLoc())
        << "cannot compile '" << parent->getName()
        << "', whose region may fail; lower it to 'scf' first";
    error.attachNote(check.getLoc()) << "this may fail";
    return error;
  };
  return failure(function.walk(find).wasInterrupted());
}

static LogicalResult lowerErrors(func::FuncOp function,
                                 const ForeignFunctions &foreign) {
  addTaskAndStatus(function, foreign);
  if (failed(checkRegions(function)))
    return failure();
  IRRewriter rewriter(function.getContext());
  Block *unwind = createUnwindBlock(rewriter, function);
  SmallVector<std::pair<rt::CheckOp, Block *>> checks;
  SmallVector<rt::TryOp> tries;
  function.walk([&](Operation *op) {
    if (auto check = dyn_cast<rt::CheckOp>(op))
      checks.emplace_back(check, findHandler(op, unwind));
    else if (auto tryOp = dyn_cast<rt::TryOp>(op))
      tries.push_back(tryOp);
  });

  // Backwards, so that each split moves only a few ops.
  for (rt::TryOp op : llvm::reverse(tries)) {
    Block *next = op->getBlock()->splitBlock(op->getNextNode());
    for (Value result : op.getResults())
      result.replaceAllUsesWith(
          next->addArgument(result.getType(), op.getLoc()));
    RuntimeBuilder builder(op);
    cf::BranchOp::create(builder, &op.getBody().front());
    for (Region &region : op->getRegions())
      inlineRegion(rewriter, region, next);
    op.erase();
  }
  Value ok =
      checks.empty()
          ? Value()
          : RuntimeBuilder(&function.front().front()).constant(DFOPS_OK, 32);
  for (auto [check, handler] : llvm::reverse(checks)) {
    Block *next = check->getBlock()->splitBlock(check->getNextNode());
    RuntimeBuilder builder(check);
    Value failed = arith::CmpIOp::create(builder, arith::CmpIPredicate::ne,
                                         check.getStatus(), ok);
    cf::CondBranchOp::create(builder, failed, handler, check.getStatus(), next,
                             ValueRange())
        .setWeights({1, 2000});
    check.erase();
  }
  (void)eraseUnreachableBlocks(rewriter, function.getBody());
  return success();
}

namespace {

struct LowerErrorsPass : dfops::impl::LowerErrorsPassBase<LowerErrorsPass> {
  void runOnOperation() override {
    ForeignFunctions foreign(getOperation());
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (function->hasAttr(kThunkAttr))
        lowerThunk(function);
      else if (!function.isExternal() && failed(lowerErrors(function, foreign)))
        return signalPassFailure();
    }
  }
};

} // namespace
