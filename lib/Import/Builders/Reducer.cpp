//===- Reducer.cpp - Sums, products and extremes over axes ----------------===//

#include "Reducer.h"

#include "Scalar.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using utils::IteratorType;

Type Reducer::getAccumulatorType() const {
  // TensorFlow averages integers without overflow.
  if (kind == Reduction::Mean && isa<IntegerType>(element))
    return element.isUnsignedInteger() ? b.getIntegerType(64, false)
                                       : b.getI64Type();
  return getWorkingType(element);
}

Value Reducer::getInitial() const {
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
      arith::ConstantOp::create(
          b, b.getIntegerAttr(b.getIntegerType(width), isMax ? least : ~least)),
      type);
}

Value Reducer::getFiniteInitial() const {
  auto floats = dyn_cast<FloatType>(element);
  if (!floats)
    return getInitial();
  return arith::ConstantFloatOp::create(
      b, floats,
      APFloat::getLargest(floats.getFloatSemantics(),
                          /*Negative=*/kind == Reduction::Max));
}

Value Reducer::accumulate(Value soFar, Value item) const {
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

Value Reducer::finish(Value totals, Value count) const {
  if (kind != Reduction::Mean && getElementType(totals) == element)
    return totals;
  return b.map(totals, element, [&](ValueRange item) {
    Scalar total{&b, item[0]};
    if (kind == Reduction::Mean)
      total = total /
              Scalar{&b, total.isFloat() ? count : b.max(count, b.index(1))}.to(
                  total.getType());
    return total.to(element).value;
  });
}

Value Reducer::reduceRanked(Value value, const llvm::SmallBitVector &isReduced,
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

Value Reducer::reduceFlat(Value value, Value axes, bool keepDims) const {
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
  Value result = finish(totals, b.getShapeSize(getShapeOf(/*ofResult=*/false)));
  return b.reshapeTo(
      result, keepDims ? withOnes : b.filter(rank, [&](Value axis) {
        return std::pair((!Scalar{&b, b.extract(isReduced, axis)}).value,
                         b.extract(shape, axis));
      }));
}

Value graph::reduceAllBut(TensorBuilder &b, Reduction kind, Value value,
                          unsigned axis) {
  llvm::SmallBitVector isReduced(getRank(value), true);
  isReduced.reset(axis);
  return Reducer{b, kind, getElementType(value)}.reduceRanked(
      value, isReduced, /*keepDims=*/false);
}
