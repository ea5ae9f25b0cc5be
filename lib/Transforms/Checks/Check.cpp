//===- Check.cpp - The check pipeline -------------------------------------===//

#include "DfOps/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::dfops;

void dfops::buildCheckPipeline(OpPassManager &manager,
                               StringRef defaultDevice) {
  manager.addPass(createCheckHandlesPass());
  manager.addPass(createCheckSingleConsumerPass());
  manager.addPass(createCheckColocationPass({defaultDevice.str()}));
  manager.addPass(createCheckLocksPass());
  manager.addPass(createCheckLockOrderPass());
  manager.addPass(createCheckLostUpdatesPass());
  manager.addPass(createCheckWaitsPass());
  manager.addPass(createCheckSupplyPass());
}

WarningsAsErrors::WarningsAsErrors(MLIRContext *context, bool &sawWarning)
    : handler(context, [&sawWarning](Diagnostic &warning) {
        if (warning.getSeverity() != DiagnosticSeverity::Warning)
          return failure();
        sawWarning = true;
        InFlightDiagnostic error =
            emitError(warning.getLocation(), warning.str());
        for (Diagnostic &note : warning.getNotes())
          error.attachNote(note.getLocation()) << note.str();
        return success();
      }) {}
