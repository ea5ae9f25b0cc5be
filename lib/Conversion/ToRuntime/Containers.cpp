//===- Containers.cpp - Lowering the ops on barriers and queues -----------===//

#include "Queries.h"

#include "DfOps/Dialect/DfOps/Families/Queues.h"
#include "DfOps/Runtime/Families/Queues.h"

using namespace mlir;
using namespace mlir::dfops;

static_assert(kByPriority == DFOPS_BY_PRIORITY && kShuffled == DFOPS_SHUFFLED);

bool dfops::isSpelledByBarriers(ToStringOp op) {
  auto type = dyn_cast<RankedTensorType>(op.getInput().getType());
  return type && type.getRank() == 1 &&
         type.getElementType().isSignlessInteger(64) && !op->use_empty() &&
         llvm::all_of(op->getUses(), [](OpOperand &use) {
           auto insert = dyn_cast<BarrierInsertManyOp>(use.getOwner());
           return insert && &use == &insert.getKeysMutable();
         });
}

/// The op, if it is an insert under the same keys.
static BarrierInsertManyOp asSibling(BarrierInsertManyOp insert,
                                     Operation *op) {
  auto other = dyn_cast_or_null<BarrierInsertManyOp>(op);
  return other && other.getBarrier() == insert.getBarrier() &&
                 other.getKeys() == insert.getKeys()
             ? other
             : nullptr;
}

/// Inserts with nothing but arithmetic between them become one call.
static void lower(RuntimeBuilder &builder, BarrierInsertManyOp op) {
  constexpr size_t kMostJoined = 16;
  SmallVector<BarrierInsertManyOp> run = {op};
  while (auto earlier = asSibling(op, run.front()->getPrevNode()))
    run.insert(run.begin(), earlier);
  Operation *next = op->getNextNode();
  while (next && isPure(next))
    next = next->getNextNode();
  if (asSibling(op, next) && run.size() < kMostJoined) {
    for (BarrierInsertManyOp insert : run)
      insert->moveBefore(next);
    return;
  }

  auto spelling = op.getKeys().getDefiningOp<ToStringOp>();
  SmallVector<Value> values;
  for (BarrierInsertManyOp insert : run) {
    builder.setLoc(insert.getLoc());
    values.append({builder.site(),
                   builder.constant(int64_t(insert.getComponent())),
                   builder.lend(insert.getValues())});
  }
  builder.call(DFOPS_RUNTIME(dfopsBarrierInsertJoined),
               {op.getBarrier(),
                builder.lend(spelling ? spelling.getInput() : op.getKeys()),
                builder.constant(bool(spelling)),
                builder.constant(std::ssize(run))},
               values);
  for (BarrierInsertManyOp insert : run)
    insert.erase();
  if (spelling && spelling->use_empty())
    spelling.erase();
}

int64_t dfops::getTakeFlags(BarrierTakeManyOp op) {
  return op.getAllowSmallBatch() * DFOPS_ALLOW_SMALL_BATCH |
         op.getWaitForIncomplete() * DFOPS_WAIT_FOR_INCOMPLETE |
         op.getIndices().use_empty() * DFOPS_SKIP_INDICES |
         op.getKeys().use_empty() * DFOPS_SKIP_KEYS;
}

static void lower(RuntimeBuilder &builder, BarrierTakeManyOp op) {
  int64_t flags = getTakeFlags(op);
  SmallVector<Value> results =
      builder.callForValues(DFOPS_RUNTIME(dfopsBarrierTakeMany),
                            {op.getBarrier(), op.getCount(),
                             builder.constant(flags), builder.deadline(op)},
                            op.getResultTypes());
  auto isInRow = [](Type type) {
    return !isObject(type) && asTensorType(type).hasStaticShape();
  };
  if (flags == (DFOPS_SKIP_INDICES | DFOPS_SKIP_KEYS) &&
      llvm::all_of(op.getBarrier().getType().getComponentTypes(), isInRow))
    results.back()
        .getDefiningOp<rt::ViewOp>()
        .getSource()
        .getDefiningOp()
        ->setAttr(kFillsBuffersAttr, builder.getUnitAttr());
  replace(op, results);
}

static void lower(RuntimeBuilder &builder, BarrierCloseOp op) {
  builder.call(
      DFOPS_RUNTIME(dfopsBarrierClose),
      {op.getBarrier(), builder.constant(op.getCancelPendingEnqueues())});
  replace(op);
}

static void lower(RuntimeBuilder &builder, BarrierReadySizeOp op) {
  lowerQuery(builder, op, DFOPS_RUNTIME(dfopsBarrierReadySize));
}
static void lower(RuntimeBuilder &builder, BarrierIncompleteSizeOp op) {
  lowerQuery(builder, op, DFOPS_RUNTIME(dfopsBarrierIncompleteSize));
}
static void lower(RuntimeBuilder &builder, QueueSizeOp op) {
  lowerQuery(builder, op, DFOPS_RUNTIME(dfopsQueueSize));
}
static void lower(RuntimeBuilder &builder, QueueIsClosedOp op) {
  lowerQuery(builder, op, DFOPS_RUNTIME(dfopsQueueIsClosed));
}

SmallVector<Value> dfops::getEnqueuedValues(RuntimeBuilder &builder,
                                            EnqueueOp op) {
  // The queue copies tensors of static shape, and keeps the others.
  return llvm::map_to_vector(op.getValues(), [&](Value value) {
    bool isCopied = !hasRankZero(value.getType()) &&
                    asTensorType(value.getType()).hasStaticShape();
    return isCopied ? value : builder.toPortable(value);
  });
}

static void lower(RuntimeBuilder &builder, EnqueueOp op) {
  SmallVector<Value> values = getEnqueuedValues(builder, op);
  builder.call(DFOPS_RUNTIME(dfopsQueueEnqueue),
               {op.getQueue(), builder.deadline(op)}, values);
  replace(op);
}

static void lower(RuntimeBuilder &builder, EnqueueManyOp op) {
  auto batches = llvm::map_to_vector(
      op.getValues(), [&](Value batch) { return builder.lend(batch); });
  builder.call(DFOPS_RUNTIME(dfopsQueueEnqueueMany),
               {op.getQueue(), builder.deadline(op)}, batches);
  replace(op);
}

static void lower(RuntimeBuilder &builder, DequeueOp op) {
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsQueueDequeue),
                                    {op.getQueue(), builder.deadline(op)},
                                    op.getResultTypes()));
}

static bool allowsSmallBatch(DequeueManyOp) { return false; }
static bool allowsSmallBatch(DequeueUpToOp) { return true; }
static bool allowsSmallBatch(DequeuePaddedOp op) {
  return op.getAllowSmallBatch();
}

template <typename Op>
  requires llvm::is_one_of<Op, DequeueManyOp, DequeueUpToOp,
                           DequeuePaddedOp>::value
static void lower(RuntimeBuilder &builder, Op op) {
  Value allowSmallBatch = builder.constant(allowsSmallBatch(op));
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsQueueDequeueMany),
                                    {op.getQueue(), op.getCount(),
                                     allowSmallBatch, builder.deadline(op)},
                                    op.getResultTypes()));
}

static void lower(RuntimeBuilder &builder, QueueCloseOp op) {
  builder.call(DFOPS_RUNTIME(dfopsQueueClose),
               {op.getQueue(), builder.constant(op.getCancelPendingEnqueues()),
                builder.deadline(op)});
  replace(op);
}

bool dfops::lowerContainerOp(Operation *op) {
  return lowerIfOneOf<BarrierInsertManyOp, BarrierTakeManyOp, BarrierCloseOp,
                      BarrierReadySizeOp, BarrierIncompleteSizeOp, EnqueueOp,
                      EnqueueManyOp, DequeueOp, DequeueManyOp, DequeueUpToOp,
                      DequeuePaddedOp, QueueCloseOp, QueueSizeOp,
                      QueueIsClosedOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
