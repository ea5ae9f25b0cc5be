//===- Claims.h - What the optimiser tells the lowering -------------------===//
//
// These attributes may be stored, edited or outdated by other passes, so the
// lowering checks each again.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_TRANSFORMS_OPTIMIZE_CLAIMS_H
#define DFOPS_TRANSFORMS_OPTIMIZE_CLAIMS_H

#include "DfOps/Analysis/Queries/Events.h"

namespace mlir::dfops {

/// On an access: a mutex keeps all others from its variable meanwhile.
inline constexpr StringLiteral kExclusiveAttr = "dfops.exclusive";
/// The ops that act only on variables whose every use holds the guard.
SetVector<Operation *> findExclusiveOps(const EventAnalysis &analysis);

/// On an update: compute the operand element by element, into the variable.
inline constexpr StringLiteral kFusedAttr = "dfops.fused";
bool canFuseUpdate(Operation *op);
/// The tensor before the casts that only forget its shape, for their one user.
Value skipLooseningCasts(Value tensor);

} // namespace mlir::dfops

#endif // DFOPS_TRANSFORMS_OPTIMIZE_CLAIMS_H
