//===- Strings.h - Strings ------------------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_STRINGS_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_STRINGS_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Strings.h.inc"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_STRINGS_H
