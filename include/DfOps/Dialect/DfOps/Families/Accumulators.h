//===- Accumulators.h - Accumulators --------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORS_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORS_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/AccumulatorsTypes.h.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Accumulators.h.inc"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORS_H
