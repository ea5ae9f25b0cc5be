//===- Queues.td - The ops on queues that pad, sort or shuffle ------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_TD
