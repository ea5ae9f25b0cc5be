//===- Slices.h - Writing parts of a variable -----------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_SLICES_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_SLICES_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Slices.h.inc"

namespace mlir::dfops::detail {
void registerSlices(Dialect &dialect);
} // namespace mlir::dfops::detail

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_SLICES_H
