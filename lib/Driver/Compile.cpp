//===- Compile.cpp - From a module to native code -------------------------===//

#include "DfOps/Driver/Compile.h"

#include "DfOps/Runtime/Session.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::dfops;

static LogicalResult runPasses(ModuleOp module,
                               function_ref<void(OpPassManager &)> build) {
  PassManager manager(module.getContext());
  // It would take longer than the passes.
  manager.enableVerifier(false);
  build(manager);
  return manager.run(module);
}

LogicalResult dfops::checkProgram(ModuleOp module,
                                  const CompileOptions &options) {
  bool sawWarning = false;
  std::optional<WarningsAsErrors> promoter;
  if (options.warningsAreErrors)
    promoter.emplace(module.getContext(), sawWarning);
  LogicalResult result = runPasses(module, [&](OpPassManager &manager) {
    manager.addPass(createUpgradePlacementPass());
    manager.addPass(createConvertAsyncPass());
    manager.addPass(createConvertMLProgramPass());
    buildCheckPipeline(manager, options.lowering.defaultDevice);
    if (options.callsOverlap)
      manager.addPass(createIsolateCallsPass(
          {{options.entryPoints.begin(), options.entryPoints.end()},
           {options.concurrent.begin(), options.concurrent.end()}}));
  });
  return failure(failed(result) || sawWarning);
}

LogicalResult dfops::selectEntryPoints(ModuleOp module,
                                       const CompileOptions &options) {
  if (options.entryPoints.empty())
    return success();
  llvm::StringSet<> missing(llvm::from_range, options.entryPoints);
  for (auto function : module.getOps<func::FuncOp>())
    !function.isExternal() && (missing.erase(function.getName()) ||
                               function.getName() == DFOPS_MODEL_INIT)
        ? function.setPublic()
        : function.setPrivate();
  if (missing.empty())
    return success();
  return emitError(UnknownLoc::get(module.getContext()))
         << "there is no function '" << missing.begin()->getKey() << "'";
}

LogicalResult dfops::lowerProgram(ModuleOp module,
                                  const CompileOptions &options) {
  return runPasses(module, [&](OpPassManager &manager) {
    buildLoweringOfCheckedProgram(manager, options.lowering, options.optimize);
  });
}

std::unique_ptr<Jit> dfops::compileProgram(ModuleOp module,
                                           const CompileOptions &options) {
  if (failed(checkProgram(module, options)) ||
      failed(selectEntryPoints(module, options)) ||
      failed(lowerProgram(module, options)))
    return nullptr;
  return Jit::create(module, options.sharedLibraries);
}
