//===- Normalization.cpp - Batch and local response normalisation ---------===//

#include "../../Builders/Kernels.h"
#include "../../Builders/Reducer.h"
#include "../NodeBuilder.h"
#include "Neural.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using Scalars = ArrayRef<Scalar>;

static constexpr StringLiteral kShapesDisagree = "the inputs' shapes disagree";

namespace {

/// Works in `f32`, on the node's first input.
class BatchNorm {
public:
  explicit BatchNorm(NodeBuilder &b)
      : b(b), channelsFirst(b.getString("data_format").starts_with("NC")),
        isTraining(b.getBool("is_training")), f32(b.getF32Type()),
        element(getElementType(b.input(0))),
        view(RankedView::ofAxis(b, requireImage(b), channelsFirst ? 1 : -1)),
        dims(b.getDims(view.get())), axis(channelsFirst ? 1 : dims.size() - 1) {
  }

  void convertForward();
  void convertGradient();

private:
  static Value requireImage(NodeBuilder &b) {
    Value image = b.input(0), rank = b.getLength(b.getShape(image));
    b.require(b.either(b.equal(rank, 4), b.equal(rank, 5)),
              "the input needs four or five dimensions");
    return hasRank(image) && getRank(image) != 5 ? b.withRank(image, 4) : image;
  }

  Value getVector(size_t position) {
    return fit(b, b.input(position), dims[axis],
               "a vector does not have one element for each channel");
  }
  Value mapImages(ValueRange operands, Type type, Formula formula) {
    return mapAlong(b, axis, operands, type, formula);
  }
  Value mapVectors(ValueRange operands, Type type, Formula formula) {
    return mapAlong(b, 0, operands, type, formula);
  }
  Value reduce(Reduction kind, ValueRange operands, Formula formula) {
    return reduceAllBut(b, kind, mapImages(operands, f32, formula), axis);
  }
  /// How many elements each channel has.
  Scalar count() {
    return Scalar{&b, b.div(b.product(dims), dims[axis])}.to(f32);
  }
  Value invertDeviation(Value variance) {
    double epsilon = b.getAttr("epsilon").f();
    return mapVectors(variance, f32, [&](Scalars x) {
      return (x[0] + x[0].like(epsilon)).apply<math::RsqrtOp>();
    });
  }

  NodeBuilder &b;
  bool channelsFirst, isTraining;
  Type f32, element;
  RankedView view;
  Dims dims;
  unsigned axis;
};

} // namespace

void BatchNorm::convertForward() {
  Value scale = getVector(1), offset = getVector(2);
  Type type = getElementType(scale);
  double weight = b.getAttr("exponential_avg_factor").f();
  bool usesEstimates = !isTraining || weight != 1;
  Values estimates;
  for (size_t position : {3, 4})
    estimates.push_back(usesEstimates ? getVector(position)
                                      : b.withRank(b.input(position), 1));
  Value image = fit(b, view.get(), dims, kShapesDisagree), mean = estimates[0],
        variance = estimates[1];
  if (isTraining) {
    mean = reduce(Reduction::Mean, image, [](Scalars x) { return x[0]; });
    variance = reduce(Reduction::Mean, {image, mean},
                      [](Scalars x) { return (x[0] - x[1]) * (x[0] - x[1]); });
    // The estimate of the variance is unbiased.
    Scalar n = count(), one = n.like(1);
    auto update = [&](Value &estimate, Value seen, Scalar correction) {
      estimate = mapVectors(
          {seen, usesEstimates ? estimate : seen}, type, [&](Scalars x) {
            Scalar fresh = x[0] * (correction * one.like(weight));
            return usesEstimates ? fresh + x[1] * (one - one.like(weight))
                                 : fresh;
          });
    };
    update(estimates[0], mean, one);
    update(estimates[1], variance, n / maximum(n - one, one));
  }
  Value normal = mapImages(
      {image, mean, invertDeviation(variance), scale, offset}, element,
      [](Scalars x) { return (x[0] - x[1]) * (x[2] * x[3]) + x[4]; });
  b.results = {view.restoreAround(normal, 1), estimates[0], estimates[1],
               castElements(b, mean, type), castElements(b, variance, type)};
  if (b.node.getOp().ends_with("V3"))
    b.results.push_back(b.number(0, type));
}

void BatchNorm::convertGradient() {
  Value image = fit(b, view.viewAlike(b.input(1)), dims, kShapesDisagree),
        scale = getVector(2), mean = getVector(3), variance = getVector(4),
        gradient = fit(b, view.get(), dims, kShapesDisagree),
        inverse = invertDeviation(variance);
  Value ofOffset =
      reduce(Reduction::Sum, gradient, [](Scalars x) { return x[0]; });
  Value ofScale =
      reduce(Reduction::Sum, {gradient, image, mean, inverse},
             [](Scalars x) { return x[0] * ((x[1] - x[2]) * x[3]); });
  Scalar n = count();
  Value ofImage = mapImages(
      {gradient, image, mean, inverse, scale, ofOffset, ofScale}, element,
      [&](Scalars x) {
        Scalar normal = (x[1] - x[2]) * x[3];
        // In training, the mean and the variance depend on the input too.
        return x[3] * x[4] *
               (isTraining ? x[0] - (x[5] + normal * x[6]) / n : x[0]);
      });
  Value unused = b.makeVector({}, f32);
  b.results = {view.restoreAround(ofImage, 1), ofScale, ofOffset, unused,
               unused};
}

namespace {

/// Local response normalisation, over the channels of the node's inputs.
class LocalNorm {
public:
  explicit LocalNorm(NodeBuilder &b)
      : b(b), element(getElementType(b.input(0))),
        dims(b.getDims(b.withRank(b.input(0), 4))),
        radius(b.getInt("depth_radius")), bias(b.getAttr("bias").f()),
        alpha(b.getAttr("alpha").f()), beta(b.getAttr("beta").f()) {
    if (radius < 0 || radius > INT32_MAX)
      b.refuse() << "needs a 'depth_radius' from 0 to " << INT32_MAX;
    for (Value &input : b.inputs)
      input = fit(b, input, dims, kShapesDisagree);
  }

  void convertForward() {
    b.setResult(mapAlong(b, 0, {b.input(0), getNorms(b.input(0))}, element,
                         [&](Scalars x) { return x[0] * getFactor(x[1]); }));
  }

  void convertGradient() {
    Value gradient = b.input(0), image = b.input(1), norms = getNorms(image);
    Value shares = sumNeighbours({gradient, b.input(2), norms},
                                 [](Scalars x) { return x[0] * x[1] / x[2]; });
    b.setResult(mapAlong(b, 0, {gradient, norms, image, shares}, element,
                         [&](Scalars x) {
                           return x[0] * getFactor(x[1]) -
                                  x[2] * x[3] * x[3].like(2 * alpha * beta);
                         }));
  }

private:
  Value sumNeighbours(ValueRange operands, Formula formula) {
    Type f32 = b.getF32Type();
    Value terms = mapAlong(b, 0, operands, f32, formula);
    return b.generate(dims, f32, terms, [&](ValueRange at) {
      Value begin = b.max(b.sub(at[3], b.index(radius)), b.index(0)),
            end = b.min(b.add(b.add(at[3], b.index(radius)), b.index(1)),
                        dims[3]);
      auto add = [&](ValueRange channel, ValueRange total) -> Values {
        Scalar term{&b, b.extract(terms, {at[0], at[1], at[2], channel[0]})};
        return {(Scalar{&b, total[0]} + term).value};
      };
      return loopOverBox(b, begin, end, b.number(0, f32), add)[0];
    });
  }

  Value getNorms(Value image) {
    return mapAlong(
        b, 0, sumNeighbours(image, [](Scalars x) { return x[0] * x[0]; }),
        b.getF32Type(),
        [&](Scalars x) { return x[0].like(bias) + x[0].like(alpha) * x[0]; });
  }

  Scalar getFactor(Scalar norm) const {
    return norm.apply<math::PowFOp>(norm.like(-beta));
  }

  NodeBuilder &b;
  Type element;
  Dims dims;
  int64_t radius;
  double bias, alpha, beta;
};

} // namespace

void graph::addNormalizationOps(OpTable &table) {
  auto forward = [](NodeBuilder &b) { BatchNorm(b).convertForward(); };
  auto gradient = [](NodeBuilder &b) { BatchNorm(b).convertGradient(); };
  table["FusedBatchNorm"] = table["FusedBatchNormV2"] =
      table["FusedBatchNormV3"] = {"Ttttt", forward, kFloat};
  table["FusedBatchNormGrad"] =
      table["FusedBatchNormGradV2"] = {"TTttt", gradient, kFloat};
  table["FusedBatchNormGradV3"] = {"TTtttt", gradient, kFloat};
  table["LRN"] = {"T", [](NodeBuilder &b) { LocalNorm(b).convertForward(); },
                  kFloat};
  table["LRNGrad"] = {
      "TTT", [](NodeBuilder &b) { LocalNorm(b).convertGradient(); }, kFloat};
}
