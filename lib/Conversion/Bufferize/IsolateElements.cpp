//===- IsolateElements.cpp - Elements that write a tensor from outside ----===//
//
// Upstream's bufferization takes the body of `tensor.generate` or a linalg op
// to run once, and so would let one element write a tensor that the next reads.
//
//===----------------------------------------------------------------------===//

#include "../Support/PassDetail.h"

#include "mlir/Transforms/RegionUtils.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_ISOLATEELEMENTSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;

static void copyWrittenTensors(Operation *op) {
  if (!dfops::isElementOp(op) || op->getNumRegions() == 0)
    return;
  auto findWriter = [&](Operation *inner) {
    return WalkResult(
        failure(inner != op && isa<DestinationStyleOpInterface>(inner)));
  };
  if (!op->walk(findWriter).wasInterrupted())
    return;
  visitUsedValuesDefinedAbove(op->getRegions(), [](OpOperand *use) {
    auto type = dyn_cast<RankedTensorType>(use->get().getType());
    if (!type || isa<tensor::ExtractOp, tensor::DimOp>(use->getOwner()))
      return;
    OpBuilder builder(use->getOwner());
    use->set(bufferization::AllocTensorOp::create(
        builder, use->getOwner()->getLoc(), type, ValueRange(), use->get()));
  });
}

namespace {
struct IsolateElementsPass
    : dfops::impl::IsolateElementsPassBase<IsolateElementsPass> {
  void runOnOperation() override { getOperation().walk(copyWrittenTensors); }
};
} // namespace
