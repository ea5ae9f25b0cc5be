//===- Elementwise.cpp - Maths on each element ----------------------------===//

#include "Pointwise.h"
#include "Strings.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using S = Scalar;

namespace {

/// Extends an op on numbers.
OpInfo orOnStrings(OpInfo info, Value (*onStrings)(NodeBuilder &)) {
  info.dtypes |= kString;
  info.convert = [=, onNumbers = info.convert](NodeBuilder &b) {
    holdsStrings(b.input(0).getType()) ? b.setResult(onStrings(b))
                                       : onNumbers(b);
  };
  return info;
}

Value tellStringsApart(NodeBuilder &b) {
  return b.map(compareStrings(b), b.getI1Type(),
               [&](ValueRange same) { return (!S{&b, same[0]}).value; });
}

/// Without `incompatible_shape_error`, shapes that do not broadcast give a
/// scalar.
OpInfo equality(S (*formula)(S, S), bool ifIncompatible) {
  OpInfo info = orOnStrings(pointwise(kNumber | kBool, formula, Gives::Bool),
                            ifIncompatible ? tellStringsApart : compareStrings);
  info.convert = [=, compare = info.convert](NodeBuilder &b) {
    if (b.getBool("incompatible_shape_error") ||
        hasRankZero(b.input(0).getType()) || hasRankZero(b.input(1).getType()))
      return compare(b);
    Value fits = b.canBroadcast(b.getShape(b.input(0)), b.getShape(b.input(1))),
          otherwise = b.number(ifIncompatible, b.getI1Type());
    if (std::optional<int64_t> known = getConstantIntValue(fits))
      return *known ? compare(b) : b.setResult(otherwise);
    Type anyRank = UnrankedTensorType::get(b.getI1Type());
    auto elements = [&](OpBuilder &, Location) {
      compare(b);
      scf::YieldOp::create(b, b.convert(b.results.front(), anyRank));
    };
    auto scalar = [&](OpBuilder &, Location) {
      scf::YieldOp::create(b, b.convert(otherwise, anyRank));
    };
    b.setResult(scf::IfOp::create(b, fits, elements, scalar).getResult(0));
  };
  return info;
}

S isZero(S x) { return equal(x, x.like(0)); }
S isNegative(S x) { return x < x.like(0); }
S isPositive(S x) { return x > x.like(0); }
S abs(S x) {
  return x.isFloat() ? x.apply<math::AbsFOp>() : where(isNegative(x), -x, x);
}

/// Whether truncating division rounded up.
S needsFlooring(S remainder, S divisor) {
  return (!isZero(remainder)) & (isNegative(remainder) ^ isNegative(divisor));
}

/// A quotient is rounded to its own type before it is rounded to an integer, as
/// in TensorFlow.
S floatQuotient(S x, S y) { return (x / y).to(getWorkingType(x.getType())); }

S floorDiv(S x, S y) {
  if (x.isFloat())
    return floatQuotient(x, y).apply<math::FloorOp>();
  S quotient = x / y;
  return where(needsFlooring(x % y, y), quotient - x.like(1), quotient);
}

S truncateDiv(S x, S y) {
  return x.isFloat() ? floatQuotient(x, y).apply<math::TruncOp>() : x / y;
}

S floorMod(S x, S y) {
  S remainder = x % y;
  return where(needsFlooring(remainder, y), remainder + y, remainder);
}

S power(S x, S y) {
  if (x.isFloat())
    return x.apply<math::PowFOp>(y);
  x.builder->require((!isNegative(y)).value,
                     "integers cannot be raised to a negative power");
  return x.apply<math::IPowIOp>(y);
}

/// TensorFlow clamps the distance to what the type can shift by.
S clampShift(S distance) {
  return minimum(maximum(distance, distance.like(0)),
                 distance.like(distance.getType().getIntOrFloatBitWidth() - 1));
}

void convertApproximateEqual(NodeBuilder &b) {
  double tolerance = b.getAttr("tolerance").f();
  b.requireSameShape(b.getShape(b.input(0)), b.getShape(b.input(1)),
                     "the inputs' shapes disagree");
  b.setResult(b.map(b.inputs, b.getI1Type(), [&](ValueRange values) {
    S gap = abs(S{&b, values[0]} - S{&b, values[1]});
    return (gap <= gap.like(tolerance)).value;
  }));
}

void convertCast(NodeBuilder &b) {
  Type type = b.getDType("DstT");
  Type from = getElementType(b.input(0));
  if (b.getBool("Truncate") && from != type && isa<FloatType>(from) &&
      isa<FloatType>(type))
    return void(b.refuse() << "does not support 'Truncate' between floats");
  if (type == from)
    return b.setResult(b.input(0));
  if (isa<StringType>(from) || isa<StringType>(type))
    return void(b.refuse() << "cannot convert to or from DT_STRING");
  b.setResult(b.map(b.inputs, type, [&](ValueRange values) {
    return b.castScalar(values[0], type);
  }));
}

void convertAddN(NodeBuilder &b) {
  Value sum = b.input(0);
  for (Value term : llvm::drop_begin(b.inputs)) {
    b.requireSameShape(b.getShape(b.input(0)), b.getShape(term),
                       "the inputs' shapes disagree");
    sum = b.map({sum, term}, getElementType(sum), [&](ValueRange values) {
      return (S{&b, values[0]} + S{&b, values[1]}).value;
    });
  }
  b.setResult(sum);
}

void convertSelectV2(NodeBuilder &b) {
  b.setResult(
      b.map(b.inputs, getElementType(b.input(1)), [&](ValueRange values) {
        return b.select(values[0], values[1], values[2]);
      }));
}

/// The condition is a scalar, has the values' shape, or chooses whole rows.
void convertSelect(NodeBuilder &b) {
  Value condition = b.getShape(b.input(0)), shape = b.getShape(b.input(1));
  b.requireSameShape(shape, b.getShape(b.input(2)),
                     "the values' shapes disagree");
  Value rank = b.getLength(condition);
  b.require(
      b.either(b.less(rank, b.index(2)), b.equal(rank, b.getLength(shape))),
      "the condition does not have the values' shape");
  b.requireSameShape(condition, b.sliceVector(shape, b.index(0), rank),
                     "the condition does not have the values' shape");
  Value ones =
      b.fill(b.max(b.sub(b.getLength(shape), rank), b.index(0)), b.index(1));
  b.inputs[0] = b.reshapeTo(b.input(0), b.concatVectors({condition, ones}));
  convertSelectV2(b);
}

void convertBiasAdd(NodeBuilder &b) {
  int64_t axis =
      b.node.getOp() == "BiasAdd" && b.getString("data_format") == "NCHW" ? 1
                                                                          : -1;
  b.require(b.less(b.index(1), b.getLength(b.getShape(b.input(0)))),
            "the input needs at least two dimensions");
  Value bias = b.withRank(b.input(1), 1);
  RankedView view = RankedView::ofAxis(b, b.input(0), axis);
  Dims dims = b.getDims(view.get());
  if (dims.size() < 2)
    return b.failNode("the input needs at least two dimensions",
                      getElementType(bias));
  size_t channels = axis < 0 ? dims.size() - 1 : axis;
  b.require(b.equal(dims[channels], b.getLength(bias)),
            "the bias does not have one element for each channel");
  for (size_t i = channels + 1; i < dims.size(); ++i)
    bias = b.expandDims(bias, -1);
  b.setResult(view.restoreAround(
      b.map({view.get(), bias}, getElementType(bias),
            [&](ValueRange values) {
              return (S{&b, values[0]} + S{&b, values[1]}).value;
            }),
      1));
}

} // namespace

void graph::addElementwiseOps(OpTable &table) {
  table["Add"] = table["AddV2"] = orOnStrings(
      pointwise(kNumber, +[](S x, S y) { return x + y; }), addStrings);
  table["Sub"] = pointwise(kNumber, +[](S x, S y) { return x - y; });
  table["Mul"] = pointwise(kNumber, +[](S x, S y) { return x * y; });
  table["Div"] = table["RealDiv"] =
      pointwise(kNumber, +[](S x, S y) { return x / y; });
  table["TruncateDiv"] =
      pointwise(kNumber, truncateDiv, Gives::SameType, Takes::SameType);
  table["DivNoNan"] = pointwise(
      kFloat, +[](S x, S y) { return where(isZero(y), y.like(0), x / y); });
  table["MulNoNan"] = pointwise(
      kFloat, +[](S x, S y) { return where(isZero(y), y.like(0), x * y); });
  table["Mod"] = table["TruncateMod"] =
      pointwise(kNumber, +[](S x, S y) { return x % y; });
  table["FloorDiv"] =
      pointwise(kNumber, floorDiv, Gives::SameType, Takes::SameType);
  table["FloorMod"] = pointwise(kNumber, floorMod);
  table["Pow"] = pointwise(kNumber, power);
  table["Maximum"] = pointwise(kNumber, maximum);
  table["Minimum"] = pointwise(kNumber, minimum);
  table["SquaredDifference"] =
      pointwise(kNumber, +[](S x, S y) { return (x - y) * (x - y); });
  table["ClipByValue"] = pointwise(
      kNumber,
      +[](S x, S low, S high) { return maximum(minimum(x, high), low); });
  table["BitwiseAnd"] = pointwise(kInteger, +[](S x, S y) { return x & y; });
  table["BitwiseOr"] = pointwise(kInteger, +[](S x, S y) { return x | y; });
  table["BitwiseXor"] = pointwise(kInteger, +[](S x, S y) { return x ^ y; });
  table["Invert"] = pointwise(kInteger, +[](S x) { return x ^ x.like(-1); });
  table["LeftShift"] = pointwise(
      kInteger,
      +[](S x, S y) { return x.apply<arith::ShLIOp>(clampShift(y)); });
  table["RightShift"] = pointwise(
      kInteger, +[](S x, S y) {
        return x.isUnsigned() ? x.apply<arith::ShRUIOp>(clampShift(y))
                              : x.apply<arith::ShRSIOp>(clampShift(y));
      });

  table["Neg"] = pointwise(kNumber, +[](S x) { return -x; });
  table["Abs"] = pointwise(kNumber, +[](S x) { return abs(x); });
  table["Square"] = pointwise(kNumber, +[](S x) { return x * x; });
  table["Sign"] = pointwise(
      kNumber, +[](S x) {
        return where(isPositive(x), x.like(1),
                     where(isNegative(x), x.like(-1), abs(x)));
      });
  table["Reciprocal"] = table["Inv"] =
      pointwise(kNumber, +[](S x) { return x.like(1) / x; });

  table["Less"] =
      pointwise(kNumber, +[](S x, S y) { return x < y; }, Gives::Bool);
  table["LessEqual"] =
      pointwise(kNumber, +[](S x, S y) { return x <= y; }, Gives::Bool);
  table["Greater"] =
      pointwise(kNumber, +[](S x, S y) { return x > y; }, Gives::Bool);
  table["GreaterEqual"] =
      pointwise(kNumber, +[](S x, S y) { return x >= y; }, Gives::Bool);
  table["Equal"] =
      equality(+[](S x, S y) { return equal(x, y); }, /*ifIncompatible=*/false);
  table["NotEqual"] =
      equality(+[](S x, S y) { return !equal(x, y); }, /*ifIncompatible=*/true);
  table["ApproximateEqual"] = {"TT", convertApproximateEqual, kNumber};
  table["IsNan"] =
      pointwise(kFloat, +[](S x) { return !equal(x, x); }, Gives::Bool);
  table["IsInf"] = pointwise(
      kFloat, +[](S x) { return equal(abs(x), x.like(INFINITY)); },
      Gives::Bool);
  table["IsFinite"] = pointwise(
      kFloat, +[](S x) { return abs(x) < x.like(INFINITY); }, Gives::Bool);
  table["LogicalAnd"] = pointwise(kBool, +[](S x, S y) { return x & y; });
  table["LogicalOr"] = pointwise(kBool, +[](S x, S y) { return x | y; });
  table["LogicalNot"] = pointwise(kBool, +[](S x) { return !x; });

  table["Cast"] = {"T", convertCast};
  table["AddN"] = {"TT*", convertAddN, kNumber};
  table["AccumulateNV2"] = {
      "TT*",
      [](NodeBuilder &b) {
        convertAddN(b);
        Value sum = b.results.front();
        b.setResult(b.convert(sum, getValueType(b.getAttr("shape").shape(),
                                                getElementType(sum))));
      },
      kNumber};
  table["Select"] = {"bTT", convertSelect};
  table["SelectV2"] = {"bTT", convertSelectV2};
  table["BiasAdd"] = table["BiasAddV1"] = {"TT", convertBiasAdd, kNumber};
}
