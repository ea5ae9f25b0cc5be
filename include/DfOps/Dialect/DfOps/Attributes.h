//===- Attributes.h - The dialect's attributes on other ops ---------------===//

#ifndef DFOPS_DIALECT_DFOPS_ATTRIBUTES_H
#define DFOPS_DIALECT_DFOPS_ATTRIBUTES_H

#include "llvm/ADT/StringRef.h"

namespace mlir::dfops {

/// On a handle: the key that a checkpoint must have for its resource, and the
/// slice of that tensor, as in TensorFlow's `shape_and_slices`. Even an empty
/// key tells the checks that the host may fill the resource first.
inline constexpr llvm::StringLiteral kCheckpointKeyAttr =
                                         "dfops.checkpoint_key",
                                     kCheckpointSliceAttr =
                                         "dfops.checkpoint_slice";
/// On a write of memory: it may race with others.
inline constexpr llvm::StringLiteral kAllowLostUpdatesAttr =
    "dfops.allow_lost_updates";
/// On a module: the folder of the SavedModel that has its weights and assets.
inline constexpr llvm::StringLiteral kSavedModelAttr = "dfops.saved_model";

} // namespace mlir::dfops

#endif // DFOPS_DIALECT_DFOPS_ATTRIBUTES_H
