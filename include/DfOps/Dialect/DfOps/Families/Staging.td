//===- Staging.td - The ops on staging areas ------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_STAGING_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_STAGING_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"
include "DfOps/Dialect/DfOps/Families/StagingTypes.td"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_STAGING_TD
