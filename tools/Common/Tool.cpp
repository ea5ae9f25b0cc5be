//===- Tool.cpp - What the tools share ------------------------------------===//

#include "Tool.h"

#include "DfOps/Driver/Load.h"

#include "llvm/Support/WithColor.h"

using namespace mlir::dfops;

ExitStatus mlir::dfops::refuse(llvm::Error error) {
  llvm::WithColor::error() << llvm::toString(std::move(error)) << "\n";
  return kRefused;
}

[[noreturn]] static void exitForLackOfMemory() {
  std::fputs("error: out of memory while compiling the program\n", stderr);
  std::_Exit(kRefused);
}

ExitIfOutOfMemory::ExitIfOutOfMemory() {
  std::set_new_handler(exitForLackOfMemory);
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { exitForLackOfMemory(); });
}

ExitIfOutOfMemory::~ExitIfOutOfMemory() {
  std::set_new_handler(nullptr);
  llvm::remove_bad_alloc_error_handler();
}

int mlir::dfops::runTool(int (*tool)(int, char **), int argc, char **argv) {
  int status = 0;
  runOnLargeStack([&] { status = tool(argc, argv); });
  return status;
}
