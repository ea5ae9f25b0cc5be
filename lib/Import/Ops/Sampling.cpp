//===- Sampling.cpp - Gamma, Poisson and candidate classes ----------------===//

#include "../Builders/Kernels.h"
#include "Arrays/Order.h"
#include "OpInfo.h"
#include "Streams.h"

#include "DfOps/Dialect/DfOps/Families/Random.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

/// The shape is the first input, and the parameters are the last. A stateless
/// op's shape ends with theirs, and another's leaves that out.
template <typename Op>
static void drawForEach(NodeBuilder &b, FindStream findStream) {
  Value given = b.inputs.back(), own = b.getShape(given),
        shape = b.toShape(b.withRank(b.input(0), 1));
  if (findStream == reserveOwnStream)
    shape = b.concatVectors({shape, own});
  Value rank = b.getLength(shape),
        numLeading = b.max(b.sub(rank, b.getLength(own)), b.index(0));
  b.requireSameShape(b.sliceVector(shape, numLeading, rank), own,
                     "the shape does not end with that of the parameters");
  Value parameters = b.flatten(given), count = b.getShapeSize(shape);
  // The stream goes through all samples of one parameter before the next.
  Dims dims = {b.getLength(parameters), b.div(count, b.getLength(parameters))};
  Value repeated =
      b.generate(dims, b.getF64Type(), parameters, [&](ValueRange at) {
        return b.castScalar(b.extract(parameters, at[0]), b.getF64Type());
      });
  Value drawn = Op::create(
      b, findStream(b, 1, b.mul(count, b.index(kBlocksPerNumber))), repeated);
  Type element = std::is_same_v<Op, RandomPoissonOp> ? b.getDType("dtype")
                                                     : getElementType(given);
  if (!element.isIntOrFloat())
    return void(b.refuse() << "cannot have DT_STRING as its attribute 'dtype'");
  b.setResult(b.reshapeTo(
      arrays::castElements(b, permute(b, drawn, {1, 0}), element), shape));
}

static Value readTrueClasses(NodeBuilder &b) {
  Value classes = b.withRank(b.input(0), 2);
  b.require(b.equal(b.getDims(classes)[1], b.getInt("num_true")),
            "the true classes do not have 'num_true' columns");
  return classes;
}

static void drawCandidates(NodeBuilder &b, bool isZipf) {
  int64_t count = b.getInt("num_sampled"), range = b.getInt("range_max");
  bool isUnique = b.getBool("unique");
  if (count < 1 || count > INT32_MAX || range < 1 ||
      (isUnique && count > range))
    return void(b.refuse() << "cannot draw " << count << " of " << range
                           << " classes");
  Value truth = readTrueClasses(b), flat = b.flatten(truth);
  requireEach(
      b, b.getLength(flat), "a true class is out of range",
      [&](Value i) { return b.isBelow(indexAt(b, flat, i), b.index(range)); });
  auto drawn = RandomClassesOp::create(
      b, RankedTensorType::get({count}, b.getI64Type()), b.getI64Type(),
      reserveOwnStream(b, 0, b.index(2 * kBlocksPerNumber * count)), range,
      isZipf, isUnique);
  auto getExpected = [&](ValueRange item) {
    Scalar number = Scalar{&b, item[0]}.to(b.getF64Type()),
           one = number.like(1),
           tries = Scalar{&b, drawn.getTries()}.to(b.getF64Type());
    Scalar chance = isZipf ? (one / (number + one)).apply<math::Log1pOp>() /
                                 one.like(std::log1p(range))
                           : one.like(1.0 / double(range));
    return where(equal(tries, tries.like(double(count))), chance * tries,
                 -(tries * (-chance).apply<math::Log1pOp>())
                      .apply<math::ExpM1Op>())
        .to(b.getF32Type())
        .value;
  };
  b.results = {drawn.getClasses(), b.map(truth, b.getF32Type(), getExpected),
               b.map(drawn.getClasses(), b.getF32Type(), getExpected)};
}

/// Of a class that was drawn twice, the last place counts.
static void convertAccidentalHits(NodeBuilder &b) {
  b.markRead("seed");
  b.markRead("seed2");
  Value truth = b.flatten(readTrueClasses(b)),
        drawn = b.withRank(b.input(1), 1), count = b.getLength(drawn);
  Value order = sortPositions(b, count, [&](Value i, Value j) {
    return b.less(b.extract(drawn, i), b.extract(drawn, j));
  });
  Value places = b.generate(
      b.getLength(truth), b.getIndexType(), order, [&](ValueRange i) {
        Value wanted = b.extract(truth, i), none = b.index(-1),
              rank = countLeading(
                  b, count,
                  [&](Value k) {
                    return isAtMost(b, b.extract(drawn, b.extract(order, k)),
                                    wanted);
                  }),
              place = extractOr(b, order, plus(b, rank, -1), none);
        return b.select(b.equal(extractOr(b, drawn, place, wanted), wanted),
                        place, none);
      });
  Value hits = b.filter(b.getLength(places), [&](Value i) {
    return std::pair(negate(b, b.isNegative(b.extract(places, i))), i);
  });
  Value rows = b.map(hits, b.getI32Type(), [&](ValueRange hit) {
    return b.castScalar(b.div(hit[0], b.index(b.getInt("num_true"))),
                        b.getI32Type());
  });
  b.results = {
      rows, arrays::castElements(b, take(b, places, hits), b.getI64Type()),
      b.fill(b.getLength(hits),
             b.number(std::numeric_limits<float>::lowest(), b.getF32Type()))};
}

void graph::addSamplingOps(OpTable &table) {
  auto add = [&](StringRef name, StringRef signature, auto draw,
                 FindStream findStream) {
    table[name] = {signature, [=](NodeBuilder &b) { draw(b, findStream); },
                   kNumber,
                   findStream == reserveOwnStream ? kObservesState : 0U};
  };
  add("RandomGamma", "iT", drawForEach<RandomGammaOp>, reserveOwnStream);
  add("StatelessRandomGammaV2", "itT", drawForEach<RandomGammaOp>,
      scrambleSeed);
  add("StatelessRandomGammaV3", "ittiT", drawForEach<RandomGammaOp>,
      joinKeyAndCounter);
  add("RandomPoissonV2", "iT", drawForEach<RandomPoissonOp>, reserveOwnStream);
  add("StatelessRandomPoisson", "itT", drawForEach<RandomPoissonOp>,
      scrambleSeed);
  for (bool isZipf : {false, true})
    table[isZipf ? "LogUniformCandidateSampler" : "UniformCandidateSampler"] = {
        "i", [=](NodeBuilder &b) { drawCandidates(b, isZipf); }, kAnyDType,
        kObservesState};
  table["ComputeAccidentalHits"] = {"ii", convertAccidentalHits};
}
