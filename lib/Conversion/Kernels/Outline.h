//===- Outline.h - Moving a linalg op into a function ---------------------===//

#ifndef DFOPS_LIB_CONVERSION_KERNELS_OUTLINE_H
#define DFOPS_LIB_CONVERSION_KERNELS_OUTLINE_H

#include "../Support/PassDetail.h"

#include "mlir/IR/IRMapping.h"

namespace mlir::dfops {

/// The linalg ops under `root` that are in no other.
SmallVector<linalg::LinalgOp> getOutermostKernels(Operation *root);

/// The op's operands, and what its body uses from outside.
SetVector<Value> getUsedValues(Operation *op);

/// Whether a kernel's body has no effect but loads.
bool onlyReads(Block &body);
/// Whether the op cannot fail, and uses only counted buffers. Bufferization has
/// then made sure that no round reads what another writes to an output.
bool isPlainKernel(linalg::LinalgOp op);

/// Tells LLVM what it may do with a function that holds only this op, or, for
/// none, only a call.
void describeKernel(func::FuncOp function, linalg::LinalgOp op);

/// A private function of some indices, and then of the values that it captures.
struct OutlinedKernel {
  enum class Buffers : uint8_t { AsTheyAre, AsObjects };

  /// Builds it where the builder stands, and moves the builder to the end of
  /// its body, before the return.
  OutlinedKernel(ImplicitLocOpBuilder &builder, StringRef name,
                 unsigned numIndices, ArrayRef<Value> used, Buffers buffers);

  func::FuncOp function;
  /// The used values that it cannot make again.
  SmallVector<Value> captures;
  /// From each used value to its stand-in.
  IRMapping inside;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_KERNELS_OUTLINE_H
