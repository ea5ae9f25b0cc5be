//===- Tool.h - What the tools share --------------------------------------===//

#ifndef DFOPS_TOOLS_COMMON_TOOL_H
#define DFOPS_TOOLS_COMMON_TOOL_H

#include "llvm/Support/Error.h"

namespace mlir::dfops {

enum ExitStatus : uint8_t {
  kSucceeded = 0,
  kFailedAtRunTime = 1,
  kRefused = 2
};

/// Prints the error.
ExitStatus refuse(llvm::Error error);

/// While it lives, a lack of memory ends the process with a message: LLVM
/// cannot recover from one.
class ExitIfOutOfMemory {
public:
  ExitIfOutOfMemory();
  ~ExitIfOutOfMemory();
};

/// Runs one of the functions below on a large stack.
int runTool(int (*tool)(int, char **), int argc, char **argv);

int optMain(int argc, char **argv);
int runMain(int argc, char **argv);

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_COMMON_TOOL_H
