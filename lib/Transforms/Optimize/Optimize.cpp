//===- Optimize.cpp - The optimisation pipeline ---------------------------===//

#include "DfOps/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::dfops;

void dfops::buildOptimizePipeline(OpPassManager &manager) {
  manager.addPass(createCheckHandlesPass());
  manager.addPass(createCheckSingleConsumerPass());
  manager.addPass(createSymbolDCEPass());
  buildOptimizationOfCheckedProgram(manager);
}

// No canonicalization or code motion: upstream may drop or move an op, such as
// a division, whose failure is an error that the program can catch.
void dfops::buildOptimizationOfCheckedProgram(OpPassManager &manager) {
  manager.addPass(createPromoteTemporariesPass());
  manager.addPass(createScalarizePass());
  manager.addPass(createHoistHandlesPass());
  manager.addPass(createOptimizeGuardedPass());
  manager.addPass(createFuseUpdatesPass());
}
