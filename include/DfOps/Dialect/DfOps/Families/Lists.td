//===- Lists.td - The ops on lists, arrays and stacks ---------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_TD

include "DfOps/Dialect/DfOps/Families/ArrayOps.td"
include "DfOps/Dialect/DfOps/Families/ListOps.td"
include "DfOps/Dialect/DfOps/Families/StackOps.td"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_TD
