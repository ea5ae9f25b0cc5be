//===- Report.h - Printing the outcome of a step --------------------------===//

#ifndef DFOPS_TOOLS_DFOPS_RUN_REPORT_H
#define DFOPS_TOOLS_DFOPS_RUN_REPORT_H

#include "HostTensor.h"

#include "llvm/Support/SourceMgr.h"

namespace mlir::dfops {

struct StepError {
  DfOpsStatus code = DFOPS_OK;
  std::string location, message;
};

/// One line for each result: `name = value : type`, or less without a name.
void printResults(llvm::ArrayRef<HostTensor> results,
                  llvm::ArrayRef<std::string> names);
/// On standard error, with the source line if `sources` has it.
void printError(const StepError &error, llvm::SourceMgr &sources);

void printResultsAsJson(llvm::ArrayRef<HostTensor> results);
void printErrorAsJson(const StepError &error);

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_DFOPS_RUN_REPORT_H
