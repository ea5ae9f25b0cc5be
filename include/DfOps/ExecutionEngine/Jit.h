//===- Jit.h - Compiling a program for this process -----------------------===//

#ifndef DFOPS_EXECUTIONENGINE_JIT_H
#define DFOPS_EXECUTIONENGINE_JIT_H

#include "DfOps/Runtime/Session.h"

#include "mlir/IR/BuiltinOps.h"

#include <memory>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace mlir::dfops {

/// Object files for the host's CPU, which use each other.
using HostCode = std::vector<std::string>;

/// Compiles the output of `buildLowerToLLVMPipeline` on all cores. On failure,
/// emits a diagnostic.
FailureOr<HostCode> generateHostCode(ModuleOp lowered);

/// All about the host's CPU that its code depends on.
std::string describeHostCpu();

/// Native code for the host CPU. It must outlive the sessions that load it.
class Jit {
public:
  /// Compiles the output of `buildLowerToLLVMPipeline`. On failure, emits a
  /// diagnostic and returns null. Functions without a body come from the
  /// process or from the libraries, which stay loaded.
  static std::unique_ptr<Jit>
  create(ModuleOp lowered, ArrayRef<std::string> sharedLibraries = {});
  /// The same, from code that was generated for `source`, lowered or not.
  static std::unique_ptr<Jit> load(const HostCode &code, ModuleOp source,
                                   ArrayRef<std::string> sharedLibraries = {});
  ~Jit();

  const DfOpsModule &getModule() const { return *module; }

private:
  Jit(std::unique_ptr<llvm::orc::LLJIT> engine, const DfOpsModule *module);

  std::unique_ptr<llvm::orc::LLJIT> engine;
  const DfOpsModule *module;
};

} // namespace mlir::dfops

#endif // DFOPS_EXECUTIONENGINE_JIT_H
