//===- Products.cpp - Matrix products -------------------------------------===//

#include "../../Builders/Kernels.h"
#include "../../Builders/Reducer.h"
#include "../NodeBuilder.h"
#include "Maths.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using utils::IteratorType;

/// Multiplies two matrices, or two stacks of equally many.
static Value multiply(NodeBuilder &b, Value lhs, Value rhs, bool flipLhs,
                      bool flipRhs) {
  Dims left = b.getDims(lhs), right = b.getDims(rhs);
  unsigned row = left.size() - 2, column = row + 1, inner = row + 2;
  Dims dims(left.begin(), left.begin() + row);
  dims.append({left[row + flipLhs], right[row + !flipRhs]});
  Reducer reducer{b, Reduction::Sum, getElementType(lhs)};
  constexpr StringLiteral kProblem =
      "the inner dimensions of the matrices differ";
  Value agree = b.equal(left[row + !flipLhs], right[row + flipRhs]);
  if (getConstantIntValue(agree) == 0)
    return b.fail(kProblem, b.getTypeOf(dims, reducer.element));
  b.require(agree, kProblem);

  auto indexBy = [&](unsigned first, unsigned second, bool flip) {
    SmallVector<unsigned> loops(row, 0);
    loops.append({flip ? second : first, flip ? first : second});
    return AffineMap::getMultiDimMapWithTargets(inner + 1, loops,
                                                b.getContext());
  };
  SmallVector<IteratorType> iterators(inner, IteratorType::parallel);
  iterators.push_back(IteratorType::reduction);
  Value zeros = b.fill(dims, reducer.getInitial());
  Value totals = b.generic(
      {lhs, rhs}, zeros,
      {indexBy(row, inner, flipLhs), indexBy(inner, column, flipRhs),
       indexBy(row, column, false)},
      iterators, [&](ValueRange items) {
        Type type = items[2].getType();
        return reducer.accumulate(items[2], (Scalar{&b, items[0]}.to(type) *
                                             Scalar{&b, items[1]}.to(type))
                                                .value);
      });
  return reducer.finish(totals, nullptr);
}

static void convertMatMul(NodeBuilder &b) {
  Value lhs = b.withRank(b.input(0), 2), rhs = b.withRank(b.input(1), 2);
  b.setResult(multiply(b, lhs, rhs, b.getBool("transpose_a"),
                       b.getBool("transpose_b")));
}

static void convertBatchMatMul(NodeBuilder &b) {
  bool flipLhs = b.getBool("adj_x"), flipRhs = b.getBool("adj_y");
  Values batchShapes, matrixShapes, stacks;
  for (Value input : b.inputs) {
    if (hasRank(input) && getRank(input) < 2)
      return b.failNode("the inputs need at least two dimensions",
                        getElementType(input));
    Value shape = b.getShape(input),
          split = b.sub(b.getLength(shape), b.index(2));
    b.require(b.less(b.index(-1), split),
              "the inputs need at least two dimensions");
    batchShapes.push_back(b.sliceVector(shape, b.index(0), split));
    matrixShapes.push_back(b.makeVector(
        {b.extract(shape, split), b.extract(shape, b.add(split, b.index(1)))},
        b.getIndexType()));
  }
  if (b.node.getOp() == "BatchMatMul")
    b.requireSameShape(batchShapes[0], batchShapes[1],
                       "the stacks' shapes disagree");
  Value batch = b.getBroadcastShape(batchShapes),
        count = b.makeVector(b.getShapeSize(batch), b.getIndexType());
  for (auto [input, matrix] : llvm::zip_equal(b.inputs, matrixShapes))
    stacks.push_back(
        b.reshapeTo(b.broadcastTo(input, b.concatVectors({batch, matrix})),
                    b.concatVectors({count, matrix})));
  Value products = multiply(b, stacks[0], stacks[1], flipLhs, flipRhs);
  b.setResult(b.reshapeTo(
      products,
      b.concatVectors({batch, b.sliceVector(b.getShape(products), b.index(1),
                                            b.index(3))})));
}

void graph::addProductOps(OpTable &table) {
  table["MatMul"] = {"TT", convertMatMul, kNumber};
  table["BatchMatMul"] =
      table["BatchMatMulV2"] = {"TT", convertBatchMatMul, kNumber};
  table["BatchMatMulV3"] = {"tt", [](NodeBuilder &b) {
                              Type element = b.getDType("Tout");
                              for (Value &input : b.inputs)
                                input = castElements(b, input, element);
                              convertBatchMatMul(b);
                            }};
}
