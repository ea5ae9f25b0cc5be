//===- Lists.h - TensorLists and optionals --------------------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_LISTS_LISTS_H
#define DFOPS_LIB_IMPORT_OPS_LISTS_LISTS_H

#include "../OpInfo.h"

namespace mlir::dfops::graph {

/// How to import a node that applies an op on tensors to a list, or null.
const OpInfo *findListOverload(const NodeBuilder &node);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_LISTS_LISTS_H
