//===- Queues.h - Queues that pad, sort or shuffle ------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

namespace mlir::dfops {
/// The first of a queue's settings, as `DfOpsQueueOrder` has it.
inline constexpr int64_t kByPriority = 1, kShuffled = 2;
} // namespace mlir::dfops

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Queues.h.inc"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_H
