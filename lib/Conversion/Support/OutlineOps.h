//===- OutlineOps.h - Moving ops into a function --------------------------===//

#ifndef DFOPS_LIB_CONVERSION_SUPPORT_OUTLINEOPS_H
#define DFOPS_LIB_CONVERSION_SUPPORT_OUTLINEOPS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::dfops {

/// Moves consecutive ops into a new function, which is in no module yet, and
/// puts a call without a callee in their place. The values that `remake` picks
/// are made again on the other side, and not passed.
std::pair<func::FuncOp, func::CallOp>
outlineOps(ArrayRef<Operation *> ops, function_ref<bool(Value)> remake);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_SUPPORT_OUTLINEOPS_H
