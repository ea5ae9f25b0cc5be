//===- Pipeline.cpp - From DfOps to the LLVM dialect ----------------------===//

#include "DfOps/Conversion/Passes.h"
#include "DfOps/Transforms/Passes.h"

#include "ToRuntime/Selective.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::dfops;

template <typename... Dialects>
static bool isOf(Operation *op) {
  return isa_and_nonnull<Dialects...>(op->getDialect());
}

static bool isViewOrComputes(Operation *op) {
  return isOf<linalg::LinalgDialect, tensor::TensorDialect, scf::SCFDialect,
              affine::AffineDialect, vector::VectorDialect,
              bufferization::BufferizationDialect>(op) ||
         (isOf<memref::MemRefDialect>(op) &&
          !isa<memref::GetGlobalOp, memref::LoadOp, memref::StoreOp>(op));
}

/// Upstream's drivers take their time even over what they leave alone.
static void addWhereNeeded(OpPassManager &manager, std::unique_ptr<Pass> pass) {
  manager.addPass(skipColdCodeWithout(isViewOrComputes, std::move(pass)));
}

static void addBufferization(OpPassManager &manager) {
  addWhereNeeded(manager, createLinalgGeneralizeNamedOpsPass());
  addWhereNeeded(manager, createCanonicalizePass());
  manager.addPass(createWidenSumsPass());
  addWhereNeeded(manager, createFuseKernelsPass());
  manager.addPass(createIsolateElementsPass());
  manager.addPass(createBufferizeConstantsPass());
  manager.addPass(createAddReturnsPass());
  // No CSE here: merging `tensor.empty` ops would tie buffers together.
  bufferization::OneShotBufferizePassOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.functionBoundaryTypeConversion =
      bufferization::LayoutMapOption::IdentityLayoutMap;
  options.allowReturnAllocsFromLoops = true;
  manager.addPass(bufferization::createOneShotBufferizePass(options));
  addWhereNeeded(manager, createCanonicalizePass());
  manager.addPass(createPlaceBuffersPass());
  manager.addPass(createSpareSnapshotsPass());
}

void dfops::buildLowerToLLVMPipeline(OpPassManager &manager,
                                     const LoweringOptions &options) {
  manager.addPass(createUpgradePlacementPass());
  manager.addPass(createConvertAsyncPass());
  buildCheckPipeline(manager, options.defaultDevice);
  buildLoweringOfCheckedProgram(manager, options);
}

void dfops::buildLoweringOfCheckedProgram(OpPassManager &manager,
                                          const LoweringOptions &options,
                                          bool optimize) {
  // What no entry point calls need not compile, nor fit on a GPU.
  manager.addPass(createSymbolDCEPass());
  manager.addPass(createForgetClaimsPass({options.forHost}));
  // While each affine op still has the scope in which it is valid.
  manager.addPass(dfops::createLowerAffinePass());
  manager.addPass(createExpandUpstreamPass());
  manager.addPass(createCheckLowerablePass());
  manager.addPass(createLowerForeignCallsPass());
  manager.addPass(createDistributePass());
  // First, so that the optimiser sees through the regions that name devices.
  manager.addPass(createDissolvePlacementPass({options.defaultDevice}));
  manager.addPass(createSeparateMemoryPass());
  manager.addPass(createPackValuesPass());
  if (optimize)
    buildOptimizationOfCheckedProgram(manager);

  manager.addPass(createElementwiseToLinalgPass());
  manager.addPass(createGuardUndefinedPass());
  manager.addPass(createExpandFaultyOpsPass());
  manager.addPass(createConvertToRuntimePass({options.observe}));
  manager.addPass(createInsertCleanupsPass());
  manager.addPass(createEraseTypesPass());
  addBufferization(manager);
  if (options.observe)
    manager.addPass(createObserveKernelsPass());

  manager.addPass(createOffloadKernelsPass());
  manager.addPass(createInsertTransfersPass());
  manager.addPass(createLowerVectorsPass());
  manager.addPass(createGuardAllocationsPass());
  manager.addPass(createOutlineKernelsPass());
  manager.addPass(createShareKernelsPass({options.vectorBits}));
  manager.addPass(createLowerReductionsPass({options.vectorBits}));
  addWhereNeeded(manager, createConvertLinalgToLoopsPass());
  addWhereNeeded(manager, memref::createExpandStridedMetadataPass());
  addWhereNeeded(manager, mlir::createLowerAffinePass());
  manager.addPass(createSCFToControlFlowPass());
  manager.addPass(createLowerErrorsPass());
  manager.addPass(createBuildGpuModulePass());
  manager.addPass(createEmbedKernelsPass(options.gpu));
  manager.addPass(createCountReferencesPass());

  // Its helpers cannot fail, and so come after errors are lowered.
  manager.addPass(skipModuleWithout(
      [](Operation *op) { return isa<math::IPowIOp, math::FPowIOp>(op); },
      createConvertMathToFuncs()));
  manager.addPass(dfops::createConvertToLLVMPass({options.forHost}));
}
