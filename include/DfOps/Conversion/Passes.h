//===- Passes.h - The steps of the lowering -------------------------------===//

#ifndef DFOPS_CONVERSION_PASSES_H
#define DFOPS_CONVERSION_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::dfops {

#define GEN_PASS_DECL
#include "DfOps/Conversion/Passes.h.inc"

struct LoweringOptions {
  /// For traces and explored schedules: see `DfOps/Runtime/Observe.h`.
  bool observe = false;
  /// For variables and maths that name no device. Empty means the host.
  std::string defaultDevice;
  EmbedKernelsPassOptions gpu;
  /// For `--dfops-lower`: functions and branches stay in `func` and `cf`.
  bool forHost = false;
  /// Of the CPU that will run the code. It changes no result.
  unsigned vectorBits = 256;
};

/// Attributes of LLVM on a function: no round of its loops, or of its innermost
/// ones, reads or writes what another round writes.
inline constexpr StringLiteral kIndependentRounds = "dfops-independent",
                               kIndependentInnerRounds =
                                   "dfops-inner-independent";

/// The path of the library that GPU kernels are linked with, or empty.
std::string findLibdevice();

/// `--dfops-lower-to-llvm`: checks a program and lowers it to the LLVM dialect.
/// Its public functions on values become the entry points of `dfops_module`.
void buildLowerToLLVMPipeline(OpPassManager &manager,
                              const LoweringOptions &options = {});

/// The same, for a program that has just passed `buildCheckPipeline`. With
/// `optimize`, the passes of `--dfops-optimize` run once it is placed.
void buildLoweringOfCheckedProgram(OpPassManager &manager,
                                   const LoweringOptions &options = {},
                                   bool optimize = false);

} // namespace mlir::dfops

#endif // DFOPS_CONVERSION_PASSES_H
