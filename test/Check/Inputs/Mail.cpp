//===- Mail.cpp - `mail-opt`, with a kind of resource of its own ----------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/ADT/TypeSwitch.h"

#include "MailDialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "MailTypes.h.inc"
#define GET_OP_CLASSES
#include "Mail.h.inc"

#include "MailDialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "MailTypes.cpp.inc"
#define GET_OP_CLASSES
#include "Mail.cpp.inc"

using namespace mlir;

void mail::MailDialect::initialize() {
  addTypes<BoxType, LetterType>();
  addOperations<BoxOp, PostOp, CollectOp, ReserveOp, AnswerOp>();
}

bool mail::AnswerOp::consumes(OpOperand &) { return true; }

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<arith::ArithDialect, dfops::DfOpsDialect, func::FuncDialect,
                  mail::MailDialect>();
  PassPipelineRegistration<> check(
      "check", "Run the checks of DfOps",
      [](OpPassManager &manager) { dfops::buildCheckPipeline(manager); });
  return asMainReturnCode(MlirOptMain(argc, argv, "mail-opt", registry));
}
