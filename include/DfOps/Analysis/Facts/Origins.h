//===- Origins.h - Which resource a value is ------------------------------===//

#ifndef DFOPS_ANALYSIS_FACTS_ORIGINS_H
#define DFOPS_ANALYSIS_FACTS_ORIGINS_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::dfops {

/// All that a handle, lock, temporary or task may be. A lock is its mutex.
struct Origins {
  /// Results of ops that name or make one, in any function, and arguments of
  /// the value's own function.
  llvm::SmallSetVector<Value, 2> sources;
  /// Whether it may also be something that the analysis cannot follow.
  bool unknown = false;
};

/// Follows values back through branches, selects, tasks and calls.
class OriginAnalysis {
public:
  explicit OriginAnalysis(Operation *) {}

  Origins get(Value value);

private:
  /// Records `value` as a source, or adds where it comes from to `reached`.
  void step(Value value, Origins &origins, SetVector<Value> &reached);
  void stepIntoCall(OpResult result, Origins &origins,
                    SetVector<Value> &reached);

  SymbolTableCollection symbols;
  DenseMap<Value, Origins> cache;
};

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_FACTS_ORIGINS_H
