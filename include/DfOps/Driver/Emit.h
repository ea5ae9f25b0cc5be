//===- Emit.h - Writing an object file and its header ---------------------===//

#ifndef DFOPS_DRIVER_EMIT_H
#define DFOPS_DRIVER_EMIT_H

#include "DfOps/Driver/Compile.h"

namespace mlir::dfops {

/// Lowers a checked program, and writes `NAME.o` to `path` and `NAME.h` beside
/// it. `cpu` is as for `emitObject`. On failure, emits diagnostics.
LogicalResult writeObjectAndHeader(ModuleOp module,
                                   const CompileOptions &options,
                                   StringRef path, StringRef cpu = "generic");

} // namespace mlir::dfops

#endif // DFOPS_DRIVER_EMIT_H
