//===- ForgetClaims.cpp - Trusting nothing that the input says of itself --===//

#include "../Support/Foreign.h"

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Conversion/Passes.h"
#include "DfOps/Dialect/DfOps/Attributes.h"
#include "DfOps/Transforms/Optimize/Claims.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_FORGETCLAIMSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// DfOps' own only name an argument or a result.
static void forgetSignatureClaims(FunctionOpInterface function) {
  auto keepNames = [](ArrayRef<NamedAttribute> attributes) {
    return llvm::filter_to_vector(attributes, [](NamedAttribute attribute) {
      return isa_and_nonnull<DfOpsDialect>(attribute.getNameDialect());
    });
  };
  if (function.getArgAttrsAttr())
    for (unsigned i : llvm::seq(function.getNumArguments()))
      function.setArgAttrs(i, keepNames(function.getArgAttrs(i)));
  if (function.getResAttrsAttr())
    for (unsigned i : llvm::seq(function.getNumResults()))
      function.setResultAttrs(i, keepNames(function.getResultAttrs(i)));
}

namespace {

struct ForgetClaimsPass : dfops::impl::ForgetClaimsPassBase<ForgetClaimsPass> {
  using Base::Base;

  void runOnOperation() override {
    UnitAttr unit = UnitAttr::get(&getContext());
    SmallVector<Operation *> claimedExclusive;
    getOperation().walk([&](Operation *op) {
      // Those of foreign code say how to call it, or are its own dialect's.
      auto function = dyn_cast<func::FuncOp>(op);
      if (function
              ? function.isExternal() || (forHost && op->hasAttr(kThunkAttr))
              : op->getDiscardableAttrs().empty() ||
                    (!isa<ModuleOp>(op) && !isCoreOp(op) &&
                     !isa<ResourceOpInterface>(op)))
        return;
      if (function)
        forgetSignatureClaims(function);
      if (op->hasAttr(kExclusiveAttr))
        claimedExclusive.push_back(op);
      bool isFused = op->hasAttr(kFusedAttr) && canFuseUpdate(op);
      for (NamedAttribute attribute : op->getDiscardableAttrDictionary())
        if (attribute.getName() != kCheckpointKeyAttr &&
            attribute.getName() != kCheckpointSliceAttr)
          op->removeDiscardableAttr(attribute.getName());
      if (isFused)
        op->setAttr(kFusedAttr, unit);
    });
    if (claimedExclusive.empty())
      return;
    SetVector<Operation *> exclusive =
        findExclusiveOps(EventAnalysis(getOperation()));
    for (Operation *op : claimedExclusive)
      if (exclusive.contains(op))
        op->setAttr(kExclusiveAttr, unit);
  }
};

} // namespace
