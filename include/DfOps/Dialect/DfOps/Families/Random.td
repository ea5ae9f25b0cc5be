//===- Random.td - The ops on random numbers ------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_TD
