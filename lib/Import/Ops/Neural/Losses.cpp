//===- Losses.cpp - Cross-entropy and weight decay ------------------------===//

#include "../../Builders/Kernels.h"
#include "../../Builders/Reducer.h"
#include "Neural.h"
#include "Windows.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using Scalars = ArrayRef<Scalar>;

namespace {

/// The softmax of each row is `powers / totals`.
struct Softmax {
  Softmax(NodeBuilder &b, Value logits) {
    Type working = getWorkingType(getElementType(logits));
    shifted =
        mapAlong(b, 0, {logits, reduceAllBut(b, Reduction::Max, logits, 0)},
                 working, [](Scalars x) { return x[0] - x[1]; });
    powers = mapAlong(b, 0, shifted, working,
                      [](Scalars x) { return x[0].apply<math::ExpOp>(); });
    totals = reduceAllBut(b, Reduction::Sum, powers, 0);
  }

  /// The logits less the greatest of their row, so that no power overflows.
  Value shifted;
  Value powers, totals;
};

} // namespace

static void convertSparseCrossEntropy(NodeBuilder &b) {
  Value logits = b.withRank(b.input(0), 2);
  Type element = getElementType(logits);
  Dims dims = b.getDims(logits);
  Value labels = fit(b, b.input(1), dims[0], "each row needs one label");
  logits = b.convert(logits, b.getTypeOf(dims, element));
  b.require(b.less(b.index(0), dims[1]), "there are no classes");
  Softmax softmax(b, logits);
  Value loss =
      mapAlong(b, 0, {softmax.totals, labels}, element, [&](Scalars x) {
        Value row = linalg::IndexOp::create(b, 0),
              label = b.toIndex(x[1].value);
        b.require(b.isBelow(label, dims[1]), "a label is out of range");
        return x[0].apply<math::LogOp>() -
               Scalar{&b, b.extract(softmax.shifted, {row, label})};
      });
  Value gradient = mapAlong(
      b, 0, {softmax.powers, softmax.totals, labels}, element, [&](Scalars x) {
        Scalar isLabel{
            &b, b.equal(linalg::IndexOp::create(b, 1), b.toIndex(x[2].value))};
        return x[0] / x[1] - isLabel.to(x[0].getType());
      });
  b.results = {loss, gradient};
}

static void convertCrossEntropy(NodeBuilder &b) {
  Type element = getElementType(b.input(0));
  Value shape =
      b.getBroadcastShape({b.getShape(b.input(0)), b.getShape(b.input(1))});
  Dims dims = readIntegers(b, shape, 2);
  auto stretch = [&](Value input) {
    return b.convert(b.broadcastTo(input, b.makeVector(dims, b.getIndexType())),
                     b.getTypeOf(dims, element));
  };
  Softmax softmax(b, stretch(b.input(0)));
  Value labels = stretch(b.input(1));
  Value logarithms =
      mapAlong(b, 0, softmax.totals, getWorkingType(element),
               [](Scalars total) { return total[0].apply<math::LogOp>(); });
  Value terms = mapAlong(b, 0, {labels, logarithms, softmax.shifted},
                         getWorkingType(element),
                         [](Scalars x) { return x[0] * (x[1] - x[2]); });
  b.results = {
      castElements(b, reduceAllBut(b, Reduction::Sum, terms, 0), element),
      mapAlong(b, 0, {softmax.powers, softmax.totals, labels}, element,
               [](Scalars x) { return x[0] / x[1] - x[2]; })};
}

static void convertL2Loss(NodeBuilder &b) {
  Value flat = b.flatten(b.input(0));
  Subscripts at{b.getAffineDimExpr(0)};
  Scalar total{&b, contract(b, 1, {flat, flat}, {at, at}, {}, {})};
  b.setResult((total * total.like(0.5)).to(getElementType(flat)).value);
}

void graph::addLossOps(OpTable &table) {
  table["SparseSoftmaxCrossEntropyWithLogits"] = {
      "Ti", convertSparseCrossEntropy, kFloat};
  table["SoftmaxCrossEntropyWithLogits"] = {"TT", convertCrossEntropy, kFloat};
  table["L2Loss"] = {"T", convertL2Loss, kFloat};
}
