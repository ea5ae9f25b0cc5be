//===- Pipeline.cpp - From DfOps to the LLVM dialect ----------------------===//

#include "DfOps/Conversion/Passes.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::dfops;

static void addBufferization(OpPassManager &manager) {
  manager.addPass(createLinalgGeneralizeNamedOpsPass());
  manager.addPass(createCanonicalizePass());
  manager.addPass(createWidenSumsPass());
  manager.addPass(createFuseKernelsPass());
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
  manager.addPass(createCanonicalizePass());
  manager.addPass(createPlaceBuffersPass());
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
  manager.addPass(createShareKernelsPass());
  manager.addPass(createLowerReductionsPass());
  manager.addPass(createConvertLinalgToLoopsPass());
  manager.addPass(memref::createExpandStridedMetadataPass());
  manager.addPass(mlir::createLowerAffinePass());
  manager.addPass(createSCFToControlFlowPass());
  manager.addPass(createLowerErrorsPass());
  manager.addPass(createBuildGpuModulePass());
  manager.addPass(createEmbedKernelsPass(options.gpu));
  manager.addPass(createCountReferencesPass());

  // Its helpers cannot fail, and so come after errors are lowered.
  manager.addPass(createConvertMathToFuncs());
  manager.addPass(dfops::createConvertToLLVMPass({options.forHost}));
}
