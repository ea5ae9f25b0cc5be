//===- NVVM.cpp - Kernels in the LLVM and NVVM dialects -------------------===//

#include "NVVM.h"

#include "../Support/UpstreamToLLVM.h"

#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

/// Upstream would call libdevice for these too, and so need the toolkit.
static LogicalResult convertExactMaths(Operation *kernels,
                                       const LLVMTypeConverter &converter) {
  RewritePatternSet patterns(kernels->getContext());
  SymbolTableCollection symbols;
  dfops::populateUpstreamToLLVMPatterns(converter, patterns, symbols);
  ConversionTarget target(*kernels->getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa<arith::MaxNumFOp, arith::MinNumFOp, math::AbsFOp, math::AbsIOp,
                math::CeilOp, math::CopySignOp, math::FloorOp, math::FmaOp,
                math::IsFiniteOp, math::IsNaNOp, math::RoundEvenOp,
                math::RoundOp, math::RsqrtOp, math::SqrtOp, math::TruncOp>(op);
  });
  return applyPartialConversion(kernels, target, std::move(patterns));
}

/// Atomics need reach only one GPU. LLVM drops the ordering of an `atomicrmw`
/// here, so fences supply it.
static void adaptAtomic(Operation *op) {
  if (!isa<LLVM::LoadOp, LLVM::StoreOp, LLVM::AtomicRMWOp,
           LLVM::AtomicCmpXchgOp>(op))
    return;
  OpBuilder builder(op);
  StringAttr scope = builder.getStringAttr("device");
  auto ordering = op->getAttrOfType<LLVM::AtomicOrderingAttr>("ordering");
  if (isa<LLVM::AtomicCmpXchgOp>(op) ||
      (ordering && ordering.getValue() != LLVM::AtomicOrdering::not_atomic))
    op->setAttr("syncscope", scope);
  auto update = dyn_cast<LLVM::AtomicRMWOp>(op);
  if (!update || update.getOrdering() == LLVM::AtomicOrdering::monotonic)
    return;
  LLVM::FenceOp::create(builder, op->getLoc(), LLVM::AtomicOrdering::seq_cst,
                        scope);
  update.setOrdering(LLVM::AtomicOrdering::monotonic);
  builder.setInsertionPointAfter(op);
  LLVM::FenceOp::create(builder, op->getLoc(), LLVM::AtomicOrdering::acquire,
                        scope);
}

LogicalResult dfops::convertToNVVM(gpu::GPUModuleOp kernels) {
  MLIRContext *context = kernels.getContext();
  LLVMTypeConverter converter(context);
  configureGpuToNVVMTypeConverter(converter);
  if (failed(convertExactMaths(kernels, converter)))
    return failure();

  RewritePatternSet patterns(context);
  populateGpuToNVVMConversionPatterns(converter, patterns, /*benefit=*/2);
  SymbolTableCollection symbols;
  dfops::populateUpstreamToLLVMPatterns(converter, patterns, symbols);
  ConversionTarget target(*context);
  configureGpuToNVVMConversionLegality(target);
  target.addLegalOp<UnrealizedConversionCastOp, LLVM::CopySignOp, LLVM::FAbsOp,
                    LLVM::FCeilOp, LLVM::FFloorOp, LLVM::FMAOp, LLVM::FTruncOp,
                    LLVM::RoundEvenOp, LLVM::RoundOp, LLVM::SqrtOp>();
  if (failed(applyFullConversion(kernels, target, std::move(patterns))))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts;
  kernels.walk([&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  reconcileUnrealizedCasts(casts);
  kernels.walk(adaptAtomic);
  for (auto function : kernels.getOps<LLVM::LLVMFuncOp>())
    if (!function.isExternal() &&
        !function->hasAttr(NVVM::NVVMDialect::getKernelFuncAttrName()))
      function.setLinkage(LLVM::Linkage::Internal);
  return success();
}
