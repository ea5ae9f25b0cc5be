//===- Ownership.h - Which uses consume a linear value --------------------===//

#ifndef DFOPS_ANALYSIS_FACTS_OWNERSHIP_H
#define DFOPS_ANALYSIS_FACTS_OWNERSHIP_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/DenseSet.h"

namespace mlir::dfops {

/// Tells uses that consume a lock, temporary or task from those that borrow it.
///
/// Branches and returns move every linear value, and calls move locks and
/// tasks. A function takes over a temporary if it consumes it anywhere, and
/// otherwise borrows it. A select consumes nothing: its result stands for the
/// operand that it picks.
class Ownership {
public:
  explicit Ownership(Operation *module);

  bool consumes(OpOperand &use) const;
  /// Whether some use inside the region consumes the value, or a select of it.
  bool isConsumedIn(Value value, Region &region) const;
  /// Whether the value is an argument that its function only borrows.
  bool isBorrowedArgument(Value value) const;
  /// Whether the task takes over a linear value that its body uses.
  bool movesInto(Value captured, SpawnOp spawn) const;

private:
  /// The argument that a call's operand becomes, if the callee has a body.
  Value getCalleeArgument(OpOperand &use) const;

  mutable SymbolTableCollection symbols;
  /// Temporaries that are consumed somewhere.
  DenseSet<Value> consumed;
};

/// The linear values that are used in the region and defined outside it.
SmallVector<Value> getCapturedLinearValues(Region &region);

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_FACTS_OWNERSHIP_H
