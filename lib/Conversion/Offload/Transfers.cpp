//===- Transfers.cpp - Saying where each tensor is needed -----------------===//

#include "../Support/Foreign.h"
#include "../Support/GpuKernels.h"
#include "../Support/PassDetail.h"

#include "DfOps/Transforms/Passes.h"

#include "mlir/Transforms/RegionUtils.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_INSERTTRANSFERSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// A kernel writes only counted buffers.
static bool mayBeOnGpu(Value value) {
  Operation *op = value.getDefiningOp();
  if (auto view = dyn_cast_or_null<rt::ViewOp>(op))
    return isa<rt::ObjectType>(view.getSource().getType());
  if (auto view = dyn_cast_or_null<ViewLikeOpInterface>(op))
    return mayBeOnGpu(view.getViewSource());
  return isa<MemRefType, rt::ObjectType>(value.getType()) &&
         !isOwnMemory(value.getType()) &&
         !isa_and_nonnull<memref::GetGlobalOp>(op);
}

static void bringToHost(Operation *user, ValueRange values, bool writes) {
  RuntimeBuilder builder(user);
  for (Value value : values)
    if (mayBeOnGpu(value))
      builder.call(DFOPS_RUNTIME(dfopsToHost),
                   {value, builder.constant(writes)});
}

/// The operands whose elements the runtime reads on the host.
static ValueRange getReadOnHost(rt::CallOp call) {
  if (llvm::is_contained({DFOPS_RUNTIME(dfopsPrint).name,
                          DFOPS_RUNTIME(dfopsToString).name,
                          DFOPS_RUNTIME(dfopsPickStrings).name},
                         call.getCallee()))
    return call->getOperands();
  // Not the task, the site or the handle.
  if (llvm::is_contained({DFOPS_RUNTIME(dfopsBarrierInsertJoined).name,
                          DFOPS_RUNTIME(dfopsQueueEnqueue).name,
                          DFOPS_RUNTIME(dfopsQueueEnqueueMany).name},
                         call.getCallee()))
    return call->getOperands().drop_front(3);
  return {};
}

/// Passes each memref as upstream passes one to a kernel, with its extent in
/// place of the second pointer. Returns the new `DfOpsPassing`s.
static std::string expandArguments(rt::CallOp launch, StringRef passing) {
  RuntimeBuilder builder(launch);
  SmallVector<Value> values;
  std::string expanded;
  for (auto [value, kind] : llvm::zip_equal(launch.getValues(), passing)) {
    values.push_back(value);
    expanded += kind;
    if (!isa<MemRefType>(value.getType()))
      continue;
    auto layout = memref::ExtractStridedMetadataOp::create(builder, value);
    Value zero = arith::ConstantIndexOp::create(builder, 0),
          one = arith::ConstantIndexOp::create(builder, 1);
    Value extent = arith::AddIOp::create(builder, layout.getOffset(), one),
          shortest = one;
    for (auto [size, stride] :
         llvm::zip_equal(layout.getSizes(), layout.getStrides())) {
      Value reach = arith::MulIOp::create(
          builder, arith::SubIOp::create(builder, size, one), stride);
      extent = arith::AddIOp::create(
          builder, extent, arith::MaxSIOp::create(builder, reach, zero));
      shortest = arith::MinSIOp::create(builder, shortest, size);
    }
    values.append(
        {arith::MulIOp::create(builder, extent, shortest), layout.getOffset()});
    llvm::append_range(
        values, llvm::concat<Value>(layout.getSizes(), layout.getStrides()));
    expanded += DFOPS_PASS_EXTENT;
    expanded.resize(values.size(), DFOPS_PASS_NUMBER);
  }
  launch.getValuesMutable().assign(values);
  return expanded;
}

static WalkResult visit(Operation *op, SymbolTable &symbols) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    SetVector<Value> read(llvm::from_range, structured.getDpsInputs());
    getUsedValuesDefinedAbove(op->getRegions(), read);
    // The shape of an object is always on the host.
    read.remove_if([&](Value value) {
      return !isa<MemRefType>(value.getType()) &&
             llvm::none_of(value.getUsers(), [&](Operation *user) {
               return isa<rt::ViewOp>(user) && op->isAncestor(user);
             });
    });
    bringToHost(op, read.getArrayRef(), /*writes=*/false);
    bringToHost(op, structured.getDpsInits(), /*writes=*/true);
    return WalkResult::skip();
  }
  if (auto call = dyn_cast<rt::CallOp>(op)) {
    if (rt::BodyOp body = getLaunchedBody(call)) {
      Operation *kernel = symbols.lookup(body.getFunction());
      kernel->setAttr(
          kKernelAttr,
          StringAttr::get(
              op->getContext(),
              expandArguments(call,
                              kernel->getAttrOfType<StringAttr>(kKernelAttr))));
    } else {
      bringToHost(op, getReadOnHost(call), /*writes=*/false);
    }
  } else if (op->getNumRegions() == 0 && !isa<func::CallOp>(op) &&
             !isMemoryEffectFree(op) &&
             !op->hasTrait<OpTrait::IsTerminator>()) {
    for (Value operand : op->getOperands())
      if (isa<MemRefType>(operand.getType()))
        bringToHost(isa<vector::MaskOp>(op->getParentOp()) ? op->getParentOp()
                                                           : op,
                    operand,
                    !isa<MemoryEffectOpInterface>(op) ||
                        hasEffect<MemoryEffects::Write>(op, operand));
  }
  return WalkResult::advance();
}

namespace {
struct InsertTransfersPass
    : dfops::impl::InsertTransfersPassBase<InsertTransfersPass> {
  void runOnOperation() override {
    if (!getOperation()->hasAttr(kNumGpusAttr))
      return markAllAnalysesPreserved();
    SymbolTable symbols(getOperation());
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!isKernel(function))
        function.walk<WalkOrder::PreOrder>(
            [&](Operation *op) { return visit(op, symbols); });
  }
};
} // namespace
