//===- Mutexes.cpp - Lowering lock and unlock -----------------------------===//
//
// A lock is its mutex's address. Without contention, each op is one inline
// compare-and-swap.
//
//===----------------------------------------------------------------------===//

#include "ColdCode.h"
#include "Lowering.h"

using namespace mlir;
using namespace mlir::dfops;

/// Swaps the mutex's state between free and held by this task, or else runs
/// `slowPath`.
static void swapState(RuntimeBuilder &builder, Operation *op,
                      function_ref<void()> slowPath) {
  if (op->hasAttr(kObservedAttr) || op->hasAttr(kInKernelAttr) ||
      isCold(op->getParentOfType<func::FuncOp>()))
    return slowPath();
  Value mutex = op->getOperand(0);
  bool toHeld = isa<MutexLockOp>(op);
  Value unheld = builder.constant(0);
  Value held =
      LLVM::PtrToIntOp::create(builder, builder.getI64Type(), builder.task());
  Value state = builder.fieldAddress(mutex, offsetof(DfOpsMutex, state));
  Value swapped =
      builder
          .compareAndSwap(state, toHeld ? unheld : held, toHeld ? held : unheld)
          .second;
  builder.ifRarely(
      arith::XOrIOp::create(builder, swapped, builder.constant(-1, 1)),
      slowPath);
}

Value dfops::finishLocking(RuntimeBuilder &builder, Value mutex,
                           Type lockType) {
  builder.storeAtomic(
      builder.site(),
      builder.fieldAddress(mutex, offsetof(DfOpsMutex, lockedAt)),
      LLVM::AtomicOrdering::monotonic);
  return builder.retype(mutex, lockType);
}

static Value waitForCondition(RuntimeBuilder &builder, MutexLockOp op,
                              Value lock, Value deadline) {
  auto loop =
      scf::WhileOp::create(builder, lock.getType(), lock, nullptr, nullptr);
  builder.setInsertionPointToStart(loop.getBeforeBody());
  Value allOnes = builder.constant(-1, 1);
  auto again =
      scf::ConditionOp::create(builder, allOnes, loop.getBeforeArguments());
  Value satisfied = inlineBody(op.getCondition(), again).front();
  builder.setInsertionPoint(again);
  again.getConditionMutable().assign(
      arith::XOrIOp::create(builder, satisfied, allOnes));

  builder.setInsertionPointToStart(loop.getAfterBody());
  rt::MoveOp::create(builder, loop.getAfterArguments().front());
  builder.call(DFOPS_RUNTIME(dfopsMutexAwaitChange), {op.getMutex(), deadline});
  scf::YieldOp::create(builder,
                       finishLocking(builder, op.getMutex(), op.getType()));
  return loop.getResult(0);
}

static void lower(RuntimeBuilder &builder, MutexLockOp op) {
  Value deadline = builder.deadline(cast<WaitOpInterface>(*op));
  // The threads of a kernel take turns, even as readers.
  if (op.getShared() && !op->hasAttr(kInKernelAttr))
    builder.call(DFOPS_RUNTIME(dfopsMutexShare), {op.getMutex(), deadline});
  else
    swapState(builder, op, [&] {
      builder.call(DFOPS_RUNTIME(dfopsMutexLock), {op.getMutex(), deadline});
    });
  if (op->hasAttr(kInKernelAttr))
    return replace(op, builder.retype(op.getMutex(), op.getType()));
  Value lock = finishLocking(builder, op.getMutex(), op.getType());
  replace(op, op.getCondition().empty()
                  ? lock
                  : waitForCondition(builder, op, lock, deadline));
}

static void lower(RuntimeBuilder &builder, ConsumeMutexLockOp op) {
  rt::MoveOp::create(builder, op.getLock());
  swapState(builder, op, [&] {
    builder.call(DFOPS_RUNTIME(dfopsMutexUnlock), op.getLock());
  });
  replace(op);
}

bool dfops::lowerMutexOp(Operation *op) {
  return lowerIfOneOf<MutexLockOp, ConsumeMutexLockOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
