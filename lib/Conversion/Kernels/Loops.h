//===- Loops.h - Explicit loops for a linalg op ---------------------------===//

#ifndef DFOPS_LIB_CONVERSION_KERNELS_LOOPS_H
#define DFOPS_LIB_CONVERSION_KERNELS_LOOPS_H

#include "../Support/RuntimeBuilder.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

namespace mlir::dfops {

/// Whether the place of some output depends on the loop.
bool picksOutput(linalg::LinalgOp op, unsigned loop);

/// Whether each subscript is a loop of its own or, in an input, a sum of loops
/// with positive strides, as in a convolution.
bool readsWindowsAtMost(linalg::LinalgOp op);

/// The loop that is best innermost: the one that most operands walk
/// contiguously, if the order in which each result is reduced allows it.
unsigned findInnermostLoop(linalg::LinalgOp op);

/// The op that accumulates each element of the one output, if it may be
/// regrouped.
Operation *findAccumulator(linalg::LinalgOp op);
/// The same, if the output is a single number.
Operation *findCombiner(linalg::LinalgOp op);
/// Whether the op sums so many doubles that its totals are compensated.
bool isLongSumOfDoubles(linalg::LinalgOp op);

/// Builds, before an op on buffers, the loops that will replace it.
class LoopBuilder : public RuntimeBuilder {
public:
  using Body =
      function_ref<scf::ValueVector(Value position, ValueRange carried)>;

  explicit LoopBuilder(linalg::LinalgOp op)
      : RuntimeBuilder(op), op(op), positions(op.getNumLoops()) {
    for (Range range : op.createLoopRanges(*this, getLoc()))
      sizes.push_back(
          getValueOrCreateConstantIndexOp(*this, getLoc(), range.size));
  }

  Value index(int64_t value) {
    return arith::ConstantIndexOp::create(*this, value);
  }

  /// The product of the sizes of these loops.
  Value countRounds(ArrayRef<unsigned> loops) {
    Value product = index(1);
    for (unsigned loop : loops)
      product = createOrFold<arith::MulIOp>(product, sizes[loop]);
    return product;
  }

  /// What the accumulating op gives for these two.
  Value combine(Operation *combiner, ValueRange operands) {
    Operation *merged = clone(*combiner);
    merged->setOperands(operands);
    return merged->getResult(0);
  }

  /// Builds `scf.for` from zero, and returns what its last round yields.
  scf::ValueVector loop(Value end, int64_t step, ValueRange initial,
                        Body body) {
    Value zero = index(0), stride = index(step);
    return scf::buildLoopNest(*this, getLoc(), zero, end, stride, initial,
                              [&](OpBuilder &, Location, ValueRange position,
                                  ValueRange carried) {
                                return body(position.front(), carried);
                              })
        .results;
  }

  /// Builds `body` inside those of the op's loops, with their positions set.
  scf::ValueVector nest(ArrayRef<unsigned> loops, ValueRange initial,
                        function_ref<scf::ValueVector(ValueRange)> body) {
    if (loops.empty())
      return body(initial);
    return loop(sizes[loops.front()], 1, initial,
                [&](Value position, ValueRange carried) {
                  positions[loops.front()] = position;
                  return nest(loops.drop_front(), carried, body);
                });
  }

  /// Of the operand's element at the current positions.
  SmallVector<Value> getIndices(OpOperand *operand) {
    return llvm::map_to_vector(
        op.getMatchingIndexingMap(operand).getResults(), [&](AffineExpr expr) {
          return affine::expandAffineExpr(*this, getLoc(), expr, positions, {});
        });
  }

  Value load(OpOperand *operand) {
    return op.isScalar(operand) ? operand->get()
                                : memref::LoadOp::create(*this, operand->get(),
                                                         getIndices(operand));
  }

  /// Builds the op's body at the current positions, on an element of each
  /// operand, and returns what it yields.
  scf::ValueVector buildBody(ValueRange elements);
  /// The same, with the inputs' own elements.
  scf::ValueVector buildRound(ValueRange accumulators);
  /// Builds these loops around the body. The outputs stay in registers across
  /// the inner ones that do not pick them.
  void buildLoops(ArrayRef<unsigned> loops);

  linalg::LinalgOp op;
  /// By loop of the op.
  SmallVector<Value> sizes, positions;

private:
  Value buildSumInBlocks(ArrayRef<unsigned> loops, Value initial);
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_KERNELS_LOOPS_H
