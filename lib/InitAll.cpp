//===- InitAll.cpp - Registration -----------------------------------------===//

#include "DfOps/InitAll.h"

#include "DfOps/Conversion/Passes.h"
#include "DfOps/Dialect/Rt/RtOps.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include <mutex>

// Not in the headers, where every file would pay to compile them.
namespace mlir::dfops {
#define GEN_PASS_REGISTRATION
#include "DfOps/Conversion/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;

void dfops::registerDialects(DialectRegistry &registry) {
  // A dialect costs nothing until it is loaded.
  registerAllDialects(registry);
  func::registerInlinerExtension(registry);
  registerBuiltinDialectTranslation(registry);
  registerGPUDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerNVVMDialectTranslation(registry);
  registry.insert<DfOpsDialect, rt::RtDialect>();
  rt::registerBufferizationModels(registry);
}

namespace {
struct LoweringFlags : PassPipelineOptions<LoweringFlags> {

  dfops::LoweringOptions get() const {
    return {observe, defaultDevice, {emulated, cubins, ""}};
  }

  Option<std::string> defaultDevice{
      *this, "default-device",
      llvm::cl::desc("The device of variables and maths that name none")};
  Option<bool> emulated{*this, "emulate-gpus",
                        llvm::cl::desc("Make host code of GPU kernels")};
  Option<bool> cubins{*this, "cubins",
                      llvm::cl::desc("Embed cubins beside the PTX")};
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
  PassPipelineRegistration<>(
      "dfops-check", "Check the rules, and warn of deadlocks and races",
      [](OpPassManager &manager) { buildCheckPipeline(manager); });
  PassPipelineRegistration<>("dfops-optimize", "Make a DfOps program faster",
                             buildOptimizePipeline);
  PassPipelineRegistration<LoweringFlags>(
      "dfops-lower-to-llvm",
      "Check a DfOps program and lower it to the LLVM dialect",
      [](OpPassManager &manager, const LoweringFlags &flags) {
        buildLowerToLLVMPipeline(manager, flags.get());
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
