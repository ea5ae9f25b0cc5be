//===- Sem.cpp - Checks and runs programs that use the semaphore ----------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Driver/Compile.h"
#include "DfOps/Driver/Job.h"
#include "DfOps/InitAll.h"
#include "DfOps/Runtime/Monitor.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SourceMgr.h"

#include "SemDialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "SemTypes.h.inc"
#define GET_OP_CLASSES
#include "Sem.h.inc"

#include "SemDialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "SemTypes.cpp.inc"
#define GET_OP_CLASSES
#include "Sem.cpp.inc"

void sem::SemDialect::initialize() {
  addTypes<HandleType, PermitType>();
  addOperations<NameOp, AcquireOp, ReleaseOp>();
}

struct Semaphore {
  bool tryAcquire() { return !std::exchange(isTaken, true); }
  void release() { isTaken = false; }
  bool isTaken;
};

extern "C" DfOpsStatus semAcquire(DfOpsTask *task, const DfOpsSite *site,
                                  DfOpsMonitor *handle, int64_t deadline) {
  return dfops::Monitor<Semaphore>(handle).acquire(task, site, deadline);
}

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::dfops::registerAll(registry);
  registry.insert<sem::SemDialect>();
  mlir::MLIRContext context(registry);
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler diagnostics(sources, &context);
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(argc > 1 ? argv[1] : "-",
                                                      sources, &context);
  auto jit = module ? mlir::dfops::compileProgram(*module) : nullptr;
  if (!jit)
    return 2;

  int status = 0;
  auto report = [&](const mlir::dfops::StepResult &result) {
    if (result.error)
      llvm::errs() << "error: " << result.error->message() << "\n";
    status = result.error.has_value();
  };
  mlir::dfops::Step step{"main", {}, {}};
  llvm::ExitOnError()(mlir::dfops::Job{jit->getModule(), step}.run(report));
  return status;
}
