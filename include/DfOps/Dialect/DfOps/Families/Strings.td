//===- Strings.td - The ops on strings ------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_STRINGS_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_STRINGS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_STRINGS_TD
