//===- Selective.h - Passes that skip most of a large program -------------===//

#ifndef DFOPS_LIB_CONVERSION_TORUNTIME_SELECTIVE_H
#define DFOPS_LIB_CONVERSION_TORUNTIME_SELECTIVE_H

#include "mlir/Pass/Pass.h"

namespace mlir::dfops {

/// Runs the pass on the module, or, if that has cold functions, on each
/// function that is hot or has an op of this kind. The pass must take any op.
std::unique_ptr<Pass> skipColdCodeWithout(bool (*isWanted)(Operation *),
                                          std::unique_ptr<Pass> pass);

/// Runs the pass on the module, if that has an op of this kind.
std::unique_ptr<Pass> skipModuleWithout(bool (*isWanted)(Operation *),
                                        std::unique_ptr<Pass> pass);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_TORUNTIME_SELECTIVE_H
