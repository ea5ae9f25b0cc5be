//===- Memory.h - Loads and stores of the abstract run --------------------===//

#ifndef DFOPS_LIB_ANALYSIS_INTERPRETER_MEMORY_H
#define DFOPS_LIB_ANALYSIS_INTERPRETER_MEMORY_H

#include "Flow.h"

#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::dfops {

class MemoryInterpreter : protected FlowInterpreter {
protected:
  using FlowInterpreter::FlowInterpreter;

  /// Returns whether the op is a global, a view, a load or a store.
  bool visitMemoryOp(Operation *op);

private:
  /// What the integers after the operand select of it.
  const Term *getPlace(OpOperand &memory, size_t way);
  void visitView(ViewLikeOpInterface view);
  void visitAccess(OpOperand &memory, Access access);
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_ANALYSIS_INTERPRETER_MEMORY_H
