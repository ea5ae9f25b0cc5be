//===- Accumulators.td - The ops on accumulators --------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORS_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"
include "DfOps/Dialect/DfOps/Families/AccumulatorsTypes.td"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORS_TD
