//===- Scopes.cpp - Lowering try, spawn and parallel ----------------------===//

#include "Lowering.h"

#include "DfOps/Analysis/Facts/Ownership.h"

#include "../Support/GpuKernels.h"
#include "DfOps/Analysis/Facts/Placement.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::dfops;

/// The `try` ops whose bodies may start a task, even through calls. Only these
/// need a scope at run time.
static DenseSet<Operation *> findTriesWithTasks(ModuleOp module) {
  DenseMap<StringAttr, SmallVector<Operation *>> callers;
  SmallVector<Operation *> starters;
  module.walk([&](Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op))
      callers[call.getCalleeAttr().getAttr()].push_back(op);
    else if (isa<SpawnOp, ParallelOp>(op))
      starters.push_back(op);
  });
  DenseSet<Operation *> tries;
  while (!starters.empty()) {
    for (Region *region = starters.pop_back_val()->getParentRegion(); region;
         region = region->getParentRegion()) {
      if (auto op = dyn_cast<TryOp>(region->getParentOp());
          op && region == &op.getBody())
        tries.insert(op);
      if (auto function = dyn_cast<func::FuncOp>(region->getParentOp()))
        starters.append(std::exchange(callers[function.getSymNameAttr()], {}));
    }
  }
  return tries;
}

/// The status if the handler does not take it, and otherwise zero.
static Value getUncaught(RuntimeBuilder &builder, ArrayAttr codes,
                         Value status) {
  Value ok = builder.constant(DFOPS_OK, 32);
  if (!codes)
    return arith::MinSIOp::create(builder, status, ok);
  Value uncaught = status;
  for (auto code : codes.getAsRange<ErrorCodeAttr>()) {
    Value matches =
        arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, status,
                              builder.constant(int64_t(code.getValue()), 32));
    uncaught = arith::SelectOp::create(builder, matches, ok, uncaught);
  }
  return uncaught;
}

static void lowerYield(Region &region, bool leavesScope) {
  Operation *yield = region.front().getTerminator();
  RuntimeBuilder builder(yield);
  SmallVector<Value> values = builder.toPortable(yield->getOperands());
  if (leavesScope)
    builder.call(DFOPS_RUNTIME(dfopsScopeLeave), {});
  rt::YieldOp::create(builder, values);
  yield->erase();
}

static void lowerTry(TryOp op, bool hasScope) {
  RuntimeBuilder builder(&op.getHandler().front().front());
  builder.setLoc(op.getLoc());
  Value status = op.getHandler().addArgument(builder.getI32Type(), op.getLoc());
  if (hasScope)
    status =
        builder.call(DFOPS_RUNTIME(dfopsScopeUnwind), status).getReturned();
  rt::CheckOp::create(builder, getUncaught(builder, op.getCodesAttr(), status));

  // Those of inner handlers are already lowered.
  SmallVector<RethrowOp> rethrows;
  op.getHandler().walk([&](RethrowOp rethrow) { rethrows.push_back(rethrow); });
  if (!rethrows.empty()) {
    // The handler may catch another error before it rethrows this one.
    SmallVector<Value> saved = builder.callForValues(
        DFOPS_RUNTIME(dfopsSaveError), {}, builder.getObjectType());
    for (RethrowOp rethrow : rethrows) {
      RuntimeBuilder inner(rethrow);
      inner.call(DFOPS_RUNTIME(dfopsRestoreError), saved);
      replaceUnreachable(inner, rethrow);
    }
  }

  builder.setInsertionPoint(op);
  if (hasScope)
    builder.call(DFOPS_RUNTIME(dfopsScopeEnter), {});
  auto lowered = rt::TryOp::create(
      builder, llvm::map_to_vector(op.getResultTypes(), getPortableType));
  lowered.getBody().takeBody(op.getBody());
  lowered.getHandler().takeBody(op.getHandler());
  lowerYield(lowered.getBody(), hasScope);
  lowerYield(lowered.getHandler(), /*leavesScope=*/false);
  replace(op, builder.fromPortable(lowered.getResults(), op.getResultTypes()));
}

/// A group is a scope whose tasks are joined before it closes, on either path.
static void lowerGroup(TaskGroupOp op) {
  RuntimeBuilder builder(op);
  builder.call(DFOPS_RUNTIME(dfopsScopeEnter), {});
  Value group = LLVM::IntToPtrOp::create(
      builder, builder.getPointerType(),
      builder.call(DFOPS_RUNTIME(dfopsGroupOfScope), {}).getReturned());
  Block &body = op.getBody().front();
  body.getArgument(0).replaceAllUsesWith(
      builder.retype(group, body.getArgument(0).getType()));
  body.eraseArgument(0);
  auto lowered = rt::TryOp::create(builder, TypeRange());
  lowered.getBody().takeBody(op.getBody());
  builder.setInsertionPoint(body.getTerminator());
  builder.call(DFOPS_RUNTIME(dfopsGroupJoin), builder.constant(false));
  lowerYield(lowered.getBody(), /*leavesScope=*/true);

  Value status = builder
                     .createBlock(&lowered.getHandler(), {},
                                  builder.getI32Type(), op.getLoc())
                     ->getArgument(0);
  builder.call(DFOPS_RUNTIME(dfopsGroupJoin), builder.constant(true));
  rt::CheckOp::create(
      builder,
      builder.call(DFOPS_RUNTIME(dfopsScopeUnwind), status).getReturned());
  rt::YieldOp::create(builder, ValueRange());
  replace(op);
}

namespace {

class TaskOutliner {
public:
  explicit TaskOutliner(ModuleOp module) : ownership(module), symbols(module) {}

  void lower(SpawnOp op) {
    RuntimeBuilder builder(op);
    SmallVector<Value> captures = findCaptures(op.getBody()), moved;
    std::string captureKinds = getOwnership(ValueRange(captures).getTypes());
    for (auto [kind, value] : llvm::zip_equal(captureKinds, captures)) {
      if (!isLinearType(value.getType()))
        continue;
      if (ownership.movesInto(value, op))
        moved.push_back(value);
      else
        kind = DFOPS_OWNS_REFERENCE;
    }
    Value body = addressOf(
        builder, outline(op, captures, op.getYieldedTypes(), getPortableType));
    SmallVector<Value> values = builder.toPortable(captures);
    for (Value value : moved)
      rt::MoveOp::create(builder, value);
    SmallVector<Value> arguments = {body, getTraits(builder, op),
                                    builder.text(captureKinds)};
    arguments.push_back(op.getGroup()
                            ? Value(op.getGroup())
                            : builder.text(getOwnership(op.getYieldedTypes())));
    replace(op, builder
                    .call(op.getGroup() ? DFOPS_RUNTIME(dfopsSpawnIn)
                                        : DFOPS_RUNTIME(dfopsSpawn),
                          arguments, values, op->getResultTypes())
                    .getOutputs());
  }

  void lower(ParallelOp op) {
    RuntimeBuilder builder(op);
    SmallVector<Value> captures = findCaptures(op.getBody());
    std::optional<unsigned> gpu = getGpu(op);
    func::FuncOp body =
        outline(op, captures, {}, gpu ? getKernelType : getPortableType);
    // The parent waits, so it can lend its tensors.
    for (Value &value : captures)
      if (hasRankZero(value.getType()))
        value = builder.toPortable(value);
    if (gpu) {
      body->setAttr(kKernelAttr, builder.getStringAttr(getPassing(
                                     ValueRange(captures).getTypes())));
      launch(builder, *gpu, body.getName(), op.getCount(), captures);
    } else {
      builder.call(DFOPS_RUNTIME(dfopsParallel),
                   {addressOf(builder, body), getTraits(builder, op),
                    op.getCount(), builder.constant(int64_t(captures.size()))},
                   captures);
    }
    replace(op);
  }

private:
  /// The values from outside that the body uses. Constants are copied in.
  static SmallVector<Value> findCaptures(Region &body) {
    SetVector<Value> used;
    getUsedValuesDefinedAbove(body, body, used);
    auto builder = OpBuilder::atBlockBegin(&body.front());
    used.remove_if([&](Value value) {
      if (!matchPattern(value, m_Constant()))
        return false;
      replaceAllUsesInRegionWith(
          value, builder.clone(*value.getDefiningOp())->getResult(0), body);
      return true;
    });
    return used.takeVector();
  }

  static Value getTraits(RuntimeBuilder &builder, Operation *op) {
    auto traits = op->getAttrOfType<IntegerAttr>(kBodyTraitsAttr);
    return builder.constant(traits ? traits.getInt() : 0);
  }

  static Value addressOf(RuntimeBuilder &builder, func::FuncOp function) {
    return rt::BodyOp::create(builder, builder.getPointerType(),
                              function.getName());
  }

  /// A kernel takes tensors as buffers, not as objects.
  static Type getKernelType(Type type) {
    return hasRankZero(type) ? getPortableType(type) : type;
  }

  static std::string getPassing(TypeRange types) {
    std::string passing;
    for (Type type : types)
      passing += isa<TensorType>(type)          ? DFOPS_PASS_READ
                 : isa<MutexType>(type)         ? DFOPS_PASS_MUTEX
                 : isa<VarType, TempType>(type) ? DFOPS_PASS_VARIABLE
                                                : DFOPS_PASS_NUMBER;
    return passing;
  }

  /// Moves the op's body to a function of its arguments and the captures.
  func::FuncOp outline(Operation *op, ValueRange captures, TypeRange results,
                       Type (*getArgumentType)(Type)) {
    Region &body = op->getRegion(0);
    RuntimeBuilder inner(&body.front().front());
    for (Value captured : captures) {
      Value argument = body.addArgument(getArgumentType(captured.getType()),
                                        captured.getLoc());
      replaceAllUsesInRegionWith(
          captured,
          argument.getType() == captured.getType()
              ? argument
              : inner.fromPortable(argument, captured.getType()),
          body);
    }
    Operation *yield = body.front().getTerminator();
    inner.setInsertionPoint(yield);
    func::ReturnOp::create(inner, yield->getOperands());
    yield->erase();

    auto function = func::FuncOp::create(
        op->getLoc(), "task_" + std::to_string(numOutlined++),
        inner.getFunctionType(body.getArgumentTypes(), results));
    function.setPrivate();
    function.getBody().takeBody(body);
    symbols.insert(function);
    return function;
  }

  Ownership ownership;
  SymbolTable symbols;
  unsigned numOutlined = 0;
};

} // namespace

void dfops::lowerScopesAndTasks(ModuleOp module) {
  DenseSet<Operation *> triesWithTasks = findTriesWithTasks(module);
  TaskOutliner outliner(module);
  SmallVector<Operation *> innermostFirst;
  module.walk([&](Operation *op) {
    if (isa<TryOp, TaskGroupOp, SpawnOp, ParallelOp>(op))
      innermostFirst.push_back(op);
  });
  for (Operation *op : innermostFirst)
    TypeSwitch<Operation *>(op)
        .Case(
            [&](TryOp tryOp) { lowerTry(tryOp, triesWithTasks.contains(op)); })
        .Case([](TaskGroupOp group) { lowerGroup(group); })
        .Case<SpawnOp, ParallelOp>([&](auto task) { outliner.lower(task); });
}
