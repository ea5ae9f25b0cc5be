//===- Signature.h - A node's inputs and results, against its op ----------===//

#ifndef DFOPS_LIB_IMPORT_OPS_SIGNATURE_H
#define DFOPS_LIB_IMPORT_OPS_SIGNATURE_H

#include "NodeBuilder.h"
#include "OpInfo.h"

namespace mlir::dfops::graph {

/// Checks the inputs against `info.signature`, and reads each ref that is used
/// as a value.
void prepareInputs(NodeBuilder &b, const OpInfo &info);

/// These check the number and the dtypes of the tensors against TensorFlow's
/// definition of the op. An attribute that only repeats them may be left out.
void verifyInputs(NodeBuilder &b);
void verifyResults(NodeBuilder &b);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_SIGNATURE_H
