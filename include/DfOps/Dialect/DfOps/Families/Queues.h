//===- Queues.h - Queues that pad, sort or shuffle ------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Queues.h.inc"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_H
