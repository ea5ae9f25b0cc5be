//===- InitAll.cpp - Registration -----------------------------------------===//

#include "DfOps/InitAll.h"

#include "DfOps/Conversion/Passes.h"
#include "DfOps/Dialect/Rt/RtOps.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"

using namespace mlir;

void dfops::registerDialects(DialectRegistry &registry) {
  // A dialect costs nothing until it is loaded.
  registerAllDialects(registry);
  func::registerInlinerExtension(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registry.insert<DfOpsDialect, rt::RtDialect>();
  rt::registerBufferizationModels(registry);
}

void dfops::registerPasses() {
  registerDfOpsTransformsPasses();
  registerDfOpsConversionPasses();
  PassPipelineRegistration<>("dfops-check",
                             "Check the rules, and warn of deadlocks and races",
                             buildCheckPipeline);
  PassPipelineRegistration<>("dfops-optimize", "Make a DfOps program faster",
                             buildOptimizePipeline);
  PassPipelineRegistration<>(
      "dfops-lower-to-llvm",
      "Check a DfOps program and lower it to the LLVM dialect",
      buildLowerToLLVMPipeline);
}
