//===- Calls.h - Making the abstract run ----------------------------------===//

#ifndef DFOPS_ANALYSIS_INTERPRETER_CALLS_H
#define DFOPS_ANALYSIS_INTERPRETER_CALLS_H

#include "DfOps/Analysis/Interpreter/Run.h"

namespace mlir::dfops {

/// Runs each entry point. The module must pass the single-consumer check.
void interpret(Operation *module, AbstractRun &result);

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_INTERPRETER_CALLS_H
