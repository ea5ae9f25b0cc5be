//===- Pruning.h - Which nodes of a function run --------------------------===//
//
// A stateful node that no result or control output needs runs or does not,
// depending on how TensorFlow comes to run its function.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_PRUNING_H
#define DFOPS_LIB_IMPORT_GRAPH_PRUNING_H

#include "Catalog.h"

namespace mlir::dfops::graph {

enum class Pruning : uint8_t {
  /// The body joins a step, or Grappler prunes it: only what its results and
  /// control outputs need is run.
  Needed,
  /// Nothing prunes it, so its stateful nodes run too.
  Stateful,
  /// Likewise, and nothing in it is inlined: it is run by the kernel of a call
  /// by name, an `If` or a `While`.
  InKernel,
};

/// How `callee` runs when `call`, in a body that runs as `caller`, calls it.
Pruning getPruning(const tf::NodeDef &call, Pruning caller,
                   const tf::FunctionDef &callee);

/// The names of the nodes that run whether or not a result needs them.
SmallVector<StringRef> getTargets(const tf::FunctionDef &function,
                                  Pruning pruning, const Catalog &catalog);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_PRUNING_H
