//===- Formulas.cpp - The optimisers --------------------------------------===//
//
// One formula serves the dense and sparse forms of an op, on refs and on
// resources.
//
//===----------------------------------------------------------------------===//

#include "../OpInfo.h"
#include "Step.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static Term root(const Term &x) { return applyOp<math::SqrtOp>(x); }
static Term magnitude(const Term &x) { return applyOp<math::AbsFOp>(x); }
static Term square(const Term &x) {
  return Term::of([](Scalar y) { return y * y; }, x);
}
static Term sign(const Term &x) {
  return Term::of(
      [](Scalar y) {
        Scalar zero = y.like(0);
        return where(y > zero, y.like(1), where(y < zero, y.like(-1), y));
      },
      x);
}
/// Moves `x` towards zero, by a positive `amount`, and stops there.
static Term shrink(const Term &x, const Term &amount) {
  return sign(x) * maximum(magnitude(x) - amount, 0);
}

/// An exponential moving average.
static void decay(Step &s, StringRef slot, const Term &sample,
                  const Term &rate) {
  Term old = s[slot];
  s.assign(slot, old + (sample - old) * (1 - rate));
}

static void requirePenalties(Step &s) {
  for (StringRef name : {"l1", "l2", "l2_shrinkage"})
    if (s.has(name))
      s.require(s[name] >= 0, "'" + name + "' must not be negative");
}

static void momentum(Step &s) {
  s.assign("accum", s["accum"] * s["momentum"] + s["grad"]);
  s.subtract("var",
             s.isSet("use_nesterov")
                 ? s["grad"] * s["lr"] + s["accum"] * s["momentum"] * s["lr"]
                 : s["accum"] * s["lr"]);
}

static void kerasMomentum(Step &s) {
  auto getVelocity = [&] {
    return s["accum"] * s["momentum"] - s["grad"] * s["lr"];
  };
  s.assign("accum", getVelocity());
  s.add("var", s.isSet("use_nesterov") ? getVelocity() : s["accum"]);
}

static void adagrad(Step &s) {
  if (s.isSet("update_slots"))
    s.add("accum", square(s["grad"]));
  Term scale = root(s["accum"]);
  s.subtract("var", s["grad"] * s["lr"] /
                        (s.has("epsilon") ? scale + s["epsilon"] : scale));
}

static void adagradDualAveraging(Step &s) {
  s.add("gradient_accumulator", s["grad"]);
  s.add("gradient_squared_accumulator", square(s["grad"]));
  Term sum = s["gradient_accumulator"], steps = s["global_step"];
  s.assign("var", -s["lr"] *
                      where(s["l1"] > 0, shrink(sum, steps * s["l1"]), sum) /
                      (s["l2"] * (steps * s["lr"]) +
                       root(s["gradient_squared_accumulator"])));
}

static void adadelta(Step &s) {
  Term rho = s["rho"];
  s.assign("accum", s["accum"] * rho + square(s["grad"]) * (1 - rho));
  Term update = root(s["accum_update"] + s["epsilon"]) /
                root(s["accum"] + s["epsilon"]) * s["grad"];
  s.subtract("var", update * s["lr"]);
  s.assign("accum_update",
           s["accum_update"] * rho + square(update) * (1 - rho));
}

static void takeProximalStep(Step &s, const Term &rate) {
  Term moved = s["var"] - s["grad"] * rate;
  s.assign("var", where(s["l1"] > 0, shrink(moved, rate * s["l1"]), moved) /
                      (1 + s["l2"] * rate));
}

static void proximalGradientDescent(Step &s) {
  takeProximalStep(s, s["alpha"]);
}

static void proximalAdagrad(Step &s) {
  s.require(s["lr"] > 0, "'lr' must be positive");
  requirePenalties(s);
  s.add("accum", square(s["grad"]));
  takeProximalStep(s, s["lr"] / root(s["accum"]));
}

static void ftrl(Step &s) {
  bool scalesLinear = s.isSet("multiply_linear_by_lr");
  Term rate = s["lr"], power = s["lr_power"], gradient = s["grad"];
  s.require(scalesLinear ? rate >= 0 : rate > 0,
            scalesLinear ? "'lr' must not be negative"
                         : "'lr' must be positive");
  requirePenalties(s);
  s.require(0 >= power, "'lr_power' must not be positive");
  auto raise = [&](const Term &x) {
    return where(equal(power, -0.5), root(x), applyOp<math::PowFOp>(x, -power));
  };
  Term before = raise(s["accum"]);
  s.assign("accum", s["accum"] + square(gradient));
  Term after = raise(s["accum"]), l1 = s["l1"], l2 = 2 * s["l2"];
  if (s.has("l2_shrinkage"))
    gradient = gradient + 2 * s["l2_shrinkage"] * s["var"];
  s.add("linear", scalesLinear ? gradient * rate - (after - before) * s["var"]
                               : gradient - (after - before) / rate * s["var"]);
  if (scalesLinear)
    l1 = l1 * rate;
  Term linear = s["linear"],
       weight = -shrink(linear, l1) /
                (scalesLinear ? after + l2 * rate : after / rate + l2);
  // Only the dense form guards against 0 / 0.
  s.assign("var",
           s.isSparse() ? weight : where(magnitude(linear) > l1, weight, 0));
}

static void adam(Step &s) {
  decay(s, "m", s["grad"], s["beta1"]);
  decay(s, "v", square(s["grad"]), s["beta2"]);
  Term direction = s["m"], variance = s["v"];
  if (s.has("vhat")) {
    s.assign("vhat", maximum(s["vhat"], variance));
    variance = s["vhat"];
  } else if (s.isSet("use_nesterov")) {
    direction = s["grad"] * (1 - s["beta1"]) + s["beta1"] * direction;
  }
  Term rate = s["lr"] * root(1 - s["beta2_power"]) / (1 - s["beta1_power"]);
  s.subtract("var", direction * rate / (root(variance) + s["epsilon"]));
}

static void adaMax(Step &s) {
  decay(s, "m", s["grad"], s["beta1"]);
  s.assign("v", maximum(s["beta2"] * s["v"], magnitude(s["grad"])));
  s.subtract("var", s["lr"] / (1 - s["beta1_power"]) *
                        (s["m"] / (s["v"] + s["epsilon"])));
}

static void rmsProp(Step &s) {
  decay(s, "ms", square(s["grad"]), s["rho"]);
  Term variance = s["ms"];
  if (s.has("mg")) {
    decay(s, "mg", s["grad"], s["rho"]);
    variance = variance - square(s["mg"]);
  }
  s.assign("mom", s["mom"] * s["momentum"] +
                      s["grad"] * s["lr"] / root(variance + s["epsilon"]));
  s.subtract("var", s["mom"]);
}

/// Steps further where the gradient and its average have one sign.
static void signAgreement(Step &s) {
  s.assign("m", s["m"] * s["beta"] + s["grad"] * (1 - s["beta"]));
  Term agreement = s["sign_decay"] * (sign(s["grad"]) * sign(s["m"]));
  Term scale = s.has("logbase") ? applyOp<math::ExpOp>(s["logbase"] * agreement)
                                : s["alpha"] + agreement;
  s.subtract("var", s["lr"] * scale * s["grad"]);
}

namespace {

/// The forms that an op has besides `ResourceApply`.
enum Forms : uint8_t { kOnRef = 1, kSparse = 2, kAllForms = kOnRef | kSparse };

struct Optimizer {
  StringLiteral name;
  size_t numVariables;
  unsigned forms;
  Step::Formula formula;
};

} // namespace

/// Plain gradient descent is one `assign_sub`, and is with that op.
static constexpr Optimizer kOptimizers[] = {
    {"Adadelta", 3, kAllForms, adadelta},
    {"Adagrad", 2, kAllForms, adagrad},
    {"AdagradDA", 3, kAllForms, adagradDualAveraging},
    {"AdagradV2", 2, kAllForms, adagrad},
    {"Adam", 3, kOnRef, adam},
    {"AdamWithAmsgrad", 4, 0, adam},
    {"AdaMax", 3, kOnRef, adaMax},
    {"AddSign", 2, kOnRef, signAgreement},
    {"CenteredRMSProp", 4, kAllForms, rmsProp},
    {"Ftrl", 3, kAllForms, ftrl},
    {"FtrlV2", 3, kAllForms, ftrl},
    {"KerasMomentum", 2, kSparse, kerasMomentum},
    {"Momentum", 2, kAllForms, momentum},
    {"PowerSign", 2, kOnRef, signAgreement},
    {"ProximalAdagrad", 2, kAllForms, proximalAdagrad},
    {"ProximalGradientDescent", 1, kAllForms, proximalGradientDescent},
    {"RMSProp", 3, kAllForms, rmsProp},
};

void graph::addOptimizerOps(OpTable &table) {
  for (const Optimizer &optimizer : kOptimizers) {
    auto convert = [&optimizer](NodeBuilder &b) {
      Step::convert(b, optimizer.numVariables, optimizer.formula);
    };
    size_t length = optimizer.numVariables + 2;
    for (StringRef form : {"Apply", "SparseApply"}) {
      if (form != "Apply" && !(optimizer.forms & kSparse))
        continue;
      std::string name = (form + optimizer.name).str();
      table["Resource" + name] = {StringRef("vvvvt*").take_back(length),
                                  convert, kFloat};
      if (optimizer.forms & kOnRef)
        table[name] = {StringRef("rrrrt*").take_back(length), convert, kFloat,
                       kForwardsRef};
    }
  }
}
