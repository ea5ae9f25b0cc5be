//===- ColdCode.h - Code that is not worth optimising ---------------------===//
//
// LLVM's optimiser takes milliseconds for each op of a graph, and more than
// linear time on a long function. Most of a large program runs once for each
// step, so it is cut into functions of bounded size that are compiled quickly,
// and its loops and tensor maths move into functions of their own that are
// compiled well.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_CONVERSION_TORUNTIME_COLDCODE_H
#define DFOPS_LIB_CONVERSION_TORUNTIME_COLDCODE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::dfops {

inline void markCold(func::FuncOp function) {
  // The conversion to the LLVM dialect hands this on.
  function->setAttr("optimize_none", UnitAttr::get(function.getContext()));
}

inline bool isCold(func::FuncOp function) {
  return function->hasAttr("optimize_none");
}

/// Such a kernel takes longer to optimise than to run often.
inline bool isTiny(linalg::LinalgOp op) {
  return !op.hasDynamicShape() &&
         llvm::product_of(op.getStaticLoopRanges()) <= 1024;
}

bool isLargeProgram(ModuleOp module);
void splitLargeProgram(ModuleOp module);

/// Marks the functions that have no loop and are not called from one.
void markColdFunctions(ModuleOp module);

/// The tiny kernels of cold functions, if there are too many to fuse and
/// bufferize each. It takes back the claim that an update fuses with one.
SmallVector<linalg::LinalgOp> findSwarm(ModuleOp module);
/// Once all else is lowered: makes each a call, on objects, of a function that
/// equal ones share.
void callSwarm(ModuleOp module, ArrayRef<linalg::LinalgOp> swarm);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_TORUNTIME_COLDCODE_H
