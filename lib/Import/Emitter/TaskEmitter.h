//===- TaskEmitter.h - A scheduled graph as code and tasks ----------------===//

#ifndef DFOPS_LIB_IMPORT_EMITTER_TASKEMITTER_H
#define DFOPS_LIB_IMPORT_EMITTER_TASKEMITTER_H

#include "../Graph/Schedule.h"
#include "../Ops/NodeBuilder.h"

namespace mlir::dfops::graph {

/// Builds a graph as its schedule says: the main task at the builder's
/// position, and the others as `dfops.spawn`. Returns its results.
FailureOr<Values> emitTasks(FileContext &file, TensorBuilder &builder,
                            const Graph &graph, const Schedule &schedule,
                            ValueRange arguments);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_EMITTER_TASKEMITTER_H
