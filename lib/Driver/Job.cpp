//===- Job.cpp - Running the steps on a new session -----------------------===//

#include "Job.h"

using namespace mlir;
using namespace mlir::dfops;

static DfOpsError *configure(DfOpsSession *session, RunSettings &settings) {
  auto forward = [](void *context, const DfOpsEvent *event) {
    static_cast<RunSettings *>(context)->observe(*event);
    return DFOPS_OK;
  };
  if (settings.observe)
    dfopsSessionObserve(session, forward, &settings);
  if (settings.dropsPrints)
    dfopsSessionRedirectPrint(session, [](void *, DfOpsString) {}, nullptr);
  return settings.schedule ? dfopsSessionSchedule(session, *settings.schedule)
                           : nullptr;
}

static DfOpsError *runStep(const Job &job, DfOpsInstance *instance,
                           const Step &step, raw_ostream &stream) {
  const DfOpsFunction &function =
      *dfopsModuleFindFunction(&job.module, step.function.c_str());
  auto arguments =
      llvm::map_to_vector(step.arguments, [](const HostTensor &argument) {
        return argument.get();
      });
  SmallVector<DLManagedTensor *> outputs(function.numResults);
  if (DfOpsError *error = dfopsInstanceCall(
          instance, function.name, std::ssize(arguments), arguments.data(),
          function.numResults, outputs.data()))
    return error;
  try {
    std::vector<HostTensor> results;
    for (auto [i, output] : llvm::enumerate(outputs))
      results.emplace_back(DfOpsDType(function.resultTypes[i].dtype), output);
    job.json ? printResultsAsJson(stream, results)
             : printResults(stream, results, step.resultNames);
  } catch (const std::bad_alloc &) {
    return dfopsErrorCreate(DFOPS_RESOURCE_EXHAUSTED, "",
                            "the results are too large to print");
  }
  return nullptr;
}

ExitStatus Job::run(RunSettings settings) const {
  DfOpsSession *session = nullptr;
  DfOpsInstance *instance = nullptr;
  DfOpsError *refusal = dfopsSessionCreate(&session);
  std::unique_ptr<DfOpsSession, decltype(&dfopsSessionDestroy)> owner(
      session, dfopsSessionDestroy);
  if (refusal || (refusal = configure(session, settings)) ||
      (refusal = dfopsSessionLoad(session, &module, &instance))) {
    printError(llvm::errs(), StepError(refusal), sources);
    return kRefused;
  }
  ExitStatus status = kSucceeded;
  for (const Step &step : steps) {
    if (DfOpsError *failure =
            runStep(*this, instance, step, settings.results)) {
      status = kFailedAtRunTime;
      StepError error(failure);
      printError(settings.errors, error, sources);
      if (json)
        printErrorAsJson(settings.results, error);
      if (settings.onError)
        settings.onError(error);
    }
    settings.results.flush();
    if (status != kSucceeded && !keepGoing)
      break;
  }
  return status;
}
