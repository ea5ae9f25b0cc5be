//===- Random.h - Random numbers ------------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

namespace mlir::dfops {
/// A position in a random stream: the halves of the counter, and the key.
RankedTensorType getStreamType(MLIRContext *context);
} // namespace mlir::dfops

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Random.h.inc"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_H
