//===- Dialect.h - DfOps for users of MLIR's C API --------------*- C -*-===//

#ifndef DFOPS_C_DIALECT_H
#define DFOPS_C_DIALECT_H

#include "dfops-c/Compiler.h"

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(DfOps, dfops);

/// Adds DfOps and the upstream dialects, and registers the passes and
/// pipelines.
DFOPS_EXPORT void dfopsRegisterAll(MlirDialectRegistry registry);

/// As `dfopsCompileFile`, on a copy of the module. No other thread may use its
/// context meanwhile.
DFOPS_EXPORT DfOpsError *dfopsCompileModule(MlirModule module, int64_t numFlags,
                                            const char *const *flags,
                                            DfOpsProgram **program);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_C_DIALECT_H
