//===- Ledger.cpp - A small compiler on top of DfOps ----------------------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Driver/Compile.h"
#include "DfOps/InitAll.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/SourceMgr.h"

#include "LedgerDialect.h.inc"
#define GET_OP_CLASSES
#include "LedgerOps.h.inc"

#include "LedgerDialect.cpp.inc"
#define GET_OP_CLASSES
#include "LedgerOps.cpp.inc"

using namespace mlir;

void ledger::LedgerDialect::initialize() {
  addOperations<BeginOp, PostOp, CommitOp>();
}

bool ledger::CommitOp::consumes(OpOperand &) { return true; }

static void lower(Operation *op) {
  if (!isa<ledger::LedgerDialect>(op->getDialect()))
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value mutex =
      dfops::MutexOp::create(builder, "ledger", nullptr, nullptr, nullptr);
  auto type = dfops::VarType::get(op->getContext(), builder.getI64Type());
  Value balance = dfops::VarHandleOp::create(builder, type, "balance", nullptr,
                                             nullptr, nullptr, mutex, nullptr);
  if (isa<ledger::BeginOp>(op)) {
    op->replaceAllUsesWith(
        dfops::MutexLockOp::create(builder, mutex, nullptr, nullptr));
  } else if (auto post = dyn_cast<ledger::PostOp>(op)) {
    dfops::AssignAddOp::create(builder, balance, post.getAmount());
  } else {
    op->replaceAllUsesWith(dfops::ReadOp::create(builder, balance));
    dfops::ConsumeMutexLockOp::create(builder, op->getOperand(0));
  }
  op->erase();
}

static int run(const DfOpsModule &module) {
  DfOpsSession *session = nullptr;
  DfOpsInstance *instance = nullptr;
  DLManagedTensor *result = nullptr;
  DfOpsError *error = dfopsSessionCreate(&session);
  if (error || (error = dfopsSessionLoad(session, &module, &instance)) ||
      (error = dfopsInstanceCall(instance, "main", 0, nullptr, 1, &result))) {
    llvm::errs() << dfopsErrorLocation(error)
                 << ": error: " << dfopsErrorMessage(error) << "\n";
    return 1;
  }
  auto print = [](void *, DfOpsString text) {
    llvm::outs().write(text.data, text.size) << "\n";
  };
  dfopsErrorDestroy(dfopsFormatTensor(&result->dl_tensor, print, nullptr));
  result->deleter(result);
  dfopsSessionDestroy(session);
  return 0;
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  dfops::registerAll(registry);
  registry.insert<ledger::LedgerDialect>();
  MLIRContext context(registry);
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler diagnostics(sources, &context);
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(argc > 1 ? argv[1] : "-", sources, &context);

  // Before lowering, so that the diagnostics name the ledger's own ops.
  PassManager checks(&context);
  checks.addPass(dfops::createCheckSingleConsumerPass());
  if (!module || failed(checks.run(*module)))
    return 2;
  module->walk(lower);
  std::unique_ptr<dfops::Jit> jit = dfops::compileProgram(*module);
  return jit ? run(jit->getModule()) : 2;
}
