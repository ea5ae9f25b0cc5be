//===- Tables.h - Lookup tables -------------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

namespace mlir::dfops {

enum class TableKind : uint8_t { Static, Mutable, Dense };

/// Why a dense table cannot have these settings, or null.
const char *findDenseTableProblem(ArrayAttr emptyKey, ArrayAttr deletedKey,
                                  int64_t numBuckets, float maxLoadFactor);

} // namespace mlir::dfops

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/TablesTypes.h.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Tables.h.inc"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_H
