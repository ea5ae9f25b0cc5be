//===- Report.h - Printing results and errors -----------------------------===//

#ifndef DFOPS_TOOLS_DFOPS_RUN_REPORT_H
#define DFOPS_TOOLS_DFOPS_RUN_REPORT_H

#include "../Common/Tool.h"

#include "DfOps/Driver/Explore.h"

namespace mlir::dfops {

struct Reporter {
  /// Runs the job, and prints each step's result as it ends.
  ExitStatus run(const Job &job, RunOptions options, raw_ostream &results,
                 raw_ostream &errors) const;
  /// Prints the error of a job that could not start.
  ExitStatus refuseJob(llvm::Error error) const;

  /// For the lines that errors quote.
  llvm::SourceMgr &sources;
  bool json;
};

void printInterleaving(const Interleaving &interleaving, StringRef schedule);

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_DFOPS_RUN_REPORT_H
