//===- Optimize.h - LLVM's optimiser --------------------------------------===//

#ifndef DFOPS_LIB_EXECUTIONENGINE_OPTIMIZE_H
#define DFOPS_LIB_EXECUTIONENGINE_OPTIMIZE_H

namespace llvm {
class Module;
class TargetMachine;
class Triple;
} // namespace llvm

namespace mlir::dfops {

/// Whether optimised code may call `libmvec`.
bool hasVectorMaths(const llvm::Triple &triple);

/// Optimises fully for the target, except that `optnone` functions are only
/// tidied.
void optimize(llvm::Module &module, llvm::TargetMachine &machine);

} // namespace mlir::dfops

#endif // DFOPS_LIB_EXECUTIONENGINE_OPTIMIZE_H
