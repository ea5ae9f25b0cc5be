//===- Activations.cpp - Activations and their gradients ------------------===//

#include "../Pointwise.h"
#include "Neural.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using S = Scalar;

static constexpr double kSeluScale = 1.0507009873554805,
                        kSeluAlpha = 1.6732632423543772;

static S isNegative(S x) { return x < x.like(0); }
static S isPositive(S x) { return x > x.like(0); }
static S onePlus(S x) { return x.like(1) + x; }
static S onePlusSize(S x) { return onePlus(x.apply<math::AbsFOp>()); }
static S onePlusDecay(S x) { return onePlus((-x).apply<math::ExpOp>()); }

/// As a gradient, it has the factor first and the features last.
static void convertLeakyRelu(NodeBuilder &b) {
  double alpha = b.getAttr("alpha").f();
  b.setResult(
      b.map(b.inputs, getElementType(b.input(0)), [&](ValueRange values) {
        S x{&b, values.front()};
        return where(isPositive({&b, values.back()}), x, x * x.like(alpha))
            .value;
      }));
}

/// A gradient does not broadcast.
static OpInfo ofOneShape(OpInfo info) {
  info.convert = [convert = info.convert](NodeBuilder &b) {
    b.requireSameShape(b.getShape(b.input(0)), b.getShape(b.input(1)),
                       "the inputs' shapes disagree");
    convert(b);
  };
  return info;
}

static void addActivations(OpTable &table) {
  table["Tanh"] = pointwise(kFloat, applyOp<math::TanhOp>);
  table["Sigmoid"] =
      pointwise(kFloat, +[](S x) { return x.like(1) / onePlusDecay(x); });
  table["Relu"] =
      pointwise(kNumber, +[](S x) { return maximum(x, x.like(0)); });
  table["Relu6"] = pointwise(
      kNumber, +[](S x) { return minimum(maximum(x, x.like(0)), x.like(6)); });
  table["LeakyRelu"] = {"T", convertLeakyRelu, kFloat};
  table["Elu"] = pointwise(
      kFloat,
      +[](S x) { return where(isNegative(x), x.apply<math::ExpM1Op>(), x); });
  table["Selu"] = pointwise(
      kFloat, +[](S x) {
        return x.like(kSeluScale) *
               where(isNegative(x),
                     x.like(kSeluAlpha) * x.apply<math::ExpM1Op>(), x);
      });
  table["Softplus"] = pointwise(
      kFloat, +[](S x) {
        return maximum(x, x.like(0)) + (-x.apply<math::AbsFOp>())
                                           .apply<math::ExpOp>()
                                           .apply<math::Log1pOp>();
      });
  table["Softsign"] =
      pointwise(kFloat, +[](S x) { return x / onePlusSize(x); });
}

/// `x` is the input of the function, `y` its result, and `dy` its gradient.
static void addGradients(OpTable &table) {
  auto add = [&](StringRef name, unsigned dtypes, S (*formula)(S, S)) {
    table[name] = ofOneShape(pointwise(dtypes, formula));
  };
  add("ReluGrad", kNumber,
      [](S dy, S x) { return dy * isPositive(x).to(x.getType()); });
  add("Relu6Grad", kNumber, [](S dy, S x) {
    return dy * (isPositive(x) & (x < x.like(6))).to(x.getType());
  });
  table["LeakyReluGrad"] = ofOneShape({"TT", convertLeakyRelu, kFloat});
  add("EluGrad", kFloat,
      [](S dy, S y) { return where(isNegative(y), dy * onePlus(y), dy); });
  add("SeluGrad", kFloat, [](S dy, S y) {
    return dy * where(isNegative(y), y + y.like(kSeluScale * kSeluAlpha),
                      y.like(kSeluScale));
  });
  add("SoftplusGrad", kFloat, [](S dy, S x) { return dy / onePlusDecay(x); });
  add("SoftsignGrad", kFloat,
      [](S dy, S x) { return dy / (onePlusSize(x) * onePlusSize(x)); });
  add("SigmoidGrad", kFloat,
      [](S y, S dy) { return dy * y * (y.like(1) - y); });
  add("TanhGrad", kFloat, [](S y, S dy) { return dy * (y.like(1) - y * y); });
  // In these, a gradient of zero wins over an infinity.
  add("SqrtGrad", kFloat, [](S y, S dy) {
    return where(equal(dy, y.like(0)), y.like(0), dy * y.like(0.5) / y);
  });
  add("RsqrtGrad", kFloat, [](S y, S dy) {
    return where(equal(dy, y.like(0)), y.like(0),
                 y.like(-0.5) * (dy * y) * (y * y));
  });
  for (StringRef name : {"ReciprocalGrad", "InvGrad"})
    add(name, kFloat, [](S y, S dy) {
      return where(equal(dy, y.like(0)), y.like(0), -(y * y) * dy);
    });
}

void graph::addActivationOps(OpTable &table) {
  addActivations(table);
  addGradients(table);
}
