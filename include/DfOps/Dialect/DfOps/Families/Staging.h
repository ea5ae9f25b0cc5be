//===- Staging.h - Staging areas ------------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_STAGING_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_STAGING_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/StagingTypes.h.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Staging.h.inc"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_STAGING_H
