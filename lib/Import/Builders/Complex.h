//===- Complex.h - Complex numbers as pairs of floats ---------------------===//
//
// The dialect has no complex type. Inside a graph a `complex64` is an `si64`,
// which no other dtype uses, with the bits of its real part in the low half. So
// the ops that only move elements need not know it.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_BUILDERS_COMPLEX_H
#define DFOPS_LIB_IMPORT_BUILDERS_COMPLEX_H

#include "Scalar.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::dfops::graph {

struct Complex {
  /// Its parts are doubles, in which no formula on floats overflows.
  static Complex unpack(ScalarBuilder &b, Value packed) {
    auto getPart = [&](Value bits) {
      Value part = b.createOrFold<arith::BitcastOp>(
          b.getF32Type(), b.castScalar(bits, b.getI32Type()));
      return Scalar{&b, part}.to(b.getF64Type());
    };
    Scalar bits{&b, b.signless(packed)};
    return {getPart(bits.value),
            getPart(bits.apply<arith::ShRUIOp>(bits.like(32)).value)};
  }

  /// The number of size one with this angle.
  static Complex turn(Scalar angle) {
    return {angle.apply<math::CosOp>(), angle.apply<math::SinOp>()};
  }

  Value pack() const {
    ScalarBuilder &b = *real.builder;
    auto getBits = [&](Scalar part) {
      Value bits = b.createOrFold<arith::BitcastOp>(
          b.getI32Type(), part.to(b.getF32Type()).value);
      return Scalar{&b, b.createOrFold<arith::ExtUIOp>(b.getI64Type(), bits)};
    };
    Scalar low = getBits(real), high = getBits(imaginary);
    return b.withSignedness(
        (low | high.apply<arith::ShLIOp>(high.like(32))).value,
        b.getIntegerType(64, /*isSigned=*/true));
  }

  Complex conjugate() const { return {real, -imaginary}; }
  Scalar squaredSize() const { return real * real + imaginary * imaginary; }

  Scalar real, imaginary;
};

inline Complex operator+(Complex a, Complex b) {
  return {a.real + b.real, a.imaginary + b.imaginary};
}
inline Complex operator-(Complex a, Complex b) {
  return {a.real - b.real, a.imaginary - b.imaginary};
}
inline Complex operator*(Complex a, Complex b) {
  return {a.real * b.real - a.imaginary * b.imaginary,
          a.real * b.imaginary + a.imaginary * b.real};
}
inline Complex operator/(Complex a, Scalar b) {
  return {a.real / b, a.imaginary / b};
}
inline Complex operator/(Complex a, Complex b) {
  return a * b.conjugate() / b.squaredSize();
}
inline Complex where(Scalar condition, Complex a, Complex b) {
  return {where(condition, a.real, b.real),
          where(condition, a.imaginary, b.imaginary)};
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_BUILDERS_COMPLEX_H
