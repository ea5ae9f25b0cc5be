//===- Check.cpp - The check pipeline -------------------------------------===//

#include "DfOps/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::dfops;

static void addChecks(OpPassManager &manager, StringRef defaultDevice) {
  manager.addPass(createCheckHandlesPass());
  manager.addPass(createCheckSingleConsumerPass());
  manager.addPass(createCheckColocationPass({defaultDevice.str()}));
  manager.addPass(createCheckHostsPass());
  manager.addPass(createCheckLocksPass());
  manager.addPass(createCheckLockOrderPass());
  manager.addPass(createCheckLostUpdatesPass());
  manager.addPass(createCheckRacesPass());
  manager.addPass(createCheckLifetimesPass());
  manager.addPass(createCheckWaitsPass());
  manager.addPass(createCheckSupplyPass());
  manager.addPass(createCheckProgressPass());
}

namespace {
/// Checks a program of `async` ops as a converted copy, and so changes nothing.
struct AllChecksPass : PassWrapper<AllChecksPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AllChecksPass)
  explicit AllChecksPass(StringRef device) : defaultDevice(device) {}

  StringRef getArgument() const override { return "dfops-check"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    createConvertAsyncPass()->getDependentDialects(registry);
  }

  void runOnOperation() override {
    OpPassManager checks(ModuleOp::getOperationName());
    OwningOpRef<ModuleOp> copy;
    if (usesAsync(getOperation())) {
      copy = getOperation().clone();
      copy->removeSymNameAttr();
      getOperation().push_back(*copy);
      checks.addPass(createConvertAsyncPass());
    }
    addChecks(checks, defaultDevice);
    if (failed(runPipeline(checks, copy ? *copy : getOperation())))
      signalPassFailure();
    if (!copy)
      markAllAnalysesPreserved();
  }

  std::string defaultDevice;
};
} // namespace

void dfops::buildCheckPipeline(OpPassManager &manager,
                               StringRef defaultDevice) {
  manager.addPass(std::make_unique<AllChecksPass>(defaultDevice));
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
