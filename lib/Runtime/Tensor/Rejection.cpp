//===- Rejection.cpp - Random numbers that take several tries -------------===//
//
// Each uses its stream in the order that TensorFlow does, and so gives its
// numbers.
//
//===----------------------------------------------------------------------===//

#include "DfOps/Runtime/Families/Random.h"

#include "../Tasks/Task.h"
#include "Draws.h"

#include <unordered_set>

using namespace dfops::runtime;

namespace {

/// Hands out the two numbers of a block one by one, the second first.
template <Group<double> (*drawGroup)(Philox &)>
class Supply {
public:
  explicit Supply(Philox &stream) : stream(stream) {}
  double operator()() {
    if ((hasFirst = !hasFirst))
      group = drawGroup(stream);
    return group[hasFirst];
  }

private:
  Philox &stream;
  Group<double> group = {};
  bool hasFirst = false;
};

/// Marsaglia and Tsang, "A simple method for generating gamma variables", 2000.
double drawGamma(Philox stream, double alpha) {
  Supply<drawUniform<double>> uniform(stream);
  Supply<drawNormal<double>> normal(stream);
  if (alpha == 1)
    return -std::log1p(-uniform());
  // Below 1, it draws for one more and scales that down.
  double d = alpha + (alpha < 1 ? 2.0 / 3 : -1.0 / 3),
         c = 1.0 / 3 / std::sqrt(d);
  while (true) {
    double x = normal(), root = 1 + c * x;
    if (root <= 0)
      continue;
    double v = root * root * root, u = uniform(), square = x * x;
    if (u < 1 - 0.0331 * square * square ||
        std::log(u) < square / 2 + d * (1 - v + std::log(v)))
      return alpha < 1 ? d * v * std::pow(uniform(), 1 / alpha) : d * v;
  }
}

/// Knuth's product for small rates, and otherwise Hörmann, "The transformed
/// rejection method for generating Poisson random variables", 1993.
double drawPoisson(Philox stream, double rate) {
  Supply<drawUniform<double>> uniform(stream);
  if (rate < 10) {
    double count = 0, least = std::exp(-rate);
    for (double product = uniform(); product > least; product *= uniform())
      ++count;
    return count;
  }
  if (!std::isfinite(rate))
    return rate;
  double b = 0.931 + 2.53 * std::sqrt(rate), a = 0.02483 * b - 0.059,
         height = 1.1239 + 1.1328 / (b - 3.4),
         squeeze = 0.9277 - 3.6224 / (b - 2);
  while (true) {
    double u = uniform() - 0.5, v = uniform(), margin = 0.5 - std::abs(u),
           count = std::floor((2 * a / margin + b) * u + rate + 0.43);
    if (margin >= 0.07 && v <= squeeze)
      return count;
    int sign = 0;
    if (count >= 0 && (margin >= 0.013 || v <= margin) &&
        std::log(v * height / (a / (margin * margin) + b)) <=
            count * std::log(rate) - rate - lgamma_r(count + 1, &sign))
      return count;
  }
}

DfOpsStatus drawForEach(DfOpsTask *task, const DfOpsSite *site,
                        const DfOpsTensor &stream,
                        const DfOpsTensor &parameters,
                        double (*draw)(Philox, double), DfOpsValue &result) {
  constexpr uint64_t kBlocksPerNumber = 256;
  return guarded(task, site, [&](Call) {
    Philox start = readStream(stream);
    toHost(parameters);
    std::span given = elementsOf<const double>(parameters);
    result.tensor = makeNumbers<double>(shapeOf(parameters), [&](int64_t i) {
                      Philox own = start;
                      own.skip(i * kBlocksPerNumber);
                      return draw(own, given[i]);
                    }).release();
    return DFOPS_OK;
  });
}

class ClassSampler {
public:
  ClassSampler(Philox stream, uint64_t range, bool isZipf)
      : stream(stream), range(range), isZipf(isZipf) {}

  uint64_t operator()() {
    if (isZipf) {
      double scaled =
          toUniform<double>(takeWords()) * std::log1p(double(range));
      return (uint64_t(std::exp(scaled)) - 1) % range;
    }
    // The lowest would make small remainders likelier.
    uint64_t least = std::has_single_bit(range) ? 0 : UINT64_MAX % range + 1;
    while (true)
      if (uint64_t bits = toUniform<uint64_t>(takeWords()); bits >= least)
        return bits % range;
  }

private:
  const uint32_t *takeWords() {
    if ((hasMore = !hasMore))
      block = stream.next();
    return &block[hasMore ? 0 : 2];
  }

  Philox stream;
  const uint64_t range;
  const bool isZipf;
  Philox::Block block = {};
  bool hasMore = false;
};

} // namespace

DfOpsStatus dfopsRandomGamma(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsTensor *stream, DfOpsTensor *alphas,
                             DfOpsValue *results) {
  return drawForEach(task, site, *stream, *alphas, drawGamma, results[0]);
}

DfOpsStatus dfopsRandomPoisson(DfOpsTask *task, const DfOpsSite *site,
                               DfOpsTensor *stream, DfOpsTensor *rates,
                               DfOpsValue *results) {
  return drawForEach(task, site, *stream, *rates, drawPoisson, results[0]);
}

DfOpsStatus dfopsRandomClasses(DfOpsTask *task, const DfOpsSite *site,
                               DfOpsTensor *stream, int64_t count,
                               int64_t range, int64_t isZipf, int64_t isUnique,
                               DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    ClassSampler sample(readStream(*stream), range, isZipf);
    std::unordered_set<uint64_t> seen;
    int64_t tries = 0;
    TensorRef classes = makeNumbers<int64_t>({&count, 1}, [&](int64_t) {
      while (true) {
        ++tries;
        if (uint64_t next = sample(); !isUnique || seen.insert(next).second)
          return next;
      }
    });
    results[1].tensor =
        makeNumbers<int64_t>({}, [&](int64_t) { return tries; }).release();
    results[0].tensor = classes.release();
    return DFOPS_OK;
  });
}
