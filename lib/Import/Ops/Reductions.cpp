//===- Reductions.cpp - Reductions and matrix products --------------------===//

#include "../Builders/Scalar.h"
#include "NodeBuilder.h"
#include "OpInfo.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using utils::IteratorType;

namespace {

enum class Reduction : uint8_t { Sum, Mean, Product, Max, Min };

/// One reduction over one element type.
struct Reducer {
  Type getAccumulatorType() const {
    // TensorFlow averages integers without overflow.
    if (kind == Reduction::Mean && isa<IntegerType>(element))
      return element.isUnsignedInteger() ? b.getIntegerType(64, false)
                                         : b.getI64Type();
    return getWorkingType(element);
  }

  Value getInitial() const {
    Type type = getAccumulatorType();
    bool isMax = kind == Reduction::Max;
    if (!isMax && kind != Reduction::Min)
      return b.number(kind == Reduction::Product, type);
    if (isa<FloatType>(type))
      return b.number(isMax ? -INFINITY : INFINITY, type);
    unsigned width = type.getIntOrFloatBitWidth();
    APInt least = type.isUnsignedInteger() || width == 1
                      ? APInt::getZero(width)
                      : APInt::getSignedMinValue(width);
    return b.withSignedness(
        arith::ConstantOp::create(b, b.getIntegerAttr(b.getIntegerType(width),
                                                      isMax ? least : ~least)),
        type);
  }

  Value accumulate(Value soFar, Value item) const {
    Scalar total{&b, soFar}, next = Scalar{&b, item}.to(soFar.getType());
    switch (kind) {
    case Reduction::Max:
      return maximum(total, next).value;
    case Reduction::Min:
      return minimum(total, next).value;
    case Reduction::Product:
      return (total * next).value;
    default:
      // TensorFlow fixes no order either, and a fixed one cannot be vectorised.
      return total.isFloat()
                 ? arith::AddFOp::create(b, soFar, next.value,
                                         arith::FastMathFlags::reassoc)
                 : (total + next).value;
    }
  }

  /// From accumulators, each of `count` items, to results.
  Value finish(Value totals, Value count) const {
    if (kind != Reduction::Mean && getElementType(totals) == element)
      return totals;
    return b.map(totals, element, [&](ValueRange item) {
      Scalar total{&b, item[0]};
      if (kind == Reduction::Mean)
        total =
            total /
            Scalar{&b, total.isFloat() ? count : b.max(count, b.index(1))}.to(
                total.getType());
      return total.to(element).value;
    });
  }

  Value reduceRanked(Value value, const llvm::SmallBitVector &isReduced,
                     bool keepDims) const {
    Dims dims = b.getDims(value), kept, withOnes, reduced;
    SmallVector<AffineExpr> resultIndices;
    SmallVector<IteratorType> iterators;
    for (auto [axis, dim] : llvm::enumerate(dims)) {
      (isReduced[axis] ? reduced : kept).push_back(dim);
      withOnes.push_back(isReduced[axis] ? b.index(1) : dim);
      iterators.push_back(isReduced[axis] ? IteratorType::reduction
                                          : IteratorType::parallel);
      if (!isReduced[axis])
        resultIndices.push_back(b.getAffineDimExpr(axis));
    }
    if (reduced.empty())
      return value;
    Value totals = getInitial();
    if (std::optional<Dims> items = hasVisibleElements(value) &&
                                            element.isSignlessInteger() &&
                                            !element.isInteger(1)
                                        ? b.getIndices(value)
                                        : std::nullopt) {
      // Shape arithmetic, which should fold.
      for (Value item : *items)
        totals = accumulate(totals, item);
    } else {
      Type type = b.getTypeOf(kept, totals.getType());
      AffineMap maps[] = {
          b.getMultiDimIdentityMap(dims.size()),
          AffineMap::get(dims.size(), 0, resultIndices, b.getContext())};
      totals = b.convert(
          b.generic(
              value, b.convert(b.fill(kept, totals), asTensorType(type)), maps,
              iterators,
              [&](ValueRange items) { return accumulate(items[1], items[0]); }),
          type);
    }
    Value result = finish(totals, b.product(reduced));
    return keepDims ? b.reshape(result, withOnes) : result;
  }

  /// For a rank or axes that are known only at run time.
  Value reduceFlat(Value value, Value axes, bool keepDims) const {
    Value shape = b.getShape(value), rank = b.getLength(shape),
          flat = b.flatten(value);
    axes = b.flatten(axes);
    Value isReduced =
        b.loop(b.getLength(axes), b.fill(rank, b.number(0, b.getI1Type())),
               [&](Value i, ValueRange marks) -> Values {
                 Value axis = b.toIndex(b.extract(axes, i));
                 axis = b.select(b.isNegative(axis), b.add(axis, rank), axis);
                 b.require(b.isBelow(axis, rank), "an axis is out of range");
                 b.require((!Scalar{&b, b.extract(marks[0], axis)}).value,
                           "an axis is given twice");
                 return {tensor::InsertOp::create(b, b.number(1, b.getI1Type()),
                                                  marks[0], axis)};
               })[0];
    auto getShapeOf = [&](bool ofResult) {
      return b.map({isReduced, shape}, b.getIndexType(), [&](ValueRange axis) {
        return ofResult ? b.select(axis[0], b.index(1), axis[1])
                        : b.select(axis[0], axis[1], b.index(1));
      });
    };
    Value withOnes = getShapeOf(/*ofResult=*/true);
    // These totals live in a tensor, where the lowering cannot widen them.
    Value initial = getInitial();
    if (isa<FloatType>(element) &&
        (kind == Reduction::Sum || kind == Reduction::Mean))
      initial = b.castScalar(initial, b.getF64Type());
    Value totals = b.loop(
        b.getLength(flat), b.fill(b.getShapeSize(withOnes), initial),
        [&](Value i, ValueRange soFar) -> Values {
          Value target = b.getBroadcastSource(i, withOnes, shape);
          return {tensor::InsertOp::create(
              b, accumulate(b.extract(soFar[0], target), b.extract(flat, i)),
              soFar[0], target)};
        })[0];
    Value result =
        finish(totals, b.getShapeSize(getShapeOf(/*ofResult=*/false)));
    return b.reshapeTo(
        result, keepDims ? withOnes : b.filter(rank, [&](Value axis) {
          return std::pair((!Scalar{&b, b.extract(isReduced, axis)}).value,
                           b.extract(shape, axis));
        }));
  }

  NodeBuilder &b;
  Reduction kind;
  Type element;
};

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
void argExtreme(NodeBuilder &b, bool isMax) {
  int64_t givenAxis = b.getConstantAxis(b.input(1));
  Type type = b.getDType("output_type");
  RankedView view = RankedView::ofAxis(b, b.input(0), givenAxis);
  Dims dims = b.getDims(view.get());
  std::optional<int64_t> axis =
      b.normalizeAxis(givenAxis, int64_t(dims.size()));
  if (!axis)
    return b.failNode("there is no such axis", type);
  Value length = dims[*axis];
  b.require(b.less(b.index(0), length), "the axis is empty");
  dims.erase(dims.begin() + *axis);
  Type element = getElementType(b.input(0));
  Value worst;
  if (auto floats = dyn_cast<FloatType>(element))
    worst = arith::ConstantFloatOp::create(
        b, floats,
        APFloat::getLargest(floats.getFloatSemantics(), /*Negative=*/isMax));
  else
    worst = Reducer{b, isMax ? Reduction::Max : Reduction::Min, element}
                .getInitial();
  auto search = [&](ValueRange at) {
    Values best = b.loop(
        length, {b.index(0), worst}, [&](Value i, ValueRange soFar) -> Values {
          Dims indices = at;
          indices.insert(indices.begin() + *axis, i);
          Scalar item{&b, b.extract(view.get(), indices)}, leader{&b, soFar[1]},
              wins = isMax ? item > leader : item < leader;
          return {b.select(wins.value, i, soFar[0]),
                  where(wins, item, leader).value};
        });
    return b.castScalar(best[0], type);
  };
  b.setResult(
      view.restoreAround(b.generate(dims, type, b.input(0), search), 0));
}

void convertBiasAddGrad(NodeBuilder &b) {
  int64_t axis = b.getString("data_format") == "NCHW" ? 1 : -1;
  b.require(b.less(b.index(1), b.getLength(b.getShape(b.input(0)))),
            "the input needs at least two dimensions");
  Value rows = RankedView::ofAxis(b, b.input(0), axis).get();
  if (getRank(rows) < 2)
    return b.failNode("the input needs at least two dimensions",
                      getElementType(rows));
  llvm::SmallBitVector isReduced(getRank(rows), true);
  isReduced.reset(axis < 0 ? getRank(rows) - 1 : axis);
  b.setResult(Reducer{b, Reduction::Sum, getElementType(rows)}.reduceRanked(
      rows, isReduced, /*keepDims=*/false));
}

/// Multiplies two matrices, or two stacks of equally many.
Value multiply(NodeBuilder &b, Value lhs, Value rhs, bool flipLhs,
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

void convertMatMul(NodeBuilder &b) {
  Value lhs = b.withRank(b.input(0), 2), rhs = b.withRank(b.input(1), 2);
  b.setResult(multiply(b, lhs, rhs, b.getBool("transpose_a"),
                       b.getBool("transpose_b")));
}

void convertBatchMatMul(NodeBuilder &b) {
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
  table["BatchMatMulV2"] = {"TT", convertBatchMatMul, kNumber};
  table["MatMul"] = {"TT", convertMatMul, kNumber};
}
