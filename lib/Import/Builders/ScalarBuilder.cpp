//===- ScalarBuilder.cpp - Numbers, loops and errors ----------------------===//

#include "ScalarBuilder.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static Type getSignless(Type type) {
  return isa<IntegerType>(type)
             ? IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth())
             : type;
}

Value ScalarBuilder::signless(Value value) {
  return withSignedness(value, getSignless(getElementType(value)));
}

Value ScalarBuilder::withSignedness(Value value, Type element) {
  return getElementType(value) == element
             ? value
             : createOrFold<BitcastOp>(
                   withElementType(value.getType(), element), value);
}

Value ScalarBuilder::number(double value, Type type) {
  if (isa<StringType>(type))
    return StringConstantOp::create(*this, type, getStrArrayAttr({""}));
  if (isa<FloatType>(type))
    return arith::ConstantOp::create(*this, getFloatAttr(type, value));
  return withSignedness(
      arith::ConstantOp::create(
          *this, getIntegerAttr(getSignless(type), int64_t(value))),
      type);
}

Value ScalarBuilder::product(ArrayRef<Value> dims) {
  Value result = index(1);
  for (Value dim : dims)
    result = mul(result, dim);
  return result;
}

/// Out of range, LLVM's conversion is poison. This gives what x86 does.
static Value floatToInteger(ScalarBuilder &builder, Value value, Type type) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  IntegerType wide = builder.getIntegerType(
      width == 64 || type.isUnsignedInteger(32) ? 64 : 32);
  value = builder.castScalar(value, builder.getF64Type());
  auto isLess = [&](Value lhs, int exponent) {
    return builder.createOrFold<arith::CmpFOp>(
        arith::CmpFPredicate::OLT, lhs,
        builder.number(std::ldexp(1, exponent), value.getType()));
  };
  Value least = arith::ConstantOp::create(
      builder,
      builder.getIntegerAttr(wide, APInt::getSignedMinValue(wide.getWidth())));
  Value fits = isLess(builder.createOrFold<math::AbsFOp>(value),
                      int(wide.getWidth()) - 1),
        otherwise = least;
  if (type.isUnsignedInteger(64)) {
    Value isLarge =
        builder.both(isLess(value, 64),
                     isLess(builder.createOrFold<arith::NegFOp>(value), -1));
    otherwise = builder.select(
        isLarge, builder.createOrFold<arith::FPToUIOp>(wide, value), least);
  }
  return builder.castScalar(
      builder.select(fits, builder.createOrFold<arith::FPToSIOp>(wide, value),
                     otherwise),
      type);
}

Value ScalarBuilder::castScalar(Value value, Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  if (type.isInteger(1) && isa<FloatType>(from))
    return createOrFold<arith::CmpFOp>(arith::CmpFPredicate::UNE, value,
                                       number(0, from));
  if (type.isInteger(1))
    return compare(Predicate::ne, signless(value),
                   number(0, getSignless(from)));
  if (isa<FloatType>(from) && !isa<FloatType>(type))
    return floatToInteger(*this, value, type);
  if (from.isIndex())
    return castScalar(createOrFold<arith::IndexCastOp>(getI64Type(), value),
                      type);
  if (type.isIndex())
    return createOrFold<arith::IndexCastOp>(
        type, signless(castScalar(value, getI64Type())));

  unsigned fromWidth = from.getIntOrFloatBitWidth(),
           width = type.getIntOrFloatBitWidth();
  if (isa<FloatType>(from)) {
    if (fromWidth == width)
      return castScalar(castScalar(value, getF32Type()), type);
    return fromWidth < width ? createOrFold<arith::ExtFOp>(type, value)
                             : createOrFold<arith::TruncFOp>(type, value);
  }
  bool isUnsigned = from.isUnsignedInteger() || from.isInteger(1);
  value = signless(value);
  if (isa<FloatType>(type))
    return isUnsigned ? createOrFold<arith::UIToFPOp>(type, value)
                      : createOrFold<arith::SIToFPOp>(type, value);
  if (fromWidth > width)
    value = createOrFold<arith::TruncIOp>(getSignless(type), value);
  else if (fromWidth < width)
    value = isUnsigned ? createOrFold<arith::ExtUIOp>(getSignless(type), value)
                       : createOrFold<arith::ExtSIOp>(getSignless(type), value);
  return withSignedness(value, type);
}

void ScalarBuilder::require(Value condition, const Twine &problem) {
  if (!matchPattern(condition, m_One()))
    cf::AssertOp::create(*this, condition, problem.str());
}

void ScalarBuilder::require(Value condition, ErrorCode code,
                            const Twine &problem) {
  if (matchPattern(condition, m_One()))
    return;
  scf::IfOp::create(*this, equal(condition, number(0, getI1Type())),
                    [&](OpBuilder &, Location) {
                      RaiseOp::create(*this, TypeRange(), code, problem.str());
                      scf::YieldOp::create(*this);
                    });
}

Value ScalarBuilder::fail(const Twine &problem, Type type) {
  return RaiseOp::create(*this, type, ErrorCode::InvalidArgument, problem.str())
      .getResult(0);
}

Values ScalarBuilder::loop(Value count, ValueRange initial,
                           function_ref<Values(Value, ValueRange)> body) {
  Value first = index(0), step = index(1);
  return scf::ForOp::create(
             *this, first, count, step, initial,
             [&](OpBuilder &, Location, Value i, ValueRange carried) {
               scf::YieldOp::create(*this, body(i, carried));
             })
      .getResults();
}
