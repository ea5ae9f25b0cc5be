//===- Importer.h - From graphs to functions ------------------------------===//

#ifndef DFOPS_LIB_IMPORT_IMPORTER_H
#define DFOPS_LIB_IMPORT_IMPORTER_H

#include "ResourceNames.h"
#include "Schedule.h"
#include "TensorBuilder.h"

#include "DfOps/Import/GraphDef.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::dfops::graph {

/// A library function is converted anew for each combination of argument types,
/// which is how ranks and shapes are inferred through it.
class Importer {
public:
  Importer(GraphLibrary &library, ModuleOp module);

  LogicalResult addStep(StringRef name, const Graph &graph,
                        const GraphImportOptions &options);

  /// Builds the function's body in place.
  FailureOr<Values> inlineFunction(TensorBuilder &builder, StringRef name,
                                   ValueRange arguments);
  FailureOr<Values> callFunction(TensorBuilder &builder, StringRef name,
                                 ValueRange arguments);

  const GraphLibrary &library;
  const ResourceNames resources;

private:
  FailureOr<Values> build(TensorBuilder &builder, const Graph &graph,
                          ValueRange arguments);
  LogicalResult verifyArguments(Location loc, StringRef name,
                                ValueRange arguments) const;
  /// With `resultTypes`, the body may call the function itself.
  func::FuncOp specialize(Location loc, StringRef name, TypeRange argumentTypes,
                          std::optional<SmallVector<Type>> resultTypes);

  MLIRContext *context;
  SymbolTable symbols;
  BlockingAnalysis blocking;
  DenseMap<const Graph *, std::unique_ptr<Schedule>> schedules;
  /// By name, and by a function type that has no results.
  DenseMap<std::pair<StringRef, Type>, func::FuncOp> specializations;
  /// The functions that are being built.
  SmallVector<StringRef> active;
};

/// Builds a graph as its schedule says: the main task at the builder's
/// position, and the others as `dfops.spawn`. Returns its results.
FailureOr<Values> emitTasks(Importer &importer, TensorBuilder &builder,
                            const Graph &graph, const Schedule &schedule,
                            ValueRange arguments);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_IMPORTER_H
