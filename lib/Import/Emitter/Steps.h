//===- Steps.h - The steps of a parsed graph ------------------------------===//

#ifndef DFOPS_LIB_IMPORT_EMITTER_STEPS_H
#define DFOPS_LIB_IMPORT_EMITTER_STEPS_H

#include "../Formats/Proto.h"

#include "DfOps/Import/GraphDef.h"

namespace mlir::dfops::graph {

/// Those that an import builds with.
void loadDialects(MLIRContext *context);

/// As `importGraphDef`, once those are loaded.
OwningOpRef<ModuleOp> importSteps(const tf::GraphDef &graphDef,
                                  const GraphImportOptions &options,
                                  MLIRContext *context);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_EMITTER_STEPS_H
