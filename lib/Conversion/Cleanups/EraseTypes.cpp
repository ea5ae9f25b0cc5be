//===- EraseTypes.cpp - DfOps types become pointers -----------------------===//

#include "../Support/GpuKernels.h"

#include "DfOps/Runtime/Families/Cluster.h"
#include "DfOps/Runtime/Families/Tables.h"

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
  if (isHandleType(type) || isLinearType(type) || isa<GroupType>(type))
    return LLVM::LLVMPointerType::get(context);
  if (auto integer = dyn_cast<IntegerType>(type))
    return IntegerType::get(context, integer.getWidth());
  return std::nullopt;
}

/// The types of the handles that may name a resource with an index, or with no
/// name. The others live as long as the session, and so need no counting.
static DenseSet<Type> findCountedHandleTypes(ModuleOp module) {
  DenseSet<Type> types;
  module.walk([&](rt::CallOp call) {
    if (llvm::is_contained({DFOPS_RUNTIME(dfopsClusterMember).name,
                            DFOPS_RUNTIME(dfopsFamilyMember).name,
                            DFOPS_RUNTIME(dfopsResourceCreate).name,
                            DFOPS_RUNTIME(dfopsUnbox).name,
                            DFOPS_RUNTIME(dfopsTableCreate).name},
                           call.getCallee()))
      types.insert(call.getOutputs().front().getType());
    // What another dialect or host gives is counted, as any result is.
    if (!call.getCallee().starts_with("dfops") ||
        call.getCallee() == DFOPS_RUNTIME(dfopsTravel).name)
      types.insert_range(
          llvm::make_filter_range(call.getOutputs().getTypes(), isHandleType));
  });
  return types;
}

static void eraseTypesIn(Operation *root, AttrTypeReplacer &replacer) {
  replacer.recursivelyReplaceElementsIn(root, /*replaceAttrs=*/false,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  if (auto function = dyn_cast<func::FuncOp>(root))
    function.setType(replacer.replace(function.getFunctionType()));
  auto global = dyn_cast<memref::GlobalOp>(root);
  if (!global)
    return;
  global.setType(cast<MemRefType>(replacer.replace(global.getType())));
  if (auto elements =
          dyn_cast_or_null<DenseIntElementsAttr>(global.getInitialValueAttr()))
    global.setInitialValueAttr(
        elements.bitcast(global.getType().getElementType()));
}

namespace {

struct EraseTypesPass : dfops::impl::EraseTypesPassBase<EraseTypesPass> {
  void runOnOperation() override {
    DenseSet<Type> counted = findCountedHandleTypes(getOperation());
    // A kernel gets addresses on its GPU, which the launch keeps alive.
    AttrTypeReplacer onHost, inKernel;
    inKernel.addReplacement(eraseType);
    onHost.addReplacement([&](Type type) -> std::optional<Type> {
      return counted.contains(type) ? rt::ObjectType::get(&getContext())
                                    : eraseType(type);
    });
    for (Operation &op : getOperation().getOps()) {
      auto function = dyn_cast<func::FuncOp>(op);
      eraseTypesIn(&op, function && isKernel(function) ? inKernel : onHost);
    }
    getOperation().walk([&](Operation *op) {
      if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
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
