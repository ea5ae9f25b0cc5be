//===- Report.cpp - Printing the outcome of a step ------------------------===//

#include "Report.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace mlir::dfops;

static std::string format(const DfOpsTensor &tensor, DfOpsDType dtype) {
  std::string text;
  auto append = [](void *context, const char *part, int64_t size) {
    static_cast<std::string *>(context)->append(part, size);
  };
  if (dfopsTensorFormat(&tensor, dtype, append, &text) != DFOPS_OK)
    report_bad_alloc_error("a result is too large to print");
  return text;
}

void mlir::dfops::printResults(ArrayRef<HostTensor> results,
                               ArrayRef<std::string> names) {
  for (auto [result, name] : zip_equal(results, names))
    outs() << name << (name.empty() ? "" : " = ")
           << format(*result.get(), result.getDType()) << " : "
           << result.describeType() << "\n";
}

static StringRef getCodeName(const StepError &error) {
  return stringifyErrorCode(ErrorCode(error.code));
}

void mlir::dfops::printError(const StepError &error, SourceMgr &sources) {
  std::string text = (getCodeName(error) + ": " + error.message).str();
  StringRef position = error.location;
  unsigned line = 0, column = 0;
  SMLoc loc;
  if (sources.getNumBuffers() &&
      position.consume_front(
          sources.getMemoryBuffer(1)->getBufferIdentifier()) &&
      position.consume_front(":") && !position.consumeInteger(10, line) &&
      position.consume_front(":") && !position.getAsInteger(10, column))
    loc = sources.FindLocForLineAndColumn(1, line, column);
  if (loc.isValid())
    sources.PrintMessage(loc, SourceMgr::DK_Error, text);
  else
    SMDiagnostic(error.location, SourceMgr::DK_Error, text)
        .print(nullptr, errs());
}

/// JSON is Unicode, and names and strings may be any bytes.
static std::string toUnicode(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

static void writeElement(json::OStream &json, const HostTensor &tensor,
                         int64_t position) {
  if (tensor.getDType() == DFOPS_STRING) {
    int64_t size = 0;
    const char *bytes = dfopsTensorString(tensor.get(), position, &size);
    return json.value(toUnicode({bytes, size_t(size)}));
  }
  DfOpsTensor scalar = {};
  scalar.data = static_cast<char *>(tensor.get()->data) +
                position * tensor.get()->elementSize;
  std::string text = format(scalar, tensor.getDType());
  if (text == "nan" || text.ends_with("inf"))
    json.value(text);
  else
    json.rawValue(text);
}

void mlir::dfops::printResultsAsJson(ArrayRef<HostTensor> results) {
  json::OStream json(outs());
  json.object([&] {
    json.attributeArray("values", [&] {
      for (const HostTensor &result : results) {
        json.object([&] {
          json.attribute("dtype", getNumPyName(result.getDType()));
          json.attribute("shape", json::Array(result.getShape()));
          json.attributeArray("data", [&] {
            for (int64_t i = 0, count = dfopsNumElements(result.get());
                 i < count; ++i)
              writeElement(json, result, i);
          });
        });
      }
    });
  });
  outs() << "\n";
}

void mlir::dfops::printErrorAsJson(const StepError &error) {
  json::OStream json(outs());
  json.object([&] {
    json.attribute("error", convertToCamelFromSnakeCase(
                                getCodeName(error), /*capitalizeFirst=*/true));
    json.attribute("message",
                   toUnicode(error.location.empty()
                                 ? error.message
                                 : error.location + ": " + error.message));
  });
  outs() << "\n";
}
