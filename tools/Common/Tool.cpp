//===- Tool.cpp - What the tools share ------------------------------------===//

#include "Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/thread.h"

using namespace llvm;

std::unique_ptr<MemoryBuffer> mlir::dfops::readProgram(StringRef path) {
  if (sys::fs::exists(path + "/saved_model.pb") ||
      sys::fs::exists(path + "/saved_model.pbtxt")) {
    WithColor::error() << path
                       << " is a SavedModel, which is not supported; save the "
                          "GraphDef of one of its functions instead\n";
    return nullptr;
  }
  ErrorOr<std::unique_ptr<MemoryBuffer>> file =
      MemoryBuffer::getFileOrSTDIN(path);
  if (!file) {
    WithColor::error() << "cannot read " << path << ": "
                       << file.getError().message() << "\n";
    return nullptr;
  }
  if (StringRef text = (*file)->getBuffer(); text.consume_front("\xEF\xBB\xBF"))
    return MemoryBuffer::getMemBufferCopy(text, (*file)->getBufferIdentifier());
  return std::move(*file);
}

int mlir::dfops::runOnLargeStack(function_ref<int()> tool) {
  constexpr unsigned kStackBytes = 256U << 20;
  int status = 0;
  thread(std::optional(kStackBytes), [&] { status = tool(); }).join();
  return status;
}
