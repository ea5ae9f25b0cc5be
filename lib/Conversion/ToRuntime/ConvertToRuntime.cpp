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

namespace mlir::dfops {
#define GEN_PASS_DEF_CONVERTTORUNTIMEPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static constexpr std::array kFamilies = {
    lowerVariableOp, lowerMutexOp,  lowerContainerOp, lowerControlOp,
    lowerValueOp,    lowerListOp,   lowerRandomOp,    lowerAccumulatorOp,
    lowerStagingOp,  lowerStringOp, lowerTableOp,     lowerDownstreamOp,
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

static void insertStep(Operation *op) {
  if (!isa<ResourceOpInterface>(op) && !op->hasTrait<IsStep>())
    return;
  if (op->hasAttr(kInKernelAttr) || SelectOp::getChooser(op))
    return;
  RuntimeBuilder builder(op);
  builder.call(DFOPS_RUNTIME(dfopsStep),
               builder.text(op->getName().getStringRef()));
  op->setAttr(kObservedAttr, builder.getUnitAttr());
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
    markBodyTraits(module);
    module.walk(expandRegionOp);
    if (module->hasAttr(kNumGpusAttr))
      markGpuAccesses(module);
    lowerHandles(module);
    if (observe)
      module.walk(insertStep);
    module.walk(lowerSelect);
    bool isLarge = splitLargeProgram(module);
    lowerScopesAndTasks(module);
    pollRecursion(module, observe);
    if (isLarge)
      markColdFunctions(module);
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
  }
};

} // namespace
