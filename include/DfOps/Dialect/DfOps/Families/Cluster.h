//===- Cluster.h - What the hosts of a job do together --------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_CLUSTER_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_CLUSTER_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Cluster.h.inc"

namespace mlir::dfops::detail {
void registerCluster(Dialect &dialect);
} // namespace mlir::dfops::detail

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_CLUSTER_H
