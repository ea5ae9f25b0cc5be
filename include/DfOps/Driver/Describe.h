//===- Describe.h - The runtime's strings, tasks and sites ----------------===//

#ifndef DFOPS_DRIVER_DESCRIBE_H
#define DFOPS_DRIVER_DESCRIBE_H

#include "DfOps/Runtime/Session.h"

#include "llvm/Support/SourceMgr.h"

namespace mlir::dfops {

inline llvm::StringRef toStringRef(DfOpsString text) {
  return {text.data, size_t(text.size)};
}

/// JSON is Unicode, and names and strings may be any bytes.
std::string toUnicode(llvm::StringRef bytes);

/// Steps run one at a time, so every call of the host is the main task.
std::string nameTask(int64_t number);

/// Where a run-time location is in the program's text, if that is at hand.
llvm::SMLoc findLocation(llvm::StringRef location, llvm::SourceMgr &sources);

} // namespace mlir::dfops

#endif // DFOPS_DRIVER_DESCRIBE_H
