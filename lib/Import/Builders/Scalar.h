//===- Scalar.h - Formulas on one element ---------------------------------===//

#ifndef DFOPS_LIB_IMPORT_BUILDERS_SCALAR_H
#define DFOPS_LIB_IMPORT_BUILDERS_SCALAR_H

#include "ScalarBuilder.h"

namespace mlir::dfops::graph {

/// A number of any element type, whose operators build the right `arith` op.
struct Scalar {
  Type getType() const { return value.getType(); }
  bool isFloat() const { return isa<FloatType>(getType()); }
  bool isUnsigned() const {
    return getType().isUnsignedInteger() || getType().isInteger(1);
  }

  /// A constant of the same type.
  Scalar like(double number) const {
    return {builder, builder->number(number, getType())};
  }
  Scalar to(Type type) const {
    return {builder, builder->castScalar(value, type)};
  }

  template <typename Op, typename... Others>
  Scalar apply(Others... others) const {
    Value result = builder->createOrFold<Op>(
        builder->signless(value), builder->signless(others.value)...);
    return {builder, builder->withSignedness(result, getType())};
  }

  template <typename FloatOp, typename SignedOp, typename UnsignedOp = SignedOp>
  Scalar combine(Scalar other) const {
    return isFloat()      ? apply<FloatOp>(other)
           : isUnsigned() ? apply<UnsignedOp>(other)
                          : apply<SignedOp>(other);
  }

  Scalar compare(Scalar other, arith::CmpFPredicate ofFloats,
                 arith::CmpIPredicate ofSigned,
                 arith::CmpIPredicate ofUnsigned) const {
    if (isFloat())
      return {builder, builder->createOrFold<arith::CmpFOp>(ofFloats, value,
                                                            other.value)};
    return {builder, builder->compare(isUnsigned() ? ofUnsigned : ofSigned,
                                      builder->signless(value),
                                      builder->signless(other.value))};
  }

  ScalarBuilder *builder;
  Value value;
};

inline Scalar operator+(Scalar a, Scalar b) {
  return a.combine<arith::AddFOp, arith::AddIOp>(b);
}
inline Scalar operator-(Scalar a, Scalar b) {
  return a.combine<arith::SubFOp, arith::SubIOp>(b);
}
inline Scalar operator*(Scalar a, Scalar b) {
  return a.combine<arith::MulFOp, arith::MulIOp>(b);
}
inline Scalar operator-(Scalar a) {
  return a.isFloat() ? a.apply<arith::NegFOp>() : a.like(0) - a;
}
inline Scalar operator&(Scalar a, Scalar b) {
  return a.apply<arith::AndIOp>(b);
}
inline Scalar operator|(Scalar a, Scalar b) { return a.apply<arith::OrIOp>(b); }
inline Scalar operator^(Scalar a, Scalar b) {
  return a.apply<arith::XOrIOp>(b);
}
inline Scalar operator!(Scalar a) { return a ^ a.like(1); }

inline Scalar operator<(Scalar a, Scalar b) {
  return a.compare(b, arith::CmpFPredicate::OLT, arith::CmpIPredicate::slt,
                   arith::CmpIPredicate::ult);
}
inline Scalar operator<=(Scalar a, Scalar b) {
  return a.compare(b, arith::CmpFPredicate::OLE, arith::CmpIPredicate::sle,
                   arith::CmpIPredicate::ule);
}
inline Scalar operator>(Scalar a, Scalar b) { return b < a; }
inline Scalar operator>=(Scalar a, Scalar b) { return b <= a; }
inline Scalar equal(Scalar a, Scalar b) {
  return a.compare(b, arith::CmpFPredicate::OEQ, arith::CmpIPredicate::eq,
                   arith::CmpIPredicate::eq);
}

inline Scalar where(Scalar condition, Scalar a, Scalar b) {
  return {a.builder, a.builder->select(condition.value, a.value, b.value)};
}
/// A NaN wins, as in TensorFlow.
inline Scalar maximum(Scalar a, Scalar b) {
  return a.combine<arith::MaximumFOp, arith::MaxSIOp, arith::MaxUIOp>(b);
}
inline Scalar minimum(Scalar a, Scalar b) {
  return a.combine<arith::MinimumFOp, arith::MinSIOp, arith::MinUIOp>(b);
}

/// Truncates integers. The least one divided by -1 wraps, as in TensorFlow.
inline Scalar operator/(Scalar a, Scalar b) {
  if (a.isFloat() || a.isUnsigned())
    return a.combine<arith::DivFOp, arith::DivUIOp>(b);
  Scalar flips = equal(b, b.like(-1));
  return where(flips, -a, a).apply<arith::DivSIOp>(where(flips, b.like(1), b));
}

inline Scalar operator%(Scalar a, Scalar b) {
  if (a.isFloat() || a.isUnsigned())
    return a.combine<arith::RemFOp, arith::RemUIOp>(b);
  return a.apply<arith::RemSIOp>(where(equal(b, b.like(-1)), b.like(1), b));
}

/// The type in which formulas and sums are worked out: f32 for narrower floats.
inline Type getWorkingType(Type element) {
  return element.isF16() || element.isBF16()
             ? Float32Type::get(element.getContext())
             : element;
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_BUILDERS_SCALAR_H
