//===- SavedModelProto.h - The messages of a SavedModel -------------------===//

#ifndef DFOPS_LIB_IMPORT_FORMATS_SAVEDMODELPROTO_H
#define DFOPS_LIB_IMPORT_FORMATS_SAVEDMODELPROTO_H

#include "SavedModel.pb.h"

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::dfops::graph {

bool holdsSavedModel(llvm::MemoryBufferRef file);

/// On failure, emits a diagnostic.
LogicalResult parseSavedModel(llvm::MemoryBufferRef file,
                              tf::model::SavedModel &model,
                              MLIRContext *context);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_FORMATS_SAVEDMODELPROTO_H
