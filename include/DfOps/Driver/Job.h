//===- Job.h - Running the steps on a new session -------------------------===//

#ifndef DFOPS_DRIVER_JOB_H
#define DFOPS_DRIVER_JOB_H

#include "DfOps/Driver/Steps.h"
#include "DfOps/Runtime/Observe.h"

namespace mlir::dfops {

/// An error of the runtime.
struct RunError : llvm::ErrorInfo<RunError> {
  /// Takes over the error.
  explicit RunError(DfOpsError *error);

  /// `invalid_argument` and so on.
  StringRef getCodeName() const;

  void log(raw_ostream &stream) const override;
  std::error_code convertToErrorCode() const override;
  static char ID;

  DfOpsStatus code;
  std::string location, text;
};

struct StepResult {
  const Step &step;
  /// Empty if the step failed.
  std::vector<HostTensor> values;
  std::optional<RunError> error;
};

/// What differs between runs of one job. All but the prints need code that was
/// compiled with `LoweringOptions::observe`.
struct RunOptions {
  /// Runs one task at a time, in the order that this seed decides.
  std::optional<uint64_t> schedule = {};
  /// Is called on any thread.
  function_ref<void(const DfOpsEvent &)> observe = {};
  bool dropsPrints = false;
  /// In place of a seed: the order of an outcome, or the search that gives one.
  std::string order = {};
  DfOpsSearch *search = nullptr;
};

struct Job {
  /// Gives `report` the result of each step as it ends, and then an error if it
  /// throws `std::bad_alloc`. Fails, with a `RunError`, only if no step can
  /// start: when there is no GPU, for example. A save that fails is reported as
  /// a last step. After a step that fails, only `keepGoing` saves.
  llvm::Error run(function_ref<void(const StepResult &)> report,
                  RunOptions options = {}) const;

  const DfOpsModule &module;
  ArrayRef<Step> steps;
  /// Whether the steps after one that fails still run.
  bool keepGoing = false;
  /// The folder of a SavedModel, and the prefixes of the checkpoints before and
  /// after the steps. Empty for none.
  std::string model = {}, restore = {}, save = {};
  /// Is given each run's session when it is new, and null before it ends, so
  /// that another thread can cancel it. It may throw for a new one.
  function_ref<void(DfOpsSession *)> watchSession = {};
  /// As `ps:1,worker:2`, or empty. Under `mpirun`, the processes after the
  /// first run no step and report nothing.
  std::string cluster = {};
  /// Is given the session once it has joined that, and null before it ends.
  function_ref<void(DfOpsSession *)> watchCluster = {};
};

} // namespace mlir::dfops

#endif // DFOPS_DRIVER_JOB_H
