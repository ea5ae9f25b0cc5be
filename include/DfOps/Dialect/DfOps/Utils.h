//===- Utils.h - Small helpers of several passes --------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_UTILS_H
#define DFOPS_DIALECT_DFOPS_UTILS_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

namespace mlir::dfops {

/// Moves a body without its terminator to before `op`. Returns what it yields.
SmallVector<Value> inlineBody(Region &body, Operation *op);

/// Puts the blocks of each region of a DfOps op that has several into one
/// `scf.execute_region`.
void makeRegionsSingleBlocks(Operation *op);

/// Whether the op's regions, if any, compute one element of a tensor.
bool isElementOp(Operation *op);

} // namespace mlir::dfops

#endif // DFOPS_DIALECT_DFOPS_UTILS_H
