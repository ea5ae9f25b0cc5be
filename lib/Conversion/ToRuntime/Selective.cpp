//===- Selective.cpp - Passes that skip most of a large program -----------===//

#include "Selective.h"

#include "ColdCode.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::dfops;

namespace {
struct SelectivePass : PassWrapper<SelectivePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SelectivePass)

  SelectivePass(bool (*isWanted)(Operation *), bool takesAnyOp,
                std::unique_ptr<Pass> pass)
      : isWanted(isWanted), takesAnyOp(takesAnyOp) {
    inner.addPass(std::move(pass));
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    inner.getDependentDialects(registry);
  }

  void runOnOperation() override {
    auto find = [&](Operation *op) {
      return WalkResult(failure(isWanted(op)));
    };
    auto functions = llvm::to_vector(getOperation().getOps<func::FuncOp>());
    if (!takesAnyOp || llvm::none_of(functions, isCold)) {
      if (takesAnyOp || getOperation().walk(find).wasInterrupted())
        run(getOperation());
      return;
    }
    for (func::FuncOp function : functions)
      if (!isCold(function) || function.walk(find).wasInterrupted())
        run(function);
  }

  void run(Operation *op) {
    if (failed(runPipeline(inner, op)))
      signalPassFailure();
  }

  bool (*isWanted)(Operation *);
  bool takesAnyOp;
  OpPassManager inner;
};
} // namespace

std::unique_ptr<Pass> dfops::skipColdCodeWithout(bool (*isWanted)(Operation *),
                                                 std::unique_ptr<Pass> pass) {
  return std::make_unique<SelectivePass>(isWanted, /*takesAnyOp=*/true,
                                         std::move(pass));
}

std::unique_ptr<Pass> dfops::skipModuleWithout(bool (*isWanted)(Operation *),
                                               std::unique_ptr<Pass> pass) {
  return std::make_unique<SelectivePass>(isWanted, /*takesAnyOp=*/false,
                                         std::move(pass));
}
