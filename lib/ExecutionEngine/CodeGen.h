//===- CodeGen.h - What the JIT and object files share --------------------===//

#ifndef DFOPS_EXECUTIONENGINE_CODEGEN_H
#define DFOPS_EXECUTIONENGINE_CODEGEN_H

#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
namespace orc {
class JITTargetMachineBuilder;
} // namespace orc
} // namespace llvm

namespace mlir::dfops {

void initializeHostTarget();

/// First gives the builder the settings that all generated code needs.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createMachine(llvm::orc::JITTargetMachineBuilder &builder);

/// On failure, emits a diagnostic and returns null.
std::unique_ptr<llvm::Module> translate(ModuleOp lowered,
                                        llvm::LLVMContext &context);

/// Whether optimised code may call `libmvec`.
bool hasVectorMaths(const llvm::TargetMachine &machine);

/// Writes an object file. It optimises fully for the target, except that
/// `optnone` functions are only tidied. The result needs only the runtime and
/// the C libraries.
llvm::Error compile(llvm::Module &module, llvm::TargetMachine &machine,
                    llvm::raw_pwrite_stream &stream);

/// In `HostCode`: calls the program's constructors, if it has any.
inline constexpr StringLiteral kConstructorName = "dfops.construct";

} // namespace mlir::dfops

#endif // DFOPS_EXECUTIONENGINE_CODEGEN_H
