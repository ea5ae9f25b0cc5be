//===- Report.cpp - Printing the outcome of a step ------------------------===//

#include "Report.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace mlir::dfops;

static std::string format(const DLTensor &tensor) {
  std::string text;
  auto append = [](void *context, DfOpsString part) {
    static_cast<std::string *>(context)->append(part.data, part.size);
  };
  if (DfOpsError *error = dfopsFormatTensor(&tensor, append, &text)) {
    dfopsErrorDestroy(error);
    throw std::bad_alloc();
  }
  return text;
}

void mlir::dfops::printResults(raw_ostream &stream,
                               ArrayRef<HostTensor> results,
                               ArrayRef<std::string> names) {
  for (auto [result, name] : zip_equal(results, names))
    stream << name << (name.empty() ? "" : " = ") << format(result.get())
           << " : " << result.describeType() << "\n";
}

StepError::StepError(DfOpsError *error)
    : code(dfopsErrorCode(error)), location(dfopsErrorLocation(error)),
      message(dfopsErrorMessage(error)) {
  dfopsErrorDestroy(error);
}

StringRef StepError::getCodeName() const {
  return stringifyErrorCode(ErrorCode(code));
}

SMLoc mlir::dfops::findLocation(StringRef location, SourceMgr &sources) {
  unsigned line = 0, column = 0;
  if (sources.getNumBuffers() &&
      !mlir::isBytecode(*sources.getMemoryBuffer(1)) &&
      location.consume_front(
          sources.getMemoryBuffer(1)->getBufferIdentifier()) &&
      location.consume_front(":") && !location.consumeInteger(10, line) &&
      location.consume_front(":") && !location.getAsInteger(10, column))
    return sources.FindLocForLineAndColumn(1, line, column);
  return {};
}

void mlir::dfops::printError(raw_ostream &stream, const StepError &error,
                             SourceMgr &sources) {
  std::string text = (error.getCodeName() + ": " + error.message).str();
  if (SMLoc loc = findLocation(error.location, sources); loc.isValid())
    sources.PrintMessage(stream, loc, SourceMgr::DK_Error, text);
  else
    SMDiagnostic(error.location, SourceMgr::DK_Error, text)
        .print(nullptr, stream);
}

std::string mlir::dfops::toUnicode(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

static void writeElement(json::OStream &json, const HostTensor &tensor,
                         int64_t position) {
  DLTensor scalar = tensor.get();
  if (tensor.getDType() == DFOPS_STRING) {
    DfOpsString text = static_cast<DfOpsString *>(scalar.data)[position];
    return json.value(toUnicode({text.data, size_t(text.size)}));
  }
  scalar.ndim = 0;
  scalar.byte_offset = position * scalar.dtype.bits / 8;
  std::string text = format(scalar);
  if (text == "nan" || text.ends_with("inf"))
    json.value(text);
  else
    json.rawValue(text);
}

void mlir::dfops::printResultsAsJson(raw_ostream &stream,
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

void mlir::dfops::printErrorAsJson(raw_ostream &stream,
                                   const StepError &error) {
  json::OStream json(stream);
  json.object([&] {
    json.attribute("error", convertToCamelFromSnakeCase(
                                error.getCodeName(), /*capitalizeFirst=*/true));
    json.attribute("message",
                   toUnicode(error.location.empty()
                                 ? error.message
                                 : error.location + ": " + error.message));
  });
  stream << "\n";
}
