//===- Job.h - Running the steps on a new session -------------------------===//

#ifndef DFOPS_TOOLS_DFOPS_RUN_JOB_H
#define DFOPS_TOOLS_DFOPS_RUN_JOB_H

#include "../Common/Tool.h"
#include "Report.h"
#include "Steps.h"

#include "DfOps/Runtime/Observe.h"

namespace mlir::dfops {

/// What differs between runs of one job.
struct RunSettings {
  llvm::raw_ostream &results, &errors;
  std::optional<uint64_t> schedule = {};
  function_ref<void(const DfOpsEvent &)> observe = {};
  function_ref<void(const StepError &)> onError = {};
  bool dropsPrints = false;
};

struct Job {
  ExitStatus run(RunSettings settings) const;

  const DfOpsModule &module;
  ArrayRef<Step> steps;
  llvm::SourceMgr &sources;
  bool json, keepGoing;
};

inline StringRef toStringRef(DfOpsString text) {
  return {text.data, size_t(text.size)};
}

/// Steps run one at a time, so every call of the host is the main task.
inline std::string nameTask(int64_t number) {
  return number > 0 ? "task " + std::to_string(number) : "main";
}

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_DFOPS_RUN_JOB_H
