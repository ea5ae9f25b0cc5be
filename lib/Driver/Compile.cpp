//===- Compile.cpp - From a module to native code -------------------------===//

#include "DfOps/Driver/Compile.h"

#include "Cache.h"

#include "DfOps/ExecutionEngine/Object.h"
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

std::unique_ptr<Jit> dfops::compileCheckedProgram(ModuleOp module,
                                                  CompileOptions options) {
  if (failed(selectEntryPoints(module, options)))
    return nullptr;
  std::optional<CacheEntry> entry =
      options.usesCache
          ? CacheEntry::find(module, options.lowering, options.optimize)
          : std::nullopt;
  if (std::optional<HostCode> code = entry ? entry->load() : std::nullopt)
    return Jit::load(*code, module, options.sharedLibraries);

  // The checks run each time. A warning from here on must come again too.
  ScopedDiagnosticHandler watcher(module.getContext(), [&](Diagnostic &) {
    entry.reset();
    return failure();
  });
  options.lowering.vectorBits = getVectorBits("native");
  if (failed(lowerProgram(module, options)))
    return nullptr;
  FailureOr<HostCode> code = generateHostCode(module);
  if (failed(code))
    return nullptr;
  std::unique_ptr<Jit> jit = Jit::load(*code, module, options.sharedLibraries);
  if (entry)
    entry->store(*code);
  return jit;
}

std::unique_ptr<Jit> dfops::compileProgram(ModuleOp module,
                                           const CompileOptions &options) {
  return succeeded(checkProgram(module, options))
             ? compileCheckedProgram(module, options)
             : nullptr;
}
