//===- Importer.h - From graphs to functions ------------------------------===//

#ifndef DFOPS_LIB_IMPORT_EMITTER_IMPORTER_H
#define DFOPS_LIB_IMPORT_EMITTER_IMPORTER_H

#include "TaskEmitter.h"

#include "DfOps/Import/GraphDef.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::dfops::graph {

/// A library function is converted anew for each combination of argument types,
/// which is how ranks and shapes are inferred through it.
class Importer : public FileContext {
public:
  Importer(const tf::GraphDef &file, ModuleOp module);

  LogicalResult addStep(StringRef name, const Graph &graph,
                        const GraphImportOptions &options);

  FailureOr<Values> inlineFunction(TensorBuilder &builder, const Graph &callee,
                                   ValueRange arguments) override;
  FailureOr<Values> callFunction(TensorBuilder &builder, const Graph &callee,
                                 ValueRange arguments) override;

private:
  FailureOr<Values> build(TensorBuilder &builder, const Graph &graph,
                          ValueRange arguments);
  /// With `resultTypes`, the body may call the function itself.
  func::FuncOp specialize(Location loc, const Graph &callee,
                          TypeRange argumentTypes,
                          std::optional<SmallVector<Type>> resultTypes);

  MLIRContext *context;
  SymbolTable symbols;
  BlockingAnalysis blocking;
  DenseMap<const Graph *, std::unique_ptr<Schedule>> schedules;
  /// By function, and by a function type that has no results.
  DenseMap<std::pair<const Graph *, Type>, func::FuncOp> specializations;
  /// The functions that are being built.
  SmallVector<const Graph *> active;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_EMITTER_IMPORTER_H
