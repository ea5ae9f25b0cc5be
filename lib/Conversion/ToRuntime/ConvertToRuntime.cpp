//===- ConvertToRuntime.cpp - DfOps ops to inline code and runtime calls --===//
//
// Ops are replaced one by one, with values of their original types, which a
// later pass erases all at once. That keeps linear values recognisable in
// between, and needs none of the bookkeeping of a dialect conversion.
//
//===----------------------------------------------------------------------===//

#include "ColdCode.h"
#include "DfOps/Transforms/Passes.h"
#include "Lowering.h"

#include "../Support/GpuKernels.h"
#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Analysis/Symbolic/Memory.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CONVERTTORUNTIMEPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static constexpr std::array kFamilies = {
    lowerVariableOp,   lowerMutexOp,  lowerContainerOp, lowerControlOp,
    lowerValueOp,      lowerListOp,   lowerRandomOp,    lowerAccumulatorOp,
    lowerStagingOp,    lowerStringOp, lowerTableOp,     lowerClusterOp,
    lowerDownstreamOp,
};

/// All CPU devices are this process, so placement leaves no trace.
static void expandRegionOp(Operation *op) {
  if (op->hasTrait<PlacesRegion>())
    return replace(op, inlineBody(op->getRegion(0), op));
  auto section = dyn_cast<CriticalSectionOp>(op);
  if (!section)
    return;
  RuntimeBuilder builder(op);
  Value lock =
      MutexLockOp::create(builder, section.getMutex(), section.getTimeout(),
                          section.getTimeoutMsAttr(), section.getSharedAttr());
  SmallVector<Value> results = inlineBody(section.getBody(), op);
  ConsumeMutexLockOp::create(builder, lock);
  replace(op, results);
}

static DfOpsStepKind getStepKind(Operation *op) {
  if (does(op, Access::Acquires | Access::Releases))
    return DFOPS_STEP_LOCK;
  bool looks = does(op, Access::Reads | Access::Measures | Access::SeesClose) ||
               isa<AwaitOp, SleepOp>(op);
  return looks && !does(op, Access::Writes) ? DFOPS_STEP_READ
                                            : DFOPS_STEP_CHANGE;
}

static void insertStep(Operation *op) {
  if (!isa<ResourceOpInterface>(op) && !op->hasTrait<IsStep>())
    return;
  if (op->hasAttr(kInKernelAttr) || SelectOp::getChooser(op))
    return;
  RuntimeBuilder builder(op);
  auto user = dyn_cast<ResourceOpInterface>(op);
  builder.call(
      DFOPS_RUNTIME(dfopsStep),
      {builder.text(op->getName().getStringRef()),
       user ? op->getOperand(0) : builder.null(builder.getPointerType()),
       builder.constant(getStepKind(op))});
  op->setAttr(kObservedAttr, builder.getUnitAttr());
}

static void noteBodiesThatUseMemory(ModuleOp module) {
  SetVector<Operation *> bodies;
  module.walk([&](Operation *op) {
    if (llvm::none_of(op->getOperandTypes(), isMemoryType) ||
        isMemoryEffectFree(op) || isa<DfOpsDialect>(op->getDialect()))
      return;
    while (op && !isa<SpawnOp, ParallelOp, func::FuncOp>(op))
      op = op->getParentOp();
    auto function = dyn_cast_or_null<func::FuncOp>(op);
    if (op &&
        !isKernel(function ? function : op->getParentOfType<func::FuncOp>()))
      bodies.insert(op);
  });
  for (Operation *body : bodies) {
    RuntimeBuilder builder(&body->getRegion(0).front().front());
    builder.call(DFOPS_RUNTIME(dfopsStep),
                 {builder.text(""), builder.null(builder.getPointerType()),
                  builder.constant(DFOPS_STEP_MEMORY)});
  }
}

/// Upstream folds a cast of a buffer into its users, which forget the shape.
static void viewWithCastShape(tensor::CastOp cast) {
  if (auto view = cast.getSource().getDefiningOp<rt::ViewOp>())
    replace(cast,
            RuntimeBuilder(cast).fromObject(view.getSource(), cast.getType()));
}

namespace {

struct ConvertToRuntimePass
    : dfops::impl::ConvertToRuntimePassBase<ConvertToRuntimePass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    bool isLarge = isLargeProgram(module);
    markBodyTraits(module, isLarge);
    if (observe)
      noteBodiesThatUseMemory(module);
    module.walk(expandRegionOp);
    if (module->hasAttr(kNumGpusAttr))
      markGpuAccesses(module);
    lowerHandles(module);
    if (observe)
      module.walk(insertStep);
    module.walk(lowerSelect);
    if (isLarge)
      splitLargeProgram(module);
    lowerScopesAndTasks(module);
    pollRecursion(module, observe);
    SmallVector<linalg::LinalgOp> swarm;
    if (isLarge) {
      markColdFunctions(module);
      swarm = findSwarm(module);
    }
    lowerTrips(module, observe);
    lowerFunctionBoundaries(module);
    module.walk([&](func::FuncOp function) { insertPolls(function, observe); });

    SmallVector<Operation *> ops;
    module.walk([&](Operation *op) {
      if (isa<cf::AssertOp>(op) || isDownstreamOp(op) ||
          (isa<DfOpsDialect>(op->getDialect()) && !isa<YieldOp>(op)))
        ops.push_back(op);
    });
    for (Operation *op : ops) {
      if (llvm::none_of(kFamilies, [&](auto lower) { return lower(op); })) {
        op->emitOpError("has no lowering");
        return signalPassFailure();
      }
    }
    if (failed(lowerObjectOps(module)))
      return signalPassFailure();
    module.walk(viewWithCastShape);
    callSwarm(module, swarm);
  }
};

} // namespace
