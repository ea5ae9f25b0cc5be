//===- InitAll.h - Registration -------------------------------------------===//

#ifndef DFOPS_INITALL_H
#define DFOPS_INITALL_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::dfops {

/// Adds DfOps, the upstream dialects that its programs and its lowering use,
/// and their interface models.
void registerDialects(DialectRegistry &registry);

/// Registers each DfOps pass, and the pipelines `dfops-check`, `dfops-optimize`
/// and `dfops-lower-to-llvm`.
void registerPasses();

/// Both of the above: all that a compiler needs to use DfOps.
void registerAll(DialectRegistry &registry);

} // namespace mlir::dfops

#endif // DFOPS_INITALL_H
