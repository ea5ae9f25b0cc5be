//===- Library.h - Device code that DfOps supplies ------------------------===//

#ifndef DFOPS_LIB_CONVERSION_GPUMODULE_LIBRARY_H
#define DFOPS_LIB_CONVERSION_GPUMODULE_LIBRARY_H

#include <string>

namespace mlir::dfops {

/// MLIR text of the functions that kernels call in place of the runtime, and of
/// `@begin(task, fault)` and `@end(task, status)`, which surround a thread.
std::string getDeviceLibrary();

/// The size of what those take as the task.
inline constexpr int kDeviceTaskWords = 6;

/// A function `@name` for a `dfopsStorageKey`, as kernels are once errors are
/// lowered.
std::string getStorageKernel(int64_t key, const std::string &name);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_GPUMODULE_LIBRARY_H
