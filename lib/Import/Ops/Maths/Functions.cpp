//===- Functions.cpp - Elementary and special functions -------------------===//

#include "../Pointwise.h"
#include "Maths.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using S = Scalar;
using std::numbers::pi;

static S abs(S x) { return x.apply<math::AbsFOp>(); }
static S log(S x) { return x.apply<math::LogOp>(); }
static S sqrt(S x) { return x.apply<math::SqrtOp>(); }
static S isZero(S x) { return equal(x, x.like(0)); }

/// The gamma functions step this far, to where Stirling's series is exact.
static constexpr int kGammaSteps = 10;

/// The sum over n of `B(2n) / getDivisor(2n) / x^(2n - 2)`, with Bernoulli's
/// numbers.
static S sumBernoulli(S x, function_ref<double(double)> getDivisor) {
  static constexpr double kNumbers[] = {
      1. / 6, -1. / 30, 1. / 42, -1. / 30, 5. / 66, -691. / 2730, 7. / 6};
  S step = x.like(1) / (x * x), sum = x.like(0);
  for (size_t n = std::size(kNumbers); n > 0; --n)
    sum = sum * step + x.like(kNumbers[n - 1] / getDivisor(2. * double(n)));
  return sum;
}

/// `pi * x`, less whole half turns, which would cost the angle its digits.
static S getHalfTurns(S x) {
  return x.like(pi) * (x - x.apply<math::RoundEvenOp>());
}

static S logGamma(S x) {
  S reflects = x < x.like(0), y = where(reflects, x.like(1) - x, x),
    isSmall = y < y.like(kGammaSteps), product = y;
  for (int i = 1; i < kGammaSteps; ++i)
    product = product * (y + y.like(i));
  S z = where(isSmall, y + y.like(kGammaSteps), y);
  S result = (z - z.like(0.5)) * (log(z) - z.like(1)) +
             z.like((std::log(2 * pi) - 1) / 2) +
             sumBernoulli(z, [](double n) { return n * (n - 1); }) / z -
             log(where(isSmall, product, y.like(1)));
  result = where(equal(y, y.like(1)) | equal(y, y.like(2)), y.like(0), result);
  S sine = abs(getHalfTurns(x).apply<math::SinOp>());
  result = where(reflects, x.like(std::log(pi)) - log(sine) - result, result);
  return where(equal(abs(x), x.like(INFINITY)), abs(x), result);
}

static S digamma(S x) {
  S reflects = x <= x.like(0), y = where(reflects, x.like(1) - x, x),
    z = y + y.like(kGammaSteps);
  S result = log(z) - z.like(0.5) / z -
             sumBernoulli(z, [](double n) { return n; }) / (z * z);
  for (int i = 0; i < kGammaSteps; ++i)
    result = result - y.like(1) / (y + y.like(i));
  S angle = getHalfTurns(x);
  S reflected = where(isZero(angle), x.like(NAN),
                      result - x.like(pi) / angle.apply<math::TanOp>());
  return where(reflects, reflected, result);
}

/// The inverse of erf at `y`. `tail` is `1 - |y|`, with all of its digits.
static S invertErf(S y, S tail) {
  // Winitzki's estimate has two digits, and each of Halley's steps triples
  // them.
  constexpr double kShape = 0.147;
  constexpr int64_t kSteps = 4;
  ScalarBuilder &b = *y.builder;
  S size = abs(y), one = y.like(1), logarithm = log(tail * (one + size)),
    middle = y.like(2 / (pi * kShape)) + logarithm * y.like(0.5);
  S estimate =
      sqrt(abs(sqrt(middle * middle - logarithm / y.like(kShape)) - middle));
  auto improve = [&](Value, ValueRange carried) -> Values {
    S x{&b, carried[0]};
    S excess = where(tail < y.like(0.5), tail - x.apply<math::ErfcOp>(),
                     x.apply<math::ErfOp>() - size);
    S step = excess / (y.like(2 * std::numbers::inv_sqrtpi) *
                       (-(x * x)).apply<math::ExpOp>());
    return {(x - step / (one + x * step)).value};
  };
  S root{&b, b.loop(b.index(kSteps), estimate.value, improve)[0]};
  return where(isZero(tail), y.like(INFINITY), root).apply<math::CopySignOp>(y);
}

static S normalQuantile(S p) {
  S one = p.like(1), two = p.like(2);
  return p.like(std::numbers::sqrt2) *
         invertErf(two * p - one, two * minimum(p, one - p));
}

void graph::addFunctionOps(OpTable &table) {
  table["Sqrt"] = pointwise(kFloat, applyOp<math::SqrtOp>);
  table["Rsqrt"] = pointwise(kFloat, applyOp<math::RsqrtOp>);
  table["Exp"] = pointwise(kFloat, applyOp<math::ExpOp>);
  table["Expm1"] = pointwise(kFloat, applyOp<math::ExpM1Op>);
  table["Log"] = pointwise(kFloat, applyOp<math::LogOp>);
  table["Log1p"] = pointwise(kFloat, applyOp<math::Log1pOp>);
  table["Sin"] = pointwise(kFloat, applyOp<math::SinOp>);
  table["Cos"] = pointwise(kFloat, applyOp<math::CosOp>);
  table["Tan"] = pointwise(kFloat, applyOp<math::TanOp>);
  table["Asin"] = pointwise(kFloat, applyOp<math::AsinOp>);
  table["Acos"] = pointwise(kFloat, applyOp<math::AcosOp>);
  table["Atan"] = pointwise(kFloat, applyOp<math::AtanOp>);
  table["Atan2"] = pointwise(
      kFloat, +[](S y, S x) {
        // Its folder is faulty.
        return S{y.builder,
                 math::Atan2Op::create(*y.builder, y.value, x.value)};
      });
  table["Sinh"] = pointwise(kFloat, applyOp<math::SinhOp>);
  table["Cosh"] = pointwise(kFloat, applyOp<math::CoshOp>);
  table["Asinh"] = pointwise(kFloat, applyOp<math::AsinhOp>);
  table["Acosh"] = pointwise(kFloat, applyOp<math::AcoshOp>);
  table["Atanh"] = pointwise(kFloat, applyOp<math::AtanhOp>);
  table["Erf"] = pointwise(kFloat, applyOp<math::ErfOp>);
  table["Erfc"] = pointwise(kFloat, applyOp<math::ErfcOp>);
  table["Floor"] = pointwise(kFloat, applyOp<math::FloorOp>);
  table["Ceil"] = pointwise(kFloat, applyOp<math::CeilOp>);
  table["Round"] = table["Rint"] = pointwise(
      kNumber,
      +[](S x) { return x.isFloat() ? x.apply<math::RoundEvenOp>() : x; });

  table["Xlogy"] = pointwise(
      kFloat, +[](S x, S y) { return where(isZero(x), x, x * log(y)); });
  table["Xlog1py"] = pointwise(
      kFloat, +[](S x, S y) {
        return where(isZero(x), x, x * y.apply<math::Log1pOp>());
      });
  table["Xdivy"] =
      pointwise(kFloat, +[](S x, S y) { return where(isZero(x), x, x / y); });

  auto inDoubles = [](S (*formula)(S)) {
    return pointwise(kFloat, formula, Gives::SameType, Takes::Doubles);
  };
  table["Lgamma"] = inDoubles(logGamma);
  table["Digamma"] = inDoubles(digamma);
  table["Ndtri"] = inDoubles(normalQuantile);
  table["Erfinv"] =
      inDoubles([](S y) { return invertErf(y, y.like(1) - abs(y)); });
}
