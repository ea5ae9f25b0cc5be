//===- Scalarize.cpp - Rank-0 tensors as scalars --------------------------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/DialectConversion.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_SCALARIZEPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static bool isBoxedNumber(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getRank() == 0 &&
         tensor.getElementType().isIntOrIndexOrFloat();
}

static Value unbox(OpBuilder &builder, Location loc, Value value) {
  return isa<TensorType>(value.getType())
             ? builder.createOrFold<tensor::ExtractOp>(loc, value, ValueRange())
             : value;
}

static Value box(OpBuilder &builder, Location loc, Value number) {
  return tensor::FromElementsOp::create(builder, loc,
                                        asTensorType(number.getType()), number);
}

static LogicalResult scalarizeControlFlow(ModuleOp module) {
  auto carriesBox = [](Operation *op) {
    return isa<scf::ForOp, scf::WhileOp, scf::IfOp, scf::IndexSwitchOp>(op) &&
           (llvm::any_of(op->getResultTypes(), isBoxedNumber) ||
            llvm::any_of(op->getOperandTypes(), isBoxedNumber));
  };
  if (!module
           .walk([&](Operation *op) {
             return WalkResult(failure(carriesBox(op)));
           })
           .wasInterrupted())
    return success();

  TypeConverter converter;
  converter.addConversion([](Type type) {
    return isBoxedNumber(type) ? getElementTypeOrSelf(type) : type;
  });
  converter.addSourceMaterialization(
      [](OpBuilder &builder, Type, ValueRange values, Location loc) {
        return box(builder, loc, values.front());
      });
  converter.addTargetMaterialization(
      [](OpBuilder &builder, Type, ValueRange values, Location loc) -> Value {
        return tensor::ExtractOp::create(builder, loc, values.front(),
                                         ValueRange());
      });
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  RewritePatternSet patterns(module.getContext());
  scf::populateSCFStructuralTypeConversionsAndLegality(converter, patterns,
                                                       target);
  // Undefined cases get their values only in the lowering.
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(module, target, std::move(patterns), config);
}

/// The numbers that the op's results hold, or none if it is not scalar work.
static SmallVector<Value> computeOnScalars(OpBuilder &builder, Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  auto isNumber = [](Type type) {
    return isBoxedNumber(type) || type.isIntOrIndexOrFloat();
  };
  if (!(structured ? structured.getNumLoops() == 0
                   : OpTrait::hasElementwiseMappableTraits(op)) ||
      !llvm::all_of(op->getOperandTypes(), isNumber))
    return {};
  IRMapping numbers;
  if (!structured) {
    for (Value operand : op->getOperands())
      numbers.map(operand, unbox(builder, op->getLoc(), operand));
    SmallVector<Value> results = builder.clone(*op, numbers)->getResults();
    for (Value result : results)
      result.setType(getElementTypeOrSelf(result));
    return results;
  }
  for (OpOperand *operand : structured.getOpOperandsMatchingBBargs())
    if (structured.payloadUsesValueFromOperand(operand))
      numbers.map(structured.getMatchingBlockArgument(operand),
                  unbox(builder, op->getLoc(), operand->get()));
  for (Operation &inner : structured.getBlock()->without_terminator())
    builder.clone(inner, numbers);
  return llvm::map_to_vector(
      structured.getBlock()->getTerminator()->getOperands(),
      [&](Value yielded) { return numbers.lookupOrDefault(yielded); });
}

namespace {

struct ScalarizePass : dfops::impl::ScalarizePassBase<ScalarizePass> {
  void runOnOperation() override {
    if (failed(scalarizeControlFlow(getOperation())))
      return signalPassFailure();
    IRRewriter rewriter(&getContext());
    getOperation().walk([&](Operation *op) {
      rewriter.setInsertionPoint(op);
      if (auto extract = dyn_cast<tensor::ExtractOp>(op);
          extract && extract.getIndices().empty())
        if (auto boxed =
                extract.getTensor().getDefiningOp<tensor::FromElementsOp>())
          return rewriter.replaceOp(op, boxed.getElements());
      if (op->getNumResults() == 0 ||
          !llvm::all_of(op->getResultTypes(), isBoxedNumber))
        return;
      SmallVector<Value> results = computeOnScalars(rewriter, op);
      for (Value &result : results)
        result = box(rewriter, op->getLoc(), result);
      if (!results.empty())
        rewriter.replaceOp(op, results);
    });
    getOperation().walk([](Operation *op) {
      if (isa<tensor::FromElementsOp, tensor::EmptyOp, arith::ConstantOp>(op) &&
          op->use_empty() && isBoxedNumber(op->getResult(0).getType()))
        op->erase();
    });
  }
};

} // namespace
