//===- Job.cpp - Running the steps on a new session -----------------------===//

#include "DfOps/Driver/Job.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Runtime/Cluster.h"

#include "llvm/ADT/ScopeExit.h"

using namespace mlir;
using namespace mlir::dfops;

char RunError::ID;

RunError::RunError(DfOpsError *error)
    : code(dfopsErrorCode(error)), location(dfopsErrorLocation(error)),
      text(dfopsErrorMessage(error)) {
  dfopsErrorDestroy(error);
}

StringRef RunError::getCodeName() const {
  return stringifyErrorCode(ErrorCode(code));
}

void RunError::log(raw_ostream &stream) const {
  stream << location << (location.empty() ? "" : ": ") << getCodeName() << ": "
         << text;
}

std::error_code RunError::convertToErrorCode() const {
  return llvm::inconvertibleErrorCode();
}

static DfOpsError *configure(DfOpsSession *session, RunOptions &options) {
  auto forward = [](void *context, const DfOpsEvent *event) {
    static_cast<RunOptions *>(context)->observe(*event);
    return DFOPS_OK;
  };
  if (options.observe)
    dfopsSessionObserve(session, forward, &options);
  if (options.dropsPrints)
    dfopsSessionRedirectPrint(session, [](void *, DfOpsString) {}, nullptr);
  if (options.search)
    return dfopsSessionSearch(session, options.search);
  if (!options.order.empty())
    return dfopsSessionReplay(session, options.order.c_str());
  return options.schedule ? dfopsSessionSchedule(session, *options.schedule)
                          : nullptr;
}

static StepResult runStep(const DfOpsModule &module, DfOpsInstance *instance,
                          const Step &step) {
  // The call reports a function that is missing.
  const DfOpsFunction *function =
      dfopsModuleFindFunction(&module, step.function.c_str());
  auto arguments =
      llvm::map_to_vector(step.arguments, [](const HostTensor &argument) {
        return argument.get();
      });
  SmallVector<DLManagedTensor *> outputs(function ? function->numResults : 0);
  if (DfOpsError *error = dfopsInstanceCall(
          instance, step.function.c_str(), std::ssize(arguments),
          arguments.data(), std::ssize(outputs), outputs.data()))
    return {step, {}, RunError(error)};
  std::vector<HostTensor> values;
  for (auto [i, output] : llvm::enumerate(outputs))
    values.emplace_back(DfOpsDType(function->resultTypes[i].dtype), output);
  return {step, std::move(values), std::nullopt};
}

llvm::Error Job::run(function_ref<void(const StepResult &)> report,
                     RunOptions options) const {
  DfOpsSession *session = nullptr;
  DfOpsInstance *instance = nullptr;
  DfOpsError *refusal = dfopsSessionCreate(&session);
  std::unique_ptr<DfOpsSession, decltype(&dfopsSessionDestroy)> owner(
      session, dfopsSessionDestroy);
  if (watchSession)
    watchSession(session);
  llvm::scope_exit unwatch([&] {
    if (watchSession)
      watchSession(nullptr);
  });
  if (refusal || (refusal = configure(session, options)) ||
      (!cluster.empty() &&
       (refusal = dfopsSessionSetCluster(session, cluster.c_str()))) ||
      (refusal = dfopsSessionLoad(session, &module, &instance)))
    return llvm::make_error<RunError>(refusal);
  if (watchCluster)
    watchCluster(session);
  llvm::scope_exit unwatchCluster([&] {
    if (watchCluster)
      watchCluster(nullptr);
  });
  if (!dfopsSessionIsFirstHost(session))
    return (refusal = dfopsSessionServe(session))
               ? llvm::make_error<RunError>(refusal)
               : llvm::Error::success();
  if ((!model.empty() &&
       (refusal = dfopsInstanceStartModel(instance, model.c_str()))) ||
      (!restore.empty() &&
       (refusal = dfopsSessionRestore(session, restore.c_str(), -1))))
    return llvm::make_error<RunError>(refusal);
  for (const Step &step : steps) {
    bool hasFailed = true;
    try {
      StepResult result = runStep(module, instance, step);
      // What the step has printed through C comes before its results.
      std::fflush(stdout);
      report(result);
      hasFailed = result.error.has_value();
    } catch (const std::bad_alloc &) {
      report(
          {step,
           {},
           RunError(dfopsErrorCreate(DFOPS_RESOURCE_EXHAUSTED, "",
                                     "the results are too large to print"))});
    }
    if (hasFailed && !keepGoing)
      return llvm::Error::success();
  }
  if (DfOpsError *error =
          save.empty() ? nullptr : dfopsSessionSave(session, save.c_str(), -1))
    report({Step(), {}, RunError(error)});
  return llvm::Error::success();
}
