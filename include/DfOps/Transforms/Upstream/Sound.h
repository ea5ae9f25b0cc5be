//===- Sound.h - Keeping clear of the faults of the packaged MLIR ---------===//

#ifndef DFOPS_TRANSFORMS_UPSTREAM_SOUND_H
#define DFOPS_TRANSFORMS_UPSTREAM_SOUND_H

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::dfops {

/// Upstream counts no rounds in a signed loop that spans half of its type or
/// more, nor in an unsigned one whose step has its top bit set.
bool isMiscountedLoop(Operation *op);

/// `applyPatternsGreedily`, without the patterns and folders that give wrong
/// values.
LogicalResult applySoundPatterns(Operation *root, RewritePatternSet patterns,
                                 GreedyRewriteConfig config);

/// Makes `--canonicalize` and `--cse` the passes `--dfops-canonicalize` and
/// `--dfops-cse`. It must precede the registration of upstream's passes.
void registerStandInsForUpstreamPasses();

} // namespace mlir::dfops

#endif // DFOPS_TRANSFORMS_UPSTREAM_SOUND_H
