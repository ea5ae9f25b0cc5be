//===- WidenSums.cpp - More digits for the totals of long sums ------------===//

#include "../ToRuntime/ColdCode.h"
#include "Loops.h"
#include "Products.h"
#include "Sums.h"

#include "DfOps/Analysis/Facts/Placement.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_WIDENSUMSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// An f32 sum loses only a few ulps over this many terms one after another, or
/// over this many spread across the lanes of vectors.
static constexpr int64_t kMostTermsInTurn = 32, kMostTermsInLanes = 1024;

/// Whether all terms lie side by side, in code that LLVM will vectorise.
static bool sumsInLanes(linalg::GenericOp op) {
  unsigned last = op.getNumLoops() - 1;
  return op.getNumReductionLoops() == 1 && !picksOutput(op, last) &&
         findInnermostLoop(op) == last && !getGpu(op) &&
         !isCold(op->getParentOfType<func::FuncOp>());
}

/// A tensor of the inputs' shape, with what `compute` makes of their elements.
static Value map(RuntimeBuilder &builder, ValueRange inputs, Type element,
                 function_ref<Value(ValueRange)> compute) {
  int64_t rank = cast<ShapedType>(inputs.front().getType()).getRank();
  Value empty = tensor::EmptyOp::create(
      builder, tensor::getMixedSizes(builder, builder.getLoc(), inputs.front()),
      element);
  return linalg::GenericOp::create(
             builder, empty.getType(), inputs, empty,
             SmallVector<AffineMap>(inputs.size() + 1,
                                    builder.getMultiDimIdentityMap(rank)),
             SmallVector<utils::IteratorType>(rank,
                                              utils::IteratorType::parallel),
             [&](OpBuilder &, Location, ValueRange elements) {
               linalg::YieldOp::create(builder, compute(elements.drop_back()));
             })
      .getResult(0);
}

/// Replaces the op with one that has other totals, and returns them.
/// `accumulate` gives the next totals from these and a term.
static ValueRange
replaceTotals(RuntimeBuilder &builder, linalg::GenericOp op,
              arith::AddFOp adder, ValueRange totals,
              function_ref<scf::ValueVector(ValueRange, Value)> accumulate) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  maps.resize(op.getNumDpsInputs() + totals.size(), AffineMap(maps.back()));
  Value term = adder.getLhs() == op.getRegionOutputArgs().front()
                   ? adder.getRhs()
                   : adder.getLhs();
  auto body = [&](OpBuilder &, Location, ValueRange elements) {
    IRMapping mapping;
    mapping.map(op.getRegionInputArgs(), elements);
    for (Operation &inner : op.getBlock()->without_terminator())
      if (&inner != adder)
        builder.clone(inner, mapping);
    linalg::YieldOp::create(builder,
                            accumulate(elements.take_back(totals.size()),
                                       mapping.lookupOrDefault(term)));
  };
  return linalg::GenericOp::create(builder, totals.getTypes(), op.getInputs(),
                                   totals, maps, op.getIteratorTypesArray(),
                                   body)
      .getResults();
}

static Value sumInDoubles(linalg::GenericOp op, arith::AddFOp adder) {
  RuntimeBuilder builder(op);
  Type wide = builder.getF64Type();
  auto widen = [&](ValueRange number) -> Value {
    return arith::ExtFOp::create(builder, wide, number.front());
  };
  ValueRange totals = replaceTotals(
      builder, op, adder, map(builder, op.getOutputs(), wide, widen),
      [&](ValueRange total, Value term) -> scf::ValueVector {
        return {arith::AddFOp::create(builder, total.front(), widen(term),
                                      arith::FastMathFlags::reassoc)};
      });
  return map(builder, totals, adder.getType(), [&](ValueRange total) {
    return arith::TruncFOp::create(builder, adder.getType(), total.front());
  });
}

static Value sumCompensated(linalg::GenericOp op, arith::AddFOp adder) {
  RuntimeBuilder builder(op);
  Value errors =
      map(builder, op.getOutputs(), adder.getType(), [&](ValueRange) {
        return arith::ConstantOp::create(builder, builder.getF64FloatAttr(0));
      });
  ValueRange totals =
      replaceTotals(builder, op, adder, {op.getOutputs().front(), errors},
                    [&](ValueRange total, Value term) {
                      return addCompensated(builder, total, term);
                    });
  return map(builder, totals, adder.getType(), [&](ValueRange total) {
    return roundCompensated(builder, total);
  });
}

/// The op's result, computed with more digits, or null if it needs none.
static Value widen(linalg::GenericOp op) {
  auto adder = dyn_cast_or_null<arith::AddFOp>(findAccumulator(op));
  if (!adder || !op.hasPureTensorSemantics() ||
      op.getNumReductionLoops() == 0 || Product::match(op))
    return nullptr;
  // `LoopBuilder` compensates the doubles that stay in registers.
  if (adder.getType().isF64())
    return picksOutput(op, findInnermostLoop(op)) && isLongSumOfDoubles(op)
               ? sumCompensated(op, adder)
               : nullptr;
  int64_t mostTerms = !adder.getType().isF32() ? 1
                      : sumsInLanes(op)        ? kMostTermsInLanes
                                               : kMostTermsInTurn;
  return mayHaveMoreTerms(op, mostTerms) ? sumInDoubles(op, adder) : nullptr;
}

namespace {

struct WidenSumsPass : dfops::impl::WidenSumsPassBase<WidenSumsPass> {
  void runOnOperation() override {
    getOperation().walk([](linalg::GenericOp op) {
      if (Value result = widen(op)) {
        op.getResult(0).replaceAllUsesWith(result);
        op.erase();
      }
    });
  }
};

} // namespace
