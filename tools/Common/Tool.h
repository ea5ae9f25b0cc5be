//===- Tool.h - What the tools share --------------------------------------===//

#ifndef DFOPS_TOOLS_COMMON_TOOL_H
#define DFOPS_TOOLS_COMMON_TOOL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>

namespace mlir::dfops {

enum ExitStatus : uint8_t {
  kSucceeded = 0,
  kFailedAtRunTime = 1,
  kRefused = 2
};

/// Reads a program, or standard input for `-`, less a UTF-8 byte-order mark. On
/// failure, says why and returns null.
std::unique_ptr<llvm::MemoryBuffer> readProgram(llvm::StringRef path);

/// Runs `tool` on a stack that is large enough for deeply nested programs.
int runOnLargeStack(llvm::function_ref<int()> tool);

int optMain(int argc, char **argv);
int runMain(int argc, char **argv);

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_COMMON_TOOL_H
