//===- Reductions.cpp - Reductions over axes ------------------------------===//

#include "../Builders/Kernels.h"
#include "../Builders/Reducer.h"
#include "NodeBuilder.h"
#include "OpInfo.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

namespace {

/// Whether the axes are `range(0, rank(x))`, which is how Python says "all".
bool reducesAllAxes(const Node &node) {
  const Node &range = *node.inputs[1].node;
  if (range.getOp() != "Range" || range.inputs.size() != 3)
    return false;
  auto isConstant = [](const Node &constant, int number) {
    const tf::AttrValue *value =
        constant.getOp() == "Const" && !constant.isArgument
            ? constant.findAttr("value")
            : nullptr;
    return value && value->tensor().tensor_content().empty() &&
           value->tensor().int_val_size() == 1 &&
           value->tensor().int_val(0) == number;
  };
  const Node &rank = *range.inputs[1].node;
  return rank.getOp() == "Rank" && rank.inputs.size() == 1 &&
         rank.inputs[0].node == node.inputs[0].node &&
         rank.inputs[0].index == node.inputs[0].index &&
         isConstant(*range.inputs[0].node, 0) &&
         isConstant(*range.inputs[2].node, 1);
}

OpInfo reduction(Reduction kind, unsigned dtypes) {
  auto convert = [=](NodeBuilder &b) {
    Value value = b.input(0);
    Reducer reducer{b, kind, getElementType(value)};
    bool keepDims = b.getBool("keep_dims");
    if (!hasRank(value) && !keepDims && reducesAllAxes(b.node))
      return b.setResult(reducer.reduceRanked(
          b.flatten(value), llvm::SmallBitVector(1, true), false));
    std::optional<Dims> given = b.getIndices(b.input(1));
    auto axes =
        given ? getConstantIntValues(getAsOpFoldResult(*given)) : std::nullopt;
    if (!hasRank(value) || !axes)
      return b.setResult(reducer.reduceFlat(value, b.input(1), keepDims));
    llvm::SmallBitVector isReduced(getRank(value));
    for (int64_t givenAxis : *axes) {
      std::optional<int64_t> axis = b.normalizeAxis(givenAxis, getRank(value));
      if (!axis || isReduced[*axis])
        return b.failNode("an axis is given twice", reducer.element);
      isReduced.set(*axis);
    }
    b.setResult(reducer.reduceRanked(value, isReduced, keepDims));
  };
  return {"Ti", convert, dtypes};
}

Value reduceLastAxis(NodeBuilder &b, Reduction kind, Value value) {
  llvm::SmallBitVector isReduced(getRank(value));
  isReduced.set(getRank(value) - 1);
  return Reducer{b, kind, getElementType(value)}.reduceRanked(
      value, isReduced, /*keepDims=*/true);
}

void softmax(NodeBuilder &b, bool takeLog) {
  RankedView view = RankedView::ofAxis(b, b.input(0), -1);
  Type element = getElementType(b.input(0)), working = getWorkingType(element);
  if (getRank(view.get()) == 0)
    return b.failNode("the input needs at least one dimension", element);
  auto map = [&](ValueRange operands, Type type,
                 function_ref<Scalar(Scalar, Scalar)> formula) {
    return b.map(operands, type, [&](ValueRange items) {
      return formula(Scalar{&b, items.front()}.to(working),
                     Scalar{&b, items.back()}.to(working))
          .to(type)
          .value;
    });
  };
  Value shifted =
      map({view.get(), reduceLastAxis(b, Reduction::Max, view.get())}, working,
          [](Scalar x, Scalar top) { return x - top; });
  Value powers = map(shifted, working,
                     [](Scalar x, Scalar) { return x.apply<math::ExpOp>(); });
  Value totals = reduceLastAxis(b, Reduction::Sum, powers);
  b.setResult(view.restoreAround(
      map({takeLog ? shifted : powers, totals}, element,
          [&](Scalar x, Scalar total) {
            return takeLog ? x - total.apply<math::LogOp>() : x / total;
          }),
      1));
}

/// The first position of the greatest or least element. As in TensorFlow, the
/// search starts at 0 with the worst finite number, so a NaN is never chosen
/// over a better one.
Value findExtreme(NodeBuilder &b, Value value, int64_t axis, bool isMax) {
  Type type = b.getDType("output_type");
  Dims dims = b.getDims(value);
  Value length = dims[axis];
  b.require(b.less(b.index(0), length), "the axis is empty");
  dims.erase(dims.begin() + axis);
  Value worst =
      Reducer{b, isMax ? Reduction::Max : Reduction::Min, getElementType(value)}
          .getFiniteInitial();
  auto search = [&](ValueRange at) {
    Values best = b.loop(
        length, {b.index(0), worst}, [&](Value i, ValueRange soFar) -> Values {
          Dims indices = at;
          indices.insert(indices.begin() + axis, i);
          Scalar item{&b, b.extract(value, indices)}, leader{&b, soFar[1]},
              wins = isMax ? item > leader : item < leader;
          return {b.select(wins.value, i, soFar[0]),
                  where(wins, item, leader).value};
        });
    return b.castScalar(best[0], type);
  };
  return b.generate(dims, type, value, search);
}

void argExtreme(NodeBuilder &b, bool isMax) {
  Value given = b.toIndex(b.reshape(b.input(1), {}));
  if (getConstantIntValue(given)) {
    int64_t known = b.getConstantAxis(given);
    RankedView view = RankedView::ofAxis(b, b.input(0), known);
    std::optional<int64_t> axis = b.normalizeAxis(known, getRank(view.get()));
    if (!axis)
      return b.failNode("there is no such axis", b.getDType("output_type"));
    return b.setResult(
        view.restoreAround(findExtreme(b, view.get(), *axis, isMax), 0));
  }
  Value shape = b.getShape(b.input(0)), rank = b.getLength(shape),
        axis = b.select(b.isNegative(given), b.add(given, rank), given);
  b.require(b.isBelow(axis, rank), "the axis is out of range");
  Value outer = b.getShapeSize(b.sliceVector(shape, b.index(0), axis)),
        inner =
            b.getShapeSize(b.sliceVector(shape, b.add(axis, b.index(1)), rank));
  Value others =
      b.generate(b.max(b.sub(rank, b.index(1)), b.index(0)), b.getIndexType(),
                 shape, [&](ValueRange i) {
                   return b.extract(shape, b.select(b.less(i[0], axis), i[0],
                                                    b.add(i[0], b.index(1))));
                 });
  Value blocks = b.reshape(b.input(0), {outer, b.extract(shape, axis), inner});
  b.setResult(b.reshapeTo(findExtreme(b, blocks, 1, isMax), others));
}

void convertBiasAddGrad(NodeBuilder &b) {
  int64_t axis = b.getString("data_format") == "NCHW" ? 1 : -1;
  b.require(b.less(b.index(1), b.getLength(b.getShape(b.input(0)))),
            "the input needs at least two dimensions");
  Value rows = RankedView::ofAxis(b, b.input(0), axis).get();
  if (getRank(rows) < 2)
    return b.failNode("the input needs at least two dimensions",
                      getElementType(rows));
  b.setResult(reduceAllBut(b, Reduction::Sum, rows,
                           axis < 0 ? getRank(rows) - 1 : axis));
}

void convertEuclideanNorm(NodeBuilder &b) {
  Type element = getElementType(b.input(0)), working = getWorkingType(element);
  b.inputs[0] = b.map(b.input(0), working, [&](ValueRange item) {
    Scalar x = Scalar{&b, item[0]}.to(working);
    return (x * x).value;
  });
  reduction(Reduction::Sum, kNumber).convert(b);
  b.setResult(b.map(b.results.front(), element, [&](ValueRange item) {
    Scalar sum{&b, item[0]};
    return (sum.isFloat() ? sum : sum.to(b.getF64Type()))
        .apply<math::SqrtOp>()
        .to(element)
        .value;
  }));
}

} // namespace

void graph::addReductionOps(OpTable &table) {
  table["Sum"] = reduction(Reduction::Sum, kNumber);
  table["Mean"] = reduction(Reduction::Mean, kNumber);
  table["Prod"] = reduction(Reduction::Product, kNumber);
  table["Max"] = reduction(Reduction::Max, kNumber);
  table["Min"] = reduction(Reduction::Min, kNumber);
  table["Any"] = reduction(Reduction::Max, kBool);
  table["All"] = reduction(Reduction::Min, kBool);
  table["ArgMax"] = {"Ti",
                     [](NodeBuilder &b) { argExtreme(b, /*isMax=*/true); },
                     kNumber | kBool};
  table["ArgMin"] = {"Ti",
                     [](NodeBuilder &b) { argExtreme(b, /*isMax=*/false); },
                     kNumber | kBool};
  table["Softmax"] = {
      "T", [](NodeBuilder &b) { softmax(b, /*takeLog=*/false); }, kFloat};
  table["LogSoftmax"] = {
      "T", [](NodeBuilder &b) { softmax(b, /*takeLog=*/true); }, kFloat};
  table["BiasAddGrad"] = {"T", convertBiasAddGrad, kNumber};
  table["EuclideanNorm"] = {"Ti", convertEuclideanNorm, kNumber};
}
