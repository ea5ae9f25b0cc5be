//===- EraseTypes.cpp - DfOps types become pointers -----------------------===//

#include "../Support/RuntimeBuilder.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_ERASETYPESPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static std::optional<Type> eraseType(Type type) {
  MLIRContext *context = type.getContext();
  if (isObject(type))
    return rt::ObjectType::get(context);
  if (isHandleType(type) || isLinearType(type))
    return LLVM::LLVMPointerType::get(context);
  if (auto integer = dyn_cast<IntegerType>(type))
    return IntegerType::get(context, integer.getWidth());
  return std::nullopt;
}

namespace {

struct EraseTypesPass : dfops::impl::EraseTypesPassBase<EraseTypesPass> {
  void runOnOperation() override {
    AttrTypeReplacer replacer;
    replacer.addReplacement(eraseType);
    replacer.recursivelyReplaceElementsIn(
        getOperation(), /*replaceAttrs=*/false, /*replaceLocs=*/false,
        /*replaceTypes=*/true);
    getOperation().walk([&](Operation *op) {
      if (auto function = dyn_cast<func::FuncOp>(op)) {
        function.setType(replacer.replace(function.getFunctionType()));
      } else if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
        if (auto elements = dyn_cast<DenseIntElementsAttr>(constant.getValue()))
          constant.setValueAttr(
              elements.bitcast(getElementTypeOrSelf(constant.getType())));
      } else if (isa<UnrealizedConversionCastOp>(op) &&
                 op->getOperandTypes() == op->getResultTypes()) {
        op->replaceAllUsesWith(op->getOperands());
        op->erase();
      }
    });
  }
};

} // namespace
