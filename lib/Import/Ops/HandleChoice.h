//===- HandleChoice.h - One of several handles, chosen at run time --------===//

#ifndef DFOPS_LIB_IMPORT_OPS_HANDLECHOICE_H
#define DFOPS_LIB_IMPORT_OPS_HANDLECHOICE_H

#include "NodeBuilder.h"

namespace mlir::dfops::graph {

/// For a node that `choosesHandle`.
void convertHandleChoice(NodeBuilder &b);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_HANDLECHOICE_H
