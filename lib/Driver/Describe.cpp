//===- Describe.cpp - The runtime's strings, tasks and sites --------------===//

#include "DfOps/Driver/Describe.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

std::string mlir::dfops::toUnicode(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

std::string mlir::dfops::nameTask(int64_t number) {
  return number > 0 ? "task " + std::to_string(number) : "main";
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
