//===- OpTable.h - The TensorFlow ops that can be imported ----------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_OPTABLE_H
#define DFOPS_LIB_IMPORT_OPS_OPTABLE_H

#include "NodeBuilder.h"

namespace mlir::dfops::graph {

/// A `FlagLookup` over the table.
std::optional<unsigned> findOpFlags(StringRef op);

/// Checks the builder's node against its op, and converts it.
LogicalResult convertNode(NodeBuilder &builder);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_OPTABLE_H
