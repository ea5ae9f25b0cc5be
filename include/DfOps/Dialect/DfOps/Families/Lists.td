//===- Lists.td - The ops on lists of tensors -----------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"
include "DfOps/Dialect/DfOps/Families/ListsTypes.td"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_TD
