//===- Tables.h - Lookup tables -------------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/TablesTypes.h.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Tables.h.inc"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_H
