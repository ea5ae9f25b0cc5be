//===- Queues.cpp - Queues that pad, sort or shuffle ----------------------===//

#include "DfOps/Dialect/DfOps/Families/Queues.h"

#include "../Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

SmallVector<int64_t> PriorityQueueOp::getSettings() { return {kByPriority}; }

LogicalResult PriorityQueueOp::verify() {
  Type first = getType().getComponentTypes().front();
  if (hasRankZero(first) && getElementTypeOrSelf(first).isSignlessInteger(64))
    return success();
  return emitOpError() << "needs the priority, an i64, as its first component, "
                          "not "
                       << first;
}

SmallVector<int64_t> ShuffleQueueOp::getSettings() {
  return {kShuffled, int64_t(getMinAfterDequeue()), int64_t(getSeed()),
          int64_t(getSeed2())};
}

LogicalResult ShuffleQueueOp::verify() {
  // No bound is the largest number here.
  if (getMinAfterDequeue() < getCapacity())
    return success();
  return emitOpError() << "needs a 'min_after_dequeue' below its capacity of "
                       << getCapacity() << ", not " << getMinAfterDequeue();
}

LogicalResult DequeuePaddedOp::inferReturnTypes(MLIRContext *,
                                                std::optional<Location> loc,
                                                Adaptor adaptor,
                                                SmallVectorImpl<Type> &types) {
  auto queue = dyn_cast<QueueType>(adaptor.getQueue().getType());
  if (!queue)
    return emitOptionalError(loc, "'dfops.dequeue_padded' takes a queue");
  for (Type component : queue.getComponentTypes()) {
    if (isa<UnrankedTensorType>(component))
      return emitOptionalError(
          loc, "padding a batch needs components of known rank, unlike ",
          component);
    types.push_back(getBatchType(component));
  }
  return success();
}

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Queues.cpp.inc"

void DfOpsDialect::registerQueues() {
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Queues.cpp.inc"
      >();
}
