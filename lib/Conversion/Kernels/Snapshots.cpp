//===- Snapshots.cpp - Updates that read their own variable ---------------===//
//
// In `m += (g - m) * rate`, the value that was read from `m` is alive during
// the update, which would therefore copy the variable first.
//
//===----------------------------------------------------------------------===//

#include "../Support/RuntimeBuilder.h"
#include "../ToRuntime/ColdCode.h"
#include "Outline.h"

#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_SPARESNAPSHOTSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// After the task and the site.
static constexpr unsigned kVariable = 2, kSnapshot = 3;

/// Whether, from `begin` on, the kernel alone uses the value or a view of it,
/// and reads each element only in the round that writes it. Whatever else may
/// hold the tensor has a reference of its own, which the runtime sees.
static bool diesIn(Value value, Operation *begin, linalg::LinalgOp kernel,
                   bool isWhole) {
  return llvm::all_of(value.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<rt::ViewOp, ViewLikeOpInterface>(user))
      return llvm::all_of(user->getResults(), [&](Value view) {
        return diesIn(view, begin, kernel,
                      isWhole && isa<rt::ViewOp, memref::CastOp>(user));
      });
    if (user == kernel)
      return isWhole && kernel.getMatchingIndexingMap(&use) ==
                            kernel.getIndexingMapsArray().back();
    Operation *peer = begin->getBlock()->findAncestorOpInBlock(*user);
    return isa<memref::DimOp>(user) || (peer && peer->isBeforeInBlock(begin));
  });
}

static rt::CallOp getCall(Value buffer, const RuntimeFunction &callee) {
  while (auto cast = buffer.getDefiningOp<memref::CastOp>())
    buffer = cast.getSource();
  auto view = buffer.getDefiningOp<rt::ViewOp>();
  auto call = view ? view.getSource().getDefiningOp<rt::CallOp>() : nullptr;
  return call && call.getCallee() == callee.name ? call : nullptr;
}

static void spareSnapshot(linalg::LinalgOp kernel) {
  rt::CallOp begin = kernel.getNumDpsInits() == 1
                         ? getCall(kernel.getDpsInits().front(),
                                   DFOPS_RUNTIME(dfopsVariableBeginUpdate))
                         : nullptr;
  if (!begin)
    return;
  for (Value input : kernel.getDpsInputs()) {
    rt::CallOp read = getCall(input, DFOPS_RUNTIME(dfopsVariableRead));
    if (read && read->getBlock() == begin->getBlock() &&
        read.getOperand(kVariable) == begin.getOperand(kVariable) &&
        diesIn(read.getOutputs().front(), begin, kernel, /*isWhole=*/true))
      return begin.setOperand(kSnapshot, read.getOutputs().front());
  }
}

namespace {
struct SpareSnapshotsPass
    : dfops::impl::SpareSnapshotsPassBase<SpareSnapshotsPass> {
  void runOnOperation() override {
    for (linalg::LinalgOp kernel : getOutermostKernels(getOperation()))
      // A tiny one stays inline, where LLVM would see the overlap and not
      // vectorise.
      if (!isTiny(kernel) && isPlainKernel(kernel))
        spareSnapshot(kernel);
  }
};
} // namespace
