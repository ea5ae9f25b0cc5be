//===- CheckpointKeys.h - Which weight goes where -------------------------===//

#ifndef DFOPS_LIB_IMPORT_MODEL_CHECKPOINTKEYS_H
#define DFOPS_LIB_IMPORT_MODEL_CHECKPOINTKEYS_H

#include "../Formats/Proto.h"
#include "../Formats/SavedModelProto.h"

#include "mlir/IR/BuiltinOps.h"

namespace mlir::dfops::graph {

// The runtime's `DFOPS_MODEL_INIT` and `DFOPS_MODEL_FOLDER`.
inline constexpr const char *kInitName = "__saved_model_init_op",
                            *kFolderName = "__saved_model_folder";

/// Gives the handles in the module the keys from which the model's restore op
/// would assign their resources. That op itself is never run.
void addCheckpointKeys(const tf::model::MetaGraphDef &meta, ModuleOp module);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_MODEL_CHECKPOINTKEYS_H
