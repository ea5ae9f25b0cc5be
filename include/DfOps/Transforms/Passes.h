//===- Passes.h - Checks and transformations ------------------------------===//

#ifndef DFOPS_TRANSFORMS_PASSES_H
#define DFOPS_TRANSFORMS_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::dfops {

#define GEN_PASS_DECL
#include "DfOps/Transforms/Passes.h.inc"

/// `--dfops-check`: every rule that needs more than one op's verifier.
void buildCheckPipeline(OpPassManager &manager, StringRef defaultDevice = "");

/// `--dfops-optimize`: changes no result, error or order of shared accesses.
void buildOptimizePipeline(OpPassManager &manager);

/// The same, for a program that has just passed `buildCheckPipeline`.
void buildOptimizationOfCheckedProgram(OpPassManager &manager);

/// Whether it holds an op or a type of `async`.
bool usesAsync(Operation *root);

/// On a module whose placement is dissolved: its highest GPU ordinal, plus one.
inline constexpr StringLiteral kNumGpusAttr = "dfops_rt.num_gpus";

/// While it lives, the context reports warnings as errors.
class WarningsAsErrors {
public:
  explicit WarningsAsErrors(MLIRContext *context, bool &sawWarning);

private:
  ScopedDiagnosticHandler handler;
};

} // namespace mlir::dfops

#endif // DFOPS_TRANSFORMS_PASSES_H
