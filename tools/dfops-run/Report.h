//===- Report.h - Printing results and errors -----------------------------===//

#ifndef DFOPS_TOOLS_DFOPS_RUN_REPORT_H
#define DFOPS_TOOLS_DFOPS_RUN_REPORT_H

#include "HostTensor.h"

#include "llvm/Support/SourceMgr.h"

namespace mlir::dfops {

struct StepError {
  /// Takes over the error.
  explicit StepError(DfOpsError *error);

  llvm::StringRef getCodeName() const;

  DfOpsStatus code;
  std::string location, message;
};

/// JSON is Unicode, and names and strings may be any bytes.
std::string toUnicode(llvm::StringRef bytes);

/// Where a run-time location is in the program's text, if that is at hand.
llvm::SMLoc findLocation(llvm::StringRef location, llvm::SourceMgr &sources);

/// One line for each result: `name = value : type`, or less without a name.
void printResults(llvm::raw_ostream &stream, llvm::ArrayRef<HostTensor> results,
                  llvm::ArrayRef<std::string> names);
/// With the source line, if `sources` has it.
void printError(llvm::raw_ostream &stream, const StepError &error,
                llvm::SourceMgr &sources);
void printResultsAsJson(llvm::raw_ostream &stream,
                        llvm::ArrayRef<HostTensor> results);
void printErrorAsJson(llvm::raw_ostream &stream, const StepError &error);

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_DFOPS_RUN_REPORT_H
