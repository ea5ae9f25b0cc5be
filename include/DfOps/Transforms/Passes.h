//===- Passes.h - Checks and transformations ------------------------------===//

#ifndef DFOPS_TRANSFORMS_PASSES_H
#define DFOPS_TRANSFORMS_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::dfops {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "DfOps/Transforms/Passes.h.inc"

/// `--dfops-check`: every rule that needs more than one op's verifier.
void buildCheckPipeline(OpPassManager &manager);

/// While it lives, the context reports warnings as errors.
class WarningsAsErrors {
public:
  explicit WarningsAsErrors(MLIRContext *context, bool &sawWarning);

private:
  ScopedDiagnosticHandler handler;
};

} // namespace mlir::dfops

#endif // DFOPS_TRANSFORMS_PASSES_H
