//===- ForgetClaims.cpp - Trusting nothing that the input says of itself --===//

#include "DfOps/Conversion/Passes.h"
#include "DfOps/Dialect/DfOps/Attributes.h"
#include "DfOps/Transforms/Optimize/Claims.h"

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
  void runOnOperation() override {
    UnitAttr unit = UnitAttr::get(&getContext());
    SmallVector<Operation *> claimedExclusive;
    getOperation().walk([&](Operation *op) {
      if (auto function = dyn_cast<FunctionOpInterface>(op))
        forgetSignatureClaims(function);
      if (op->getDiscardableAttrs().empty())
        return;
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
