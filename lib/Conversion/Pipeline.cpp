//===- Pipeline.cpp - From DfOps to the LLVM dialect ----------------------===//

#include "DfOps/Conversion/Passes.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::dfops;

static void addBufferization(OpPassManager &manager) {
  manager.addPass(createLinalgGeneralizeNamedOpsPass());
  manager.addPass(createCanonicalizerPass());
  manager.addPass(createFuseKernelsPass());
  manager.addPass(createIsolateElementsPass());
  manager.addPass(createBufferizeConstantsPass());
  // No CSE here: merging `tensor.empty` ops would tie buffers together.
  bufferization::OneShotBufferizePassOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.functionBoundaryTypeConversion =
      bufferization::LayoutMapOption::IdentityLayoutMap;
  options.allowReturnAllocsFromLoops = true;
  manager.addPass(bufferization::createOneShotBufferizePass(options));
  manager.addPass(createCanonicalizerPass());
  manager.addPass(createPlaceBuffersPass());
}

void dfops::buildLowerToLLVMPipeline(OpPassManager &manager,
                                     const LoweringOptions &options) {
  buildCheckPipeline(manager, options.defaultDevice);
  buildLoweringOfCheckedProgram(manager, options);
}

void dfops::buildLoweringOfCheckedProgram(OpPassManager &manager,
                                          const LoweringOptions &options) {
  manager.addPass(createSymbolDCEPass());
  manager.addPass(createCheckLowerablePass());
  manager.addPass(createPlacePass({options.defaultDevice}));
  manager.addPass(createSymbolDCEPass());
  manager.addPass(createLowerAffinePass());
  manager.addPass(createElementwiseToLinalgPass());
  manager.addPass(createGuardUndefinedPass());
  manager.addPass(createConvertToRuntimePass({options.observe}));
  manager.addPass(createInsertCleanupsPass());
  manager.addPass(createEraseTypesPass());
  addBufferization(manager);
  if (options.observe)
    manager.addPass(createObserveKernelsPass());

  manager.addPass(createOffloadKernelsPass());
  manager.addPass(createInsertTransfersPass());
  manager.addPass(createOutlineKernelsPass());
  manager.addPass(createShareKernelsPass());
  manager.addPass(createLowerReductionsPass());
  manager.addPass(createConvertLinalgToLoopsPass());
  manager.addPass(memref::createExpandStridedMetadataPass());
  manager.addPass(createLowerAffinePass());
  manager.addPass(arith::createArithExpandOpsPass());
  manager.addPass(createSCFToControlFlowPass());
  manager.addPass(createLowerErrorsPass());
  manager.addPass(createBuildGpuModulePass());
  manager.addPass(createEmbedKernelsPass(options.gpu));
  manager.addPass(createCountReferencesPass());

  // Intrinsics where LLVM has them. The helpers for the rest cannot fail, and
  // so come after errors are lowered.
  manager.addPass(createConvertMathToLLVMPass({/*approximateLog1p=*/false}));
  manager.addPass(createConvertMathToFuncs());
  manager.addPass(createConvertMathToLibmPass());
  manager.addPass(dfops::createConvertToLLVMPass());
  manager.addPass(createReconcileUnrealizedCastsPass());
}
