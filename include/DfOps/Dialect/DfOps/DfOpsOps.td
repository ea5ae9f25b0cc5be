//===- DfOpsOps.td - All ops of the dialect -------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_DFOPSOPS_TD
#define DFOPS_DIALECT_DFOPS_DFOPSOPS_TD

include "DfOps/Dialect/DfOps/BarrierOps.td"
include "DfOps/Dialect/DfOps/ChannelOps.td"
include "DfOps/Dialect/DfOps/MutexOps.td"
include "DfOps/Dialect/DfOps/QueueOps.td"
include "DfOps/Dialect/DfOps/RegionOps.td"
include "DfOps/Dialect/DfOps/TaskOps.td"
include "DfOps/Dialect/DfOps/ValueOps.td"
include "DfOps/Dialect/DfOps/VariableOps.td"

#endif // DFOPS_DIALECT_DFOPS_DFOPSOPS_TD
