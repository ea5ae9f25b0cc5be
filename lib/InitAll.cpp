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
#include <mutex>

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

namespace {
struct LoweringFlags : PassPipelineOptions<LoweringFlags> {
  Option<bool> observe{
      *this, "observe",
      llvm::cl::desc(
          "Tell the runtime of every op, for traces and explored schedules")};
};
} // namespace

static void registerPassesAndPipelines() {
  using namespace dfops;
  registerDfOpsTransformsPasses();
  registerDfOpsConversionPasses();
  PassPipelineRegistration<>("dfops-check",
                             "Check the rules, and warn of deadlocks and races",
                             buildCheckPipeline);
  PassPipelineRegistration<>("dfops-optimize", "Make a DfOps program faster",
                             buildOptimizePipeline);
  PassPipelineRegistration<LoweringFlags>(
      "dfops-lower-to-llvm",
      "Check a DfOps program and lower it to the LLVM dialect",
      [](OpPassManager &manager, const LoweringFlags &flags) {
        buildLowerToLLVMPipeline(manager, {flags.observe});
      });
}

void dfops::registerPasses() {
  // Registering a pipeline twice is a fatal error.
  static std::once_flag once;
  std::call_once(once, registerPassesAndPipelines);
}

void dfops::registerAll(DialectRegistry &registry) {
  registerDialects(registry);
  registerPasses();
}
