//===- ParallelKernels.h - Bodies of `parallel` that become GPU kernels ---===//

#ifndef DFOPS_LIB_TRANSFORMS_PLACEMENT_PARALLELKERNELS_H
#define DFOPS_LIB_TRANSFORMS_PLACEMENT_PARALLELKERNELS_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

namespace mlir::dfops {

/// Inlines what each body calls, moves its handles out, and refuses what a
/// kernel cannot do.
LogicalResult prepareParallelKernels(ArrayRef<ParallelOp> kernels,
                                     SymbolTable &symbols);

} // namespace mlir::dfops

#endif // DFOPS_LIB_TRANSFORMS_PLACEMENT_PARALLELKERNELS_H
