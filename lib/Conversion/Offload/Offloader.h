//===- Offloader.h - Linalg ops become GPU kernels ------------------------===//

#ifndef DFOPS_LIB_CONVERSION_OFFLOAD_OFFLOADER_H
#define DFOPS_LIB_CONVERSION_OFFLOAD_OFFLOADER_H

#include "../Kernels/Loops.h"
#include "../Kernels/Outline.h"

namespace mlir::dfops {

/// Sets the loops' positions, so that neighbours differ in the last.
void unflatten(LoopBuilder &builder, ArrayRef<unsigned> loops, Value flat);

/// A counted buffer of these sizes.
Value allocateBuffer(LoopBuilder &host, ArrayRef<Value> sizes, Type element);

/// Builds, before the op, the launches that replace it.
class Offloader {
public:
  Offloader(ModuleOp module, unsigned &numKernels, unsigned gpu)
      : module(module), numKernels(numKernels), gpu(gpu) {}

  void offload(linalg::LinalgOp op);

private:
  /// Builds one thread's work, before a copy of the op.
  using Thread = function_ref<void(LoopBuilder &, Value index, IRMapping &)>;

  void launchCopy(LoopBuilder &host, Value numThreads, ValueRange written,
                  Thread thread);
  void launchKernels(linalg::LinalgOp op);

  // Each of these returns false if the op is not of its kind.

  /// cuBLAS multiplies, if it is installed.
  bool tryProduct(linalg::LinalgOp op);
  /// A warp or a block for each element of the output.
  bool tryReduction(linalg::LinalgOp op);
  /// A thread for each 16 bytes.
  bool tryElementwise(linalg::LinalgOp op);
  /// A thread for each element of the outputs, which runs the other loops.
  void launchByOutputs(linalg::LinalgOp op);

  /// Returns the op that reduces a partial result of each block into the op's
  /// output.
  linalg::LinalgOp reduceToPartials(linalg::LinalgOp op);
  Value copyAsMatrices(LoopBuilder &host, OpOperand *operand,
                       ArrayRef<unsigned> loops);

  ModuleOp module;
  unsigned &numKernels;
  unsigned gpu;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_OFFLOAD_OFFLOADER_H
