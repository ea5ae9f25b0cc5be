//===- Proto.h - TensorFlow's messages ------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_FORMATS_PROTO_H
#define DFOPS_LIB_IMPORT_FORMATS_PROTO_H

#include "GraphDef.pb.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::dfops::graph {

namespace tf = ::dfops_tf;

/// Starts an error that names its place, for the callee to finish.
using Complain = function_ref<InFlightDiagnostic()>;

/// On failure, emits a diagnostic.
LogicalResult parseGraphDef(llvm::MemoryBufferRef file, tf::GraphDef &graph,
                            MLIRContext *context);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_FORMATS_PROTO_H
