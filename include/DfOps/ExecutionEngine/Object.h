//===- Object.h - Compiling ahead of time ---------------------------------===//

#ifndef DFOPS_EXECUTIONENGINE_OBJECT_H
#define DFOPS_EXECUTIONENGINE_OBJECT_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::dfops {

/// A C identifier that resembles the text.
std::string toIdentifier(StringRef text);

/// Writes a C header for the entry points of a program that is not yet lowered.
/// `prefix` is an identifier; the module is `PREFIX_module`.
void emitHeader(ModuleOp program, StringRef prefix, raw_ostream &stream);

/// Writes position-independent code for the output of
/// `buildLowerToLLVMPipeline`. `cpu` is LLVM's name for a CPU of the host's
/// architecture, `generic` or `native`. On failure, emits a diagnostic.
LogicalResult emitObject(ModuleOp lowered, StringRef prefix, StringRef cpu,
                         llvm::raw_pwrite_stream &stream);

/// For `LoweringOptions`. `cpu` is as above.
unsigned getVectorBits(StringRef cpu);

} // namespace mlir::dfops

#endif // DFOPS_EXECUTIONENGINE_OBJECT_H
