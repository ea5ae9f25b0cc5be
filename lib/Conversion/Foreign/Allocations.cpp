//===- Allocations.cpp - When the program's own memory runs out -----------===//

#include "../Support/Foreign.h"
#include "../Support/GpuKernels.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_GUARDALLOCATIONSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// With DfOps' own, well inside the room below a task's stack limit.
static constexpr int64_t kFrameBytes = 64 << 10;
/// As for a tensor.
static constexpr int64_t kMostBytes = int64_t(1) << 46;

/// Fails before the op if its size is absurd. Returns its bytes.
template <typename Op>
static Value requireSaneSize(RuntimeBuilder &builder, Op op) {
  Value bytes = arith::ConstantIndexOp::create(
      builder, *getLayoutBytes(op.getType().getElementType()));
  Value most = arith::ConstantIndexOp::create(builder, kMostBytes);
  for (OpFoldResult size : op.getMixedSizes()) {
    SmallVector<Value, 2> halves;
    builder.createOrFold<arith::MulUIExtendedOp>(
        halves, bytes,
        getValueOrCreateConstantIndexOp(builder, op.getLoc(), size));
    bytes = builder.createOrFold<arith::SelectOp>(
        builder.createOrFold<arith::CmpIOp>(
            arith::CmpIPredicate::eq, halves.back(),
            arith::ConstantIndexOp::create(builder, 0)),
        builder.createOrFold<arith::MinUIOp>(halves.front(), most), most);
  }
  builder.ifRarely(
      arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, bytes, most),
      [&] {
        builder.raise(DFOPS_RESOURCE_EXHAUSTED,
                      "the size of the buffer is negative or too large");
      });
  return bytes;
}

static void guard(memref::AllocOp alloc) {
  RuntimeBuilder builder(alloc);
  requireSaneSize(builder, alloc);
  builder.setInsertionPointAfter(alloc);
  Value address =
      rt::AllocationOp::create(builder, builder.getPointerType(), alloc);
  builder.ifRarely(
      LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::eq, address,
                           builder.null(address.getType())),
      [&] { builder.raise(DFOPS_RESOURCE_EXHAUSTED, "out of memory"); });
}

static void guard(memref::AllocaOp alloca) {
  RuntimeBuilder builder(alloca);
  Value bytes = arith::IndexCastOp::create(builder, builder.getI64Type(),
                                           requireSaneSize(builder, alloca));
  builder.requireStack(
      LLVM::StackSaveOp::create(builder, builder.getPointerType()), bytes,
      "the buffer does not fit on the task's stack; use 'memref.alloc'");
}

/// Whether one place can serve each of its executions.
static bool diesBeforeNext(Operation *op) {
  for (;; op = op->getParentOp()) {
    if (!op->getBlock()->isEntryBlock())
      return false;
    if (op->getParentOp()->hasTrait<OpTrait::AutomaticAllocationScope>())
      return true;
    if (isa<LoopLikeOpInterface>(op->getParentOp()))
      return false;
  }
}

/// A loop frees the stack of each round, which upstream's lowering forgets.
static void restoreStack(Operation *loop) {
  Block &body = loop->getRegion(0).front();
  auto builder = ImplicitLocOpBuilder::atBlockBegin(loop->getLoc(), &body);
  Value stack = LLVM::StackSaveOp::create(
      builder, builder.getType<LLVM::LLVMPointerType>());
  builder.setInsertionPoint(body.getTerminator());
  LLVM::StackRestoreOp::create(builder, stack);
}

static void guardAllocations(func::FuncOp function) {
  SmallVector<Operation *> ops;
  function.walk([&](Operation *op) {
    if (isa<memref::AllocOp, memref::AllocaOp>(op) && canFailAt(op))
      ops.push_back(op);
  });
  int64_t bytesLeft = kFrameBytes;
  DenseSet<Operation *> restored;
  for (Operation *op : ops) {
    auto alloca = dyn_cast<memref::AllocaOp>(op);
    if (!alloca) {
      guard(cast<memref::AllocOp>(op));
      continue;
    }
    MemRefType type = alloca.getType();
    int64_t stride =
        std::max<int64_t>(*getLayoutBytes(type.getElementType()), 1);
    if (op->getNumOperands() > 0 || !diesBeforeNext(op) ||
        type.getNumElements() > bytesLeft / stride) {
      Operation *scope =
          op->getParentWithTrait<OpTrait::AutomaticAllocationScope>();
      if (isa<LoopLikeOpInterface>(scope) && restored.insert(scope).second)
        restoreStack(scope);
      guard(alloca);
      continue;
    }
    bytesLeft -= type.getNumElements() * stride;
    op->moveBefore(&function.front().front());
  }
}

namespace {

struct GuardAllocationsPass
    : dfops::impl::GuardAllocationsPassBase<GuardAllocationsPass> {
  void runOnOperation() override {
    if (!getOperation()->hasAttr(kOpenAttr))
      return markAllAnalysesPreserved();
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!isKernel(function))
        guardAllocations(function);
  }
};

} // namespace
