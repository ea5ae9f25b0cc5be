//===- Compile.h - From a module to native code ---------------------------===//

#ifndef DFOPS_DRIVER_COMPILE_H
#define DFOPS_DRIVER_COMPILE_H

#include "DfOps/Conversion/Passes.h"
#include "DfOps/ExecutionEngine/Jit.h"

namespace mlir::dfops {

struct CompileOptions {
  bool warningsAreErrors = false;
  bool optimize = true;
  /// The functions to compile, with what they call. Empty means the public
  /// ones.
  std::vector<std::string> entryPoints;
  LoweringOptions lowering;
  /// For the functions without a body that the process does not have.
  std::vector<std::string> sharedLibraries = {};
  /// Whether threads of the host may call at once. A call that could then lose
  /// an update runs as a whole, unless its function is among `concurrent`.
  bool callsOverlap = true;
  std::vector<std::string> concurrent = {};
  /// Whether the JIT keeps its code in the user's cache. The key does not cover
  /// the lowerings of other people's dialects.
  bool usesCache = false;
};

// Each of these changes the module, and emits diagnostics if it fails. The
// context must have what `registerDialects` adds.

/// Converts `ml_program` and `async`, runs every check, and isolates calls.
LogicalResult checkProgram(ModuleOp module, const CompileOptions &options = {});
/// Makes the options' entry points the only public functions.
LogicalResult selectEntryPoints(ModuleOp module, const CompileOptions &options);
/// Optimises a checked program, and lowers it to the LLVM dialect.
LogicalResult lowerProgram(ModuleOp module, const CompileOptions &options = {});

/// The last two, and then the JIT. Null on failure.
std::unique_ptr<Jit> compileCheckedProgram(ModuleOp module,
                                           CompileOptions options);
/// All of the above.
std::unique_ptr<Jit> compileProgram(ModuleOp module,
                                    const CompileOptions &options = {});

} // namespace mlir::dfops

#endif // DFOPS_DRIVER_COMPILE_H
