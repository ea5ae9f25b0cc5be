//===- Reference.td - All that the reference describes --------------------===//

include "DfOps/Dialect/DfOps/DfOpsOps.td"
include "DfOps/Dialect/DfOps/Families/Accumulators.td"
include "DfOps/Dialect/DfOps/Families/Cluster.td"
include "DfOps/Dialect/DfOps/Families/Lists.td"
include "DfOps/Dialect/DfOps/Families/Queues.td"
include "DfOps/Dialect/DfOps/Families/Random.td"
include "DfOps/Dialect/DfOps/Families/Slices.td"
include "DfOps/Dialect/DfOps/Families/Staging.td"
include "DfOps/Dialect/DfOps/Families/Strings.td"
include "DfOps/Dialect/DfOps/Families/Tables.td"
