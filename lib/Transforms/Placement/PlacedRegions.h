//===- PlacedRegions.h - From marks in locations to `dfops.on` ------------===//

#ifndef DFOPS_LIB_TRANSFORMS_PLACEMENT_PLACEDREGIONS_H
#define DFOPS_LIB_TRANSFORMS_PLACEMENT_PLACEDREGIONS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::dfops {

/// Puts each computation that is marked as on a GPU into a `dfops.on`, unless a
/// region places it already.
void wrapMarkedOps(Operation *root);

/// The work of `--dfops-upgrade-placement`.
void upgradePlacement(ModuleOp module);

} // namespace mlir::dfops

#endif // DFOPS_LIB_TRANSFORMS_PLACEMENT_PLACEDREGIONS_H
