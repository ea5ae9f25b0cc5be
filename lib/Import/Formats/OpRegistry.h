//===- OpRegistry.h - TensorFlow's definitions of its ops -----------------===//

#ifndef DFOPS_LIB_IMPORT_FORMATS_OPREGISTRY_H
#define DFOPS_LIB_IMPORT_FORMATS_OPREGISTRY_H

#include "Proto.h"

namespace mlir::dfops::graph {

/// Null if TensorFlow has no such op. Of one that cannot be imported, this has
/// only the outputs and whether it is stateful.
const tf::OpDef *findRegisteredOp(StringRef name);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_FORMATS_OPREGISTRY_H
