//===- HoistHandles.cpp - One handle, outside of loops --------------------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_HOISTHANDLESPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// The outermost loop that the handle can leave, or null. It stays in its task,
/// and in the `on` or `colocate_with` that may place its resource.
static Operation *findLoopToLeave(Operation *handle) {
  Operation *outermost = nullptr;
  for (Operation *parent = handle->getParentOp();
       isa<scf::SCFDialect>(parent->getDialect()) ||
       isa<ResourceOpInterface, TryOp>(parent);
       parent = parent->getParentOp()) {
    if (llvm::any_of(handle->getOperands(), [&](Value operand) {
          return parent->isAncestor(operand.getParentRegion()->getParentOp()) &&
                 !matchPattern(operand, m_Constant());
        }))
      break;
    if (isa<LoopLikeOpInterface>(parent))
      outermost = parent;
  }
  return outermost;
}

namespace {

struct HoistHandlesPass : dfops::impl::HoistHandlesPassBase<HoistHandlesPass> {
  void runOnOperation() override {
    SmallVector<HandleOpInterface> handles;
    getOperation().walk(
        [&](HandleOpInterface handle) { handles.push_back(handle); });
    DenseMap<std::tuple<Block *, Attribute, Type, Value, Value>, Operation *>
        first;
    for (HandleOpInterface handle : handles) {
      if (Operation *loop = findLoopToLeave(handle)) {
        for (Value operand : handle->getOperands())
          if (Operation *constant = operand.getDefiningOp();
              constant && loop->isProperAncestor(constant))
            constant->moveBefore(loop);
        handle->moveBefore(loop);
      }
      auto [same, isNew] =
          first.try_emplace({handle->getBlock(), handle->getAttrDictionary(),
                             handle->getResult(0).getType(), handle.getIndex(),
                             handle.getGuard()},
                            handle);
      if (isNew)
        continue;
      handle->replaceAllUsesWith(same->second);
      handle->erase();
    }
  }
};

} // namespace
