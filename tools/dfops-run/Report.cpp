//===- Report.cpp - Printing the outcome of a step ------------------------===//

#include "Report.h"

#include "DfOps/Driver/Describe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace mlir::dfops;

/// One line for each result: `name = value : type`, or less without a name.
static void printResults(raw_ostream &stream, ArrayRef<HostTensor> results,
                         ArrayRef<std::string> names) {
  for (auto [result, name] : zip_equal(results, names))
    stream << name << (name.empty() ? "" : " = ") << result.format() << " : "
           << result.describeType() << "\n";
}

/// With the source line, if `sources` has it.
static void printError(raw_ostream &stream, const RunError &error,
                       SourceMgr &sources) {
  std::string text = (error.getCodeName() + ": " + error.text).str();
  if (SMLoc loc = findLocation(error.location, sources); loc.isValid())
    sources.PrintMessage(stream, loc, SourceMgr::DK_Error, text);
  else
    SMDiagnostic(error.location, SourceMgr::DK_Error, text)
        .print(nullptr, stream);
}

static void writeElement(json::OStream &json, const HostTensor &tensor,
                         int64_t position) {
  if (tensor.getDType() == DFOPS_STRING)
    return json.value(toUnicode(
        toStringRef(static_cast<DfOpsString *>(tensor.get().data)[position])));
  std::string text = tensor.formatElement(position);
  if (text == "nan" || text.ends_with("inf"))
    json.value(text);
  else
    json.rawValue(text);
}

static void printResultsAsJson(raw_ostream &stream,
                               ArrayRef<HostTensor> results) {
  json::OStream json(stream);
  json.object([&] {
    json.attributeArray("values", [&] {
      for (const HostTensor &result : results) {
        json.object([&] {
          json.attribute("dtype", getNumPyName(result.getDType()));
          json.attribute("shape", json::Array(result.getShape()));
          json.attributeArray("data", [&] {
            for (int64_t i = 0, count = result.getNumElements(); i < count; ++i)
              writeElement(json, result, i);
          });
        });
      }
    });
  });
  stream << "\n";
}

static void printErrorAsJson(raw_ostream &stream, const RunError &error) {
  json::OStream json(stream);
  json.object([&] {
    json.attribute("error", convertToCamelFromSnakeCase(
                                error.getCodeName(), /*capitalizeFirst=*/true));
    json.attribute("message",
                   toUnicode(error.location.empty()
                                 ? error.text
                                 : error.location + ": " + error.text));
  });
  stream << "\n";
}

ExitStatus Reporter::run(const Job &job, RunOptions options,
                         raw_ostream &results, raw_ostream &errors) const {
  ExitStatus status = kSucceeded;
  auto print = [&](const StepResult &result) {
    if (result.error) {
      status = kFailedAtRunTime;
      printError(errors, *result.error, sources);
      if (json)
        printErrorAsJson(results, *result.error);
    } else if (json) {
      printResultsAsJson(results, result.values);
    } else {
      printResults(results, result.values, result.step.resultNames);
    }
    results.flush();
  };
  if (Error error = job.run(print, options))
    return refuseJob(std::move(error));
  return status;
}

ExitStatus Reporter::refuseJob(Error error) const {
  handleAllErrors(std::move(error), [&](const RunError &refusal) {
    printError(errs(), refusal, sources);
  });
  return kRefused;
}

void mlir::dfops::printInterleaving(const Interleaving &interleaving,
                                    StringRef schedule) {
  raw_ostream &stream = errs();
  stream << "The interleaving of --schedule=" << schedule << ":\n";
  if (uint64_t count = interleaving.getNumEarlierLines())
    stream << "  (" << count
           << " earlier lines; --trace shows the whole run)\n";
  size_t taskWidth = 0, locationWidth = 0;
  for (const Interleaving::Line &line : interleaving.getLines()) {
    taskWidth = std::max(taskWidth, line.task.size());
    locationWidth = std::max(locationWidth, line.location.size());
  }
  for (const Interleaving::Line &line : interleaving.getLines())
    stream << "  " << left_justify(line.task, taskWidth + 2)
           << left_justify(line.location, locationWidth + 2) << line.text
           << "\n";
}
