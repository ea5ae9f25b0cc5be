//===- PlaceBuffers.cpp - Buffers go on the stack or into runtime tensors -===//

#include "../Support/RuntimeBuilder.h"

#include "../Support/Foreign.h"
#include "../Support/GpuKernels.h"
#include "DfOps/Analysis/Facts/Placement.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_PLACEBUFFERSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// Well inside the room that the runtime keeps below a task's stack limit.
static constexpr int64_t kStackBytesPerFunction = 16 << 10;

static bool runsAsKernel(Operation *op) {
  return getGpu(op) && !isKernel(op->getParentOfType<func::FuncOp>());
}

static Value allocateInFrame(RuntimeBuilder &builder, func::FuncOp function,
                             MemRefType type) {
  if (!isKernel(function))
    return builder.allocateOnStack(type);
  RuntimeBuilder entry(&function.front().front());
  return memref::AllocaOp::create(entry, type);
}

/// Whether the buffer is dead by the time that its allocation runs again, and
/// nobody would rather keep it than copy it.
static bool staysLocal(Value buffer) {
  return llvm::all_of(buffer.getUsers(), [](Operation *user) {
    if (isa<ViewLikeOpInterface>(user))
      return staysLocal(user->getResult(0));
    if (auto call = dyn_cast<rt::CallOp>(user))
      return !call.getConsumesTensor();
    if (isa<linalg::LinalgOp, memref::CopyOp>(user) && runsAsKernel(user))
      return false;
    return isa<memref::LoadOp, memref::StoreOp, memref::CopyOp, memref::DimOp,
               linalg::LinalgOp, func::CallOp, rt::StoreBitsOp, rt::LoadBitsOp>(
        user);
  });
}

/// The copy that fills the whole buffer right after its allocation, if any.
static memref::CopyOp getInitializingCopy(memref::AllocOp alloc) {
  auto copy = dyn_cast<memref::CopyOp>(alloc->getNextNode());
  bool fills = copy && copy.getTarget() == alloc.getResult() &&
               copy.getSource() != alloc.getResult() &&
               copy.getSource().getType() == alloc.getType() &&
               !copy.getSource().getDefiningOp<memref::ViewOp>();
  // A GPU keeps its own copy of a constant.
  return fills && !(runsAsKernel(copy) &&
                    copy.getSource().getDefiningOp<memref::GetGlobalOp>())
             ? copy
             : nullptr;
}

static Value allocateOnHeap(RuntimeBuilder &builder, memref::AllocOp alloc,
                            int64_t elementSize) {
  if (memref::CopyOp copy = getInitializingCopy(alloc)) {
    // Bufferization copies whatever it cannot prove unshared; the runtime
    // knows.
    rt::CallOp thaw = builder.call(DFOPS_RUNTIME(dfopsThaw), copy.getSource(),
                                   {}, builder.getObjectType());
    thaw.setConsumesTensor(true);
    copy.erase();
    return thaw.getOutputs().front();
  }
  SmallVector<Value> dims = getValueOrCreateConstantIndexOp(
      builder, alloc.getLoc(), alloc.getMixedSizes());
  return builder
      .call(DFOPS_RUNTIME(dfopsAllocate),
            builder.constants({elementSize, alloc.getType().getRank()}), dims,
            builder.getObjectType())
      .getOutputs()
      .front();
}

/// Lets a barrier write a small batch into the frame, and make no tensors.
static void takeIntoFrame(rt::CallOp take, int64_t &stackBytesLeft) {
  // After the task, the site and the barrier.
  std::optional<int64_t> count = getConstantIntValue(take.getOperand(3));
  if (!count || *count < 0 || *count > stackBytesLeft ||
      !take.getOutputs()[0].use_empty() || !take.getOutputs()[1].use_empty())
    return;
  ValueRange components = take.getOutputs().drop_front(2);
  SmallVector<MemRefType> types(components.size());
  int64_t bytes = 0;
  for (auto [component, type] : llvm::zip_equal(components, types)) {
    for (Operation *user : component.getUsers()) {
      auto view = dyn_cast<rt::ViewOp>(user);
      if (!view || !staysLocal(view))
        return;
      type = cast<MemRefType>(view.getType());
      SmallVector<int64_t> shape(type.getShape());
      shape.front() = *count;
      type = type.clone(shape);
      if (!type.hasStaticShape() || type.getNumElements() > stackBytesLeft)
        return;
      bytes +=
          (type.getNumElements() + 8) * *getLayoutBytes(type.getElementType());
    }
  }
  if (bytes > stackBytesLeft)
    return;
  stackBytesLeft -= bytes;
  RuntimeBuilder builder(take);
  SmallVector<Value> targets;
  for (auto [component, type] : llvm::zip_equal(components, types)) {
    if (!type) {
      targets.push_back(builder.null(builder.getPointerType()));
      continue;
    }
    Value memory = builder.allocateOnStack(type).getDefiningOp()->getOperand(0);
    targets.push_back(memory);
    for (Operation *view : llvm::make_early_inc_range(component.getUsers())) {
      view->getResult(0).replaceAllUsesWith(
          builder.createOrFold<memref::CastOp>(
              view->getResult(0).getType(),
              rt::ViewOp::create(builder, type, memory)));
      view->erase();
    }
  }
  builder.call(DFOPS_RUNTIME(dfopsBarrierTakeInto),
               {take.getOperand(2), take.getOperand(3), take.getOperand(5)},
               targets);
  (*take.getReturned().user_begin())->erase();
  take.erase();
}

static void placeBuffers(func::FuncOp function) {
  SmallVector<memref::AllocOp> allocs;
  function.walk([&](memref::AllocOp alloc) {
    if (!isOwnMemory(alloc.getType()))
      allocs.push_back(alloc);
  });
  int64_t stackBytesLeft = kStackBytesPerFunction;
  SmallVector<rt::CallOp> takes;
  function.walk([&](rt::CallOp call) {
    if (call->removeDiscardableAttr(kFillsBuffersAttr))
      takes.push_back(call);
  });
  for (memref::AllocOp alloc : allocs) {
    RuntimeBuilder builder(alloc);
    MemRefType type = alloc.getType();
    int64_t elementSize = *getLayoutBytes(type.getElementType());
    Value memory;
    if (type.hasStaticShape() &&
        type.getNumElements() <= stackBytesLeft / elementSize &&
        staysLocal(alloc)) {
      int64_t bytes = type.getNumElements() * elementSize;
      stackBytesLeft -= llvm::alignToPowerOf2(bytes + 1, 8);
      memory = allocateInFrame(builder, function, type);
    } else {
      memory = rt::ViewOp::create(builder, type,
                                  allocateOnHeap(builder, alloc, elementSize));
    }
    alloc.replaceAllUsesWith(memory);
    alloc.erase();
  }
  for (rt::CallOp take : takes)
    takeIntoFrame(take, stackBytesLeft);
}

/// Upstream lowers a strided copy to a call into a library of its own, and
/// cannot copy on a GPU.
static void expandStridedCopy(memref::CopyOp copy) {
  auto isContiguous = [](Type type) {
    return cast<MemRefType>(type).getLayout().isIdentity();
  };
  if (!llvm::all_of(copy->getOperandTypes(), llvm::IsaPred<MemRefType>) ||
      (llvm::all_of(copy->getOperandTypes(), isContiguous) &&
       !runsAsKernel(copy)))
    return;
  RuntimeBuilder builder(copy);
  linalg::CopyOp::create(builder, copy.getSource(), copy.getTarget());
  copy.erase();
}

namespace {

struct PlaceBuffersPass : dfops::impl::PlaceBuffersPassBase<PlaceBuffersPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      placeBuffers(function);
    getOperation().walk(expandStridedCopy);
  }
};

} // namespace
