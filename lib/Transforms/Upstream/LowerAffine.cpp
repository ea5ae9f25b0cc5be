//===- LowerAffine.cpp - Upstream's lowering, with sound divisions --------===//
//
// Upstream negates the dividend of a `ceildiv`, which overflows for the least
// index, and takes every divisor to be positive. Its pass also runs the folders
// of all other dialects, before the guards are in.
//
//===----------------------------------------------------------------------===//

#include "DfOps/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_LOWERAFFINEPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::affine;

namespace {

/// Computes an op's expressions before it, so that upstream sees only symbols.
class Expander : ImplicitLocOpBuilder {
public:
  explicit Expander(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op), op(op) {}

  void run() {
    TypeSwitch<Operation *>(op)
        .Case<AffineApplyOp, AffineMinOp, AffineMaxOp>([&](auto mapped) {
          auto [values, map] = expand(mapped.getMap(), op->getOperands());
          op->setOperands(values);
          mapped.setMap(map);
        })
        .Case([&](AffineIfOp branch) {
          IntegerSet set = branch.getIntegerSet();
          auto [values, map] =
              expand(AffineMap::get(set.getNumDims(), set.getNumSymbols(),
                                    set.getConstraints(), getContext()),
                     op->getOperands());
          branch.setConditional(IntegerSet::get(0, values.size(),
                                                map.getResults(),
                                                set.getEqFlags()),
                                values);
        })
        .Case([&](AffineForOp loop) {
          auto [lower, lowerMap] =
              expand(loop.getLowerBoundMap(), loop.getLowerBoundOperands());
          auto [upper, upperMap] =
              expand(loop.getUpperBoundMap(), loop.getUpperBoundOperands());
          loop.setLowerBound(lower, lowerMap);
          loop.setUpperBound(upper, upperMap);
        })
        .Case([&](AffineParallelOp loop) {
          auto [lower, lowerMap] =
              expand(loop.getLowerBoundsMap(), loop.getLowerBoundsOperands());
          auto [upper, upperMap] =
              expand(loop.getUpperBoundsMap(), loop.getUpperBoundsOperands());
          loop.setLowerBounds(lower, lowerMap);
          loop.setUpperBounds(upper, upperMap);
        })
        .Case<AffineDelinearizeIndexOp, AffineLinearizeIndexOp>(
            [&](auto mixed) {
              for (OpFoldResult size : mixed.getEffectiveBasis())
                if (auto dynamic = dyn_cast<Value>(size))
                  requirePositive(dynamic, "each size of the basis");
            });
  }

private:
  std::pair<SmallVector<Value>, AffineMap> expand(AffineMap map,
                                                  ValueRange inputs) {
    SmallVector<Value> values;
    SmallVector<AffineExpr> symbols;
    for (AffineExpr expr : map.getResults()) {
      symbols.push_back(getAffineSymbolExpr(values.size()));
      values.push_back(expand(expr, inputs.take_front(map.getNumDims()),
                              inputs.drop_front(map.getNumDims())));
    }
    return {values, AffineMap::get(0, values.size(), symbols, getContext())};
  }

  Value expand(AffineExpr expr, ValueRange dims, ValueRange symbols) {
    auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
    if (!binary)
      return expandAffineExpr(*this, getLoc(), expr, dims, symbols);
    Value lhs = expand(binary.getLHS(), dims, symbols),
          rhs = expand(binary.getRHS(), dims, symbols);
    if (expr.getKind() == AffineExprKind::Add)
      return arith::AddIOp::create(*this, lhs, rhs);
    if (expr.getKind() == AffineExprKind::Mul)
      return arith::MulIOp::create(*this, lhs, rhs);
    requirePositive(rhs, "a divisor");
    if (expr.getKind() == AffineExprKind::FloorDiv)
      return arith::FloorDivSIOp::create(*this, lhs, rhs);
    if (expr.getKind() == AffineExprKind::CeilDiv)
      return arith::CeilDivSIOp::create(*this, lhs, rhs);
    Value rest = arith::RemSIOp::create(*this, lhs, rhs);
    return arith::SelectOp::create(
        *this, compareWithZero(arith::CmpIPredicate::slt, rest),
        arith::AddIOp::create(*this, rest, rhs), rest);
  }

  Value compareWithZero(arith::CmpIPredicate predicate, Value value) {
    return arith::CmpIOp::create(*this, predicate, value,
                                 arith::ConstantIndexOp::create(*this, 0));
  }

  void requirePositive(Value value, StringRef what) {
    if (getConstantIntValue(value).value_or(0) <= 0)
      cf::AssertOp::create(
          *this, compareWithZero(arith::CmpIPredicate::sgt, value),
          (op->getName().getStringRef() + ": " + what + " must be positive")
              .str());
  }

  Operation *op;
};

struct LowerAffinePass : dfops::impl::LowerAffinePassBase<LowerAffinePass> {
  void runOnOperation() override {
    // A conversion passes over these blocks, and would leave their ops behind.
    IRRewriter rewriter(&getContext());
    bool found = succeeded(
        eraseUnreachableBlocks(rewriter, getOperation()->getRegions()));
    getOperation().walk([&](Operation *op) {
      if (!isa_and_nonnull<AffineDialect>(op->getDialect()))
        return;
      found = true;
      Expander(op).run();
    });
    if (!found)
      return markAllAnalysesPreserved();
    RewritePatternSet patterns(&getContext());
    populateAffineToStdConversionPatterns(patterns);
    populateAffineToVectorConversionPatterns(patterns);
    populateAffineExpandIndexOpsPatterns(patterns);
    ConversionTarget target(getContext());
    target.addIllegalDialect<AffineDialect>();
    target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
    ConversionConfig config;
    config.foldingMode = DialectConversionFoldingMode::Never;
    if (failed(applyPartialConversion(getOperation(), target,
                                      std::move(patterns), config)))
      signalPassFailure();
  }
};

} // namespace
