//===- Compiler.h - Compiling programs from C -------------------*- C -*-===//
//
// `DfOps/Runtime/Session.h` runs the result, and states the conventions. A
// program that is refused gives `DFOPS_INVALID_ARGUMENT`, with the diagnostics
// as the message.
//
// `flags` are spelt as for `dfops-run`: `--step=S`, `--tags=T`, `--werror`,
// `--no-optimize`, `--no-cache`, `--shared-libs=A,B`, `--gpu=MODE` and
// `--default-device=D`. `--feed=TENSOR` is as for `dfops-opt`, and `--observe`
// prepares the code for `DfOps/Runtime/Observe.h`. `--concurrent=S` lets the
// calls of one function overlap, and `--calls-in-turn` promises that none do.
// Without a `--step`, all public functions, or all signatures of a model, are
// compiled.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_C_COMPILER_H
#define DFOPS_C_COMPILER_H

#include "DfOps/Runtime/Session.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Native code, which must outlive the sessions that load it.
typedef struct DfOpsProgram DfOpsProgram;

/// `path` may also be the folder of a SavedModel.
DFOPS_EXPORT DfOpsError *dfopsCompileFile(const char *path, int64_t numFlags,
                                          const char *const *flags,
                                          DfOpsProgram **program);
/// `name` is shown in locations, and its extension tells a graph from MLIR.
DFOPS_EXPORT DfOpsError *
dfopsCompileSource(const char *name, DfOpsString source, int64_t numFlags,
                   const char *const *flags, DfOpsProgram **program);
/// Does nothing with null.
DFOPS_EXPORT void dfopsProgramDestroy(DfOpsProgram *program);

DFOPS_EXPORT const DfOpsModule *dfopsProgramModule(const DfOpsProgram *program);
/// The text of the warnings, or empty.
DFOPS_EXPORT const char *dfopsProgramWarnings(const DfOpsProgram *program);
/// The tensor of a graph, or the input of a signature, that an argument of a
/// step feeds, or null.
DFOPS_EXPORT const char *dfopsProgramFeedName(const DfOpsProgram *program,
                                              const char *step,
                                              int64_t argument);
/// Likewise, what a result fetches.
DFOPS_EXPORT const char *dfopsProgramFetchName(const DfOpsProgram *program,
                                               const char *step,
                                               int64_t result);
/// For `dfopsInstanceStartModel`. Null if the program is no SavedModel.
DFOPS_EXPORT const char *dfopsProgramModelFolder(const DfOpsProgram *program);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_C_COMPILER_H
