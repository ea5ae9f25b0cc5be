//===- Optimize.cpp - LLVM's optimiser ------------------------------------===//
//
// MLIR's `makeOptimizingTransformer` does not honour `optnone`.
//
//===----------------------------------------------------------------------===//

#include "Optimize.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"

using namespace llvm;

bool mlir::dfops::hasVectorMaths(const Triple &triple) {
  return triple.getArch() == Triple::x86_64 && triple.isGNUEnvironment();
}

void mlir::dfops::optimize(Module &module, TargetMachine &machine) {
  module.setDataLayout(machine.createDataLayout());
  module.setTargetTriple(machine.getTargetTriple());

  PassInstrumentationCallbacks callbacks;
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = true;
  PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  // With glibc's vector maths, a loop that calls `exp` or `log` is vectorised
  // too.
  TargetLibraryInfoImpl library(machine.getTargetTriple(),
                                hasVectorMaths(machine.getTargetTriple())
                                    ? VectorLibrary::LIBMVEC
                                    : VectorLibrary::NoLibrary);
  functions.registerPass([&] { return TargetLibraryAnalysis(library); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);

  // The fast instruction selector cannot handle memref descriptors, which fold.
  FunctionPassManager tidy;
  tidy.addPass(EarlyCSEPass());
  tidy.addPass(DCEPass());
  for (Function &function : module) {
    function.setDoesNotThrow();
    if (function.hasOptNone()) {
      tidy.run(function, functions);
      functions.clear(function, function.getName());
    }
  }

  OptNoneInstrumentation skipOptNone(/*DebugLogging=*/false);
  skipOptNone.registerCallbacks(callbacks);
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3)
      .run(module, modules);
}
