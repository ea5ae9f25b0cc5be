//===- Expansions.h - Ops whose lowering upstream gets wrong --------------===//

#ifndef DFOPS_LIB_TRANSFORMS_UPSTREAM_EXPANSIONS_H
#define DFOPS_LIB_TRANSFORMS_UPSTREAM_EXPANSIONS_H

#include "mlir/IR/Operation.h"

namespace mlir::dfops {

// If the op is of its kind and would be lowered wrongly, each of these changes
// or replaces it.
void expandControlFlow(Operation *op);
void expandArithmetic(Operation *op);

} // namespace mlir::dfops

#endif // DFOPS_LIB_TRANSFORMS_UPSTREAM_EXPANSIONS_H
