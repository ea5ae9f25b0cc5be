//===- Load.h - From a file to a module -----------------------------------===//

#ifndef DFOPS_DRIVER_LOAD_H
#define DFOPS_DRIVER_LOAD_H

#include "DfOps/Import/GraphDef.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::dfops {

using Source = std::unique_ptr<llvm::MemoryBuffer>;

/// Drops a UTF-8 byte-order mark, and refuses what is too large or, as text,
/// nested too deeply to parse.
llvm::Expected<Source> prepareSource(Source source);

/// Reads and prepares a file, the graph of a SavedModel's folder, or standard
/// input for `-`.
llvm::Expected<Source> readSource(StringRef path);

/// Reads MLIR, which it adds to `sources`, or a graph if the source's name says
/// so. On failure, emits diagnostics and returns null.
OwningOpRef<ModuleOp> parseProgram(Source source,
                                   const GraphImportOptions &options,
                                   llvm::SourceMgr &sources,
                                   MLIRContext *context);

/// The SavedModel that the module is to be started from, or empty. The module
/// must not be lowered yet.
std::string getModelFolder(ModuleOp module);

/// Tells the checks that a checkpoint may fill any resource of the module.
void expectRestore(ModuleOp module);

/// Runs `work` on a stack that is large enough for any program that loads.
void runOnLargeStack(function_ref<void()> work);

} // namespace mlir::dfops

#endif // DFOPS_DRIVER_LOAD_H
