//===- Feeds.h - The types of the tensors that are fed --------------------===//

#ifndef DFOPS_LIB_IMPORT_EMITTER_FEEDS_H
#define DFOPS_LIB_IMPORT_EMITTER_FEEDS_H

#include "../Ops/NodeBuilder.h"

#include "DfOps/Import/GraphDef.h"

namespace mlir::dfops::graph {

/// The type of the builder's node, which is an argument of a step. May refuse
/// it.
Type getFeedType(NodeBuilder &builder, const GraphImportOptions &options);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_EMITTER_FEEDS_H
