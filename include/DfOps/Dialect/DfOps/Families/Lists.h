//===- Lists.h - Lists of tensors -----------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/ListsTypes.h.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Lists.h.inc"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_H
