//===- Random.h - Random numbers ------------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Random.h.inc"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_H
