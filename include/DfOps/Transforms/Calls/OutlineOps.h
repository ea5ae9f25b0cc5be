//===- OutlineOps.h - Moving ops into a function --------------------------===//

#ifndef DFOPS_TRANSFORMS_CALLS_OUTLINEOPS_H
#define DFOPS_TRANSFORMS_CALLS_OUTLINEOPS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::dfops {

/// Moves consecutive ops into a new function, which is in no module yet, and
/// puts a call without a callee in their place. The values that `remake` picks
/// are made again on the other side, and not passed. `leading` are the first
/// arguments, used or not.
std::pair<func::FuncOp, func::CallOp>
outlineOps(ArrayRef<Operation *> ops, function_ref<bool(Value)> remake,
           ValueRange leading = {});

/// Values that are cheaper to make again than to pass.
bool isRemade(Value value);

/// Keeps one of each set of outlined functions that differ only in locations.
class DistinctFunctions {
public:
  DistinctFunctions(ModuleOp module, StringRef prefix)
      : module(module), prefix(prefix) {}

  /// Adds the function to the module, unless an equal one is there, which it
  /// then returns. The call follows.
  func::FuncOp add(func::FuncOp function, func::CallOp call);

private:
  ModuleOp module;
  StringRef prefix;
  size_t count = 0;
  DenseMap<llvm::hash_code, SmallVector<func::FuncOp, 1>> byHash;
};

} // namespace mlir::dfops

#endif // DFOPS_TRANSFORMS_CALLS_OUTLINEOPS_H
