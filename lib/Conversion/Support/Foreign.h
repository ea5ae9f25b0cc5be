//===- Foreign.h - Code and types that are not DfOps' own -----------------===//

#ifndef DFOPS_LIB_CONVERSION_SUPPORT_FOREIGN_H
#define DFOPS_LIB_CONVERSION_SUPPORT_FOREIGN_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class ConversionTarget;
class LLVMTypeConverter;
class RewritePatternSet;
} // namespace mlir

namespace mlir::dfops {

/// On a module that has more than the core ops. The passes for the rest do
/// nothing to any other.
inline constexpr StringLiteral kOpenAttr = "dfops_rt.open";
/// On a function that foreign code calls, with no task and no status. Its body
/// is one call.
inline constexpr StringLiteral kThunkAttr = "dfops_rt.thunk";
/// On a function without a body that never calls back.
inline constexpr StringLiteral kLeafAttr = "dfops_rt.leaf";

/// While it is lowered, the program's own memory has this space in place of the
/// default one, which is that of DfOps' counted buffers.
inline constexpr StringLiteral kOwnSpace = "dfops.own";
bool isOwnMemory(Type type);
/// Moves the memrefs of the default space into that one, or back.
void addOwnSpace(Operation *root);
void removeOwnSpace(Operation *root);

/// An op of another dialect that DfOps lowers by its interfaces.
bool isDownstreamOp(Operation *op);
/// Whether the type is or has in it one of DfOps, a handle or a linear value.
bool involvesDfOps(Type type);
/// Whether an error can branch out of the regions around the op.
bool canFailAt(Operation *op);

/// Whether the dialect has a `ConvertToLLVMPatternInterface` that DfOps uses.
bool bringsOwnLowering(Dialect *dialect);
/// Adds the conversions of `complex`, `ptr` and those dialects.
void populateForeignToLLVM(MLIRContext *context, ConversionTarget &target,
                           LLVMTypeConverter &converter,
                           RewritePatternSet &patterns);
void populatePtrToLLVM(LLVMTypeConverter &converter,
                       RewritePatternSet &patterns);

/// The stride of such elements in memory, unless LLVM has no such type. Strings
/// have 0.
std::optional<int64_t> getLayoutBytes(Type type);
/// Whether a task can capture or yield it as one `DfOpsValue`.
bool fitsSlot(Type type);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_SUPPORT_FOREIGN_H
