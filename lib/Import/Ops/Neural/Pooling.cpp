//===- Pooling.cpp - Pooling and its gradients ----------------------------===//

#include "../../Builders/Kernels.h"
#include "../../Builders/Reducer.h"
#include "Neural.h"
#include "Windows.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

namespace {

class Pooling {
public:
  Pooling(NodeBuilder &b, unsigned numAxes)
      : b(b), window(b, numAxes), numAxes(numAxes) {}

  void convertMax();
  void convertMaxWithArgmax();
  void convertMaxGradient();
  void convertMaxGradientOfGradient();
  void convertMaxGradientWithTies();
  void convertAverage();
  void convertAverageGradient();

private:
  /// The V2 ops have the sizes and the strides as their last inputs.
  void place(ArrayRef<Value> dims) {
    imageDims = Dims(dims);
    if (findAttrDef(*b.node.signature, "ksize")) {
      window.strides = window.readSpatial("strides");
      return window.slide(
          dims, llvm::map_to_vector(window.readSpatial("ksize"),
                                    [&](int64_t n) { return b.index(n); }));
    }
    std::optional<Dims> given = b.getIndices(b.inputs.back());
    if (auto known = given ? getConstantIntValues(getAsOpFoldResult(*given))
                           : std::nullopt)
      window.strides =
          window.keepSpatial(window.checkAll(*known, "strides"), "strides");
    else
      b.refuse() << "needs 'strides' that are constant";
    Dims sizes = window.reorder(readSizes(b, b.inputs.end()[-2], numAxes + 2));
    for (Value size : sizes)
      b.require(b.less(b.index(0), size), "the window is empty");
    b.require(b.both(b.equal(sizes.front(), 1), b.equal(sizes.back(), 1)),
              "'ksize' needs 1 for the batch and the channels");
    window.slide(dims, ArrayRef(sizes).slice(1, numAxes));
  }

  Value enterImage() {
    Value image = window.enter(b.input(0));
    place(b.getDims(image));
    return image;
  }

  Dims getOutputDims() { return window.getOutputDims(imageDims.back()); }

  Value enterLike(Value value, Dims dims) {
    return fit(b, window.enter(value), dims,
               "the shapes do not fit the input and the window");
  }

  template <typename Plane, typename Volume>
  Value buildNamed(Value image, Value neutral) {
    Type type = neutral.getType();
    Value operands[] = {window.pad(castElements(b, image, type), neutral),
                        b.empty(window.taps, type)};
    Value initial = b.fill(getOutputDims(), neutral);
    Attribute strides = b.getI64TensorAttr(window.strides),
              dilations = b.getI64TensorAttr(window.dilations);
    Operation *pool = numAxes == 2
                          ? Plane::create(b, initial.getType(), operands,
                                          initial, strides, dilations)
                                .getOperation()
                          : Volume::create(b, initial.getType(), operands,
                                           initial, strides, dilations);
    return pool->getResult(0);
  }

  /// The part of the input under the window of the output at `at`.
  std::pair<Dims, Dims> getCovered(ValueRange at) {
    Dims begin, end;
    for (unsigned axis : llvm::seq(numAxes)) {
      Value first = b.sub(b.mul(at[axis + 1], b.index(window.strides[axis])),
                          window.before[axis]);
      begin.push_back(b.max(first, b.index(0)));
      end.push_back(b.min(b.add(first, window.taps[axis]), window.input[axis]));
    }
    return {begin, end};
  }

  Scalar countCovered(ValueRange at, Type type) {
    auto [begin, end] = getCovered(at);
    for (auto [first, size] : llvm::zip_equal(begin, end))
      size = b.sub(size, first);
    return Scalar{&b, b.product(end)}.to(type);
  }

  /// The row-major position in the image, without its batch.
  Value flatten(ValueRange at) {
    Value flat = b.index(0);
    for (auto [position, size] : llvm::drop_begin(llvm::zip(at, imageDims)))
      flat = b.add(b.mul(flat, size), position);
    return flat;
  }

  Value findWinners(Value image);
  /// Each element of the input sums what `share` gives it from each output
  /// whose window covers it.
  void spread(Type element,
              function_ref<Scalar(ValueRange input, ValueRange output)> share);
  bool poolsChannels();

  NodeBuilder &b;
  Window window;
  unsigned numAxes;
  Dims imageDims;
};

} // namespace

/// For each output, where its first greatest input is, as `flatten` says it;
/// -1 if it sees only padding.
Value Pooling::findWinners(Value image) {
  return b.generate(
      getOutputDims(), b.getIndexType(), image, [&](ValueRange at) {
        auto [begin, end] = getCovered(at);
        auto visit = [&](ValueRange position, ValueRange best) -> Values {
          Dims source = join(at.front(), position, at.back());
          Scalar item{&b, b.extract(image, source)}, leader{&b, best[1]};
          Value wins = b.either(b.isNegative(best[0]), (leader < item).value);
          return {b.select(wins, flatten(source), best[0]),
                  b.select(wins, item.value, leader.value)};
        };
        return loopOverBox(b, begin, end,
                           {b.index(-1), b.number(0, getElementType(image))},
                           visit)[0];
      });
}

void Pooling::spread(Type element,
                     function_ref<Scalar(ValueRange, ValueRange)> share) {
  Type working = getWorkingType(element);
  auto collect = [&](ValueRange at) {
    Dims begin, end;
    for (unsigned axis : llvm::seq(numAxes)) {
      Value stride = b.index(window.strides[axis]),
            past = b.add(b.add(at[axis + 1], window.before[axis]), stride);
      begin.push_back(
          b.div(b.max(b.sub(past, window.taps[axis]), b.index(0)), stride));
      end.push_back(b.min(b.div(past, stride), window.output[axis]));
    }
    auto add = [&](ValueRange position, ValueRange total) -> Values {
      Scalar term = share(at, join(at.front(), position, at.back()));
      return {(Scalar{&b, total[0]} + term.to(working)).value};
    };
    return b.castScalar(
        loopOverBox(b, begin, end, b.number(0, working), add)[0], element);
  };
  b.setResult(window.leave(b.generate(imageDims, element, {}, collect)));
}

/// MaxPool may take its maxima over runs of channels, and then nothing else.
bool Pooling::poolsChannels() {
  if (b.node.getOp() != "MaxPool")
    return false;
  Numbers sizes = window.readAll("ksize");
  if (sizes.back() == 1)
    return false;
  if (sizes != window.readAll("strides") || llvm::count(sizes, 1) != 3)
    b.refuse() << "pools channels only if 'ksize' is 1 for every other axis, "
                  "and equals 'strides'";
  b.markRead("padding");
  Value image = window.enter(b.input(0)), run = b.index(sizes.back());
  Dims dims = b.getDims(image);
  b.require(b.equal(b.rem(dims.back(), run), 0),
            "the channels are no multiple of the window");
  dims.back() = b.div(dims.back(), run);
  Value maxima = reduceAllBut(b, Reduction::Max,
                              b.reshape(image, {b.product(dims), run}), 0);
  b.setResult(window.leave(b.reshape(maxima, dims)));
  return true;
}

void Pooling::convertMax() {
  if (poolsChannels())
    return;
  Value image = enterImage();
  Type element = getElementType(image);
  // The named ops take integers to be signed.
  Value least =
      b.castScalar(Reducer{b, Reduction::Max, element}.getFiniteInitial(),
                   element.isUnsignedInteger() ? b.getI32Type() : element);
  Value maxima =
      buildNamed<linalg::PoolingNhwcMaxOp, linalg::PoolingNdhwcMaxOp>(image,
                                                                      least);
  b.setResult(window.leave(castElements(b, maxima, element)));
}

void Pooling::convertMaxWithArgmax() {
  Value image = enterImage(), winners = findWinners(image),
        size = b.product(ArrayRef(imageDims).drop_front());
  Value rows = b.reshape(image, {window.batch, size});
  Type type = b.getDType("Targmax");
  Value batchStride = b.getBool("include_batch_in_index") ? size : b.index(0);
  b.results = {
      b.generate(getOutputDims(), getElementType(image), image,
                 [&](ValueRange at) {
                   return b.extract(rows, {at[0], b.extract(winners, at)});
                 }),
      b.generate(getOutputDims(), type, image, [&](ValueRange at) {
        return b.castScalar(
            b.add(b.mul(at[0], batchStride), b.extract(winners, at)), type);
      })};
}

void Pooling::convertMaxGradient() {
  Value image = enterImage();
  enterLike(b.input(1), getOutputDims());
  Value gradient = enterLike(b.input(2), getOutputDims()),
        winners = findWinners(image);
  spread(getElementType(image), [&](ValueRange input, ValueRange output) {
    Scalar won{&b, b.equal(b.extract(winners, output), flatten(input))},
        share{&b, b.extract(gradient, output)};
    return where(won, share, share.like(0));
  });
}

/// Each output gets the gradient of the first input that equals it.
void Pooling::convertMaxGradientOfGradient() {
  Value image = enterImage(), maxima = enterLike(b.input(1), getOutputDims()),
        gradient = enterLike(b.input(2), imageDims);
  Type element = getElementType(image);
  auto pick = [&](ValueRange at) {
    auto [begin, end] = getCovered(at);
    auto visit = [&](ValueRange position, ValueRange state) -> Values {
      Dims source = join(at.front(), position, at.back());
      Scalar isFound{&b, state[0]},
          matches = equal(Scalar{&b, b.extract(image, source)},
                          Scalar{&b, b.extract(maxima, at)});
      return {(isFound | matches).value,
              b.select((matches & !isFound).value, b.extract(gradient, source),
                       state[1])};
    };
    return loopOverBox(b, begin, end,
                       {b.number(0, b.getI1Type()), b.number(0, element)},
                       visit)[1];
  };
  b.setResult(window.leave(b.generate(getOutputDims(), element, image, pick)));
}

/// In three dimensions, TensorFlow gives the whole gradient to every input
/// that is close to the maximum.
void Pooling::convertMaxGradientWithTies() {
  constexpr double kTolerance = 1e-5;
  Value image = enterImage(), maxima = enterLike(b.input(1), getOutputDims()),
        gradient = enterLike(b.input(2), getOutputDims());
  spread(getElementType(gradient), [&](ValueRange input, ValueRange output) {
    Scalar gap = Scalar{&b, b.extract(image, input)} -
                 Scalar{&b, b.extract(maxima, output)},
           share{&b, b.extract(gradient, output)};
    return where(gap.apply<math::AbsFOp>() < gap.like(kTolerance), share,
                 share.like(0));
  });
}

void Pooling::convertAverage() {
  Value image = enterImage();
  Type element = getElementType(image), working = getWorkingType(element);
  Value sums = buildNamed<linalg::PoolingNhwcSumOp, linalg::PoolingNdhwcSumOp>(
      image, b.number(0, working));
  b.setResult(
      window.leave(mapAlong(b, 0, sums, element, [&](ArrayRef<Scalar> sum) {
        Dims at;
        for (unsigned axis : llvm::seq(numAxes + 1))
          at.push_back(linalg::IndexOp::create(b, axis));
        return sum[0] / countCovered(at, working);
      })));
}

void Pooling::convertAverageGradient() {
  place(window.reorder(readSizes(b, b.input(0), numAxes + 2)));
  Value gradient = enterLike(b.input(1), getOutputDims());
  Type element = getElementType(gradient), working = getWorkingType(element);
  spread(element, [&](ValueRange, ValueRange output) {
    return Scalar{&b, b.extract(gradient, output)}.to(working) /
           countCovered(output, working);
  });
}

void graph::addPoolingOps(OpTable &table) {
  auto pool = [](StringRef signature, unsigned numAxes,
                 void (Pooling::*convert)()) -> OpInfo {
    auto build = [=](NodeBuilder &b) {
      Pooling pooling(b, numAxes);
      (pooling.*convert)();
    };
    return {signature, build, kNumber};
  };
  table["MaxPool"] = pool("T", 2, &Pooling::convertMax);
  table["MaxPoolV2"] = pool("Tii", 2, &Pooling::convertMax);
  table["MaxPool3D"] = pool("T", 3, &Pooling::convertMax);
  table["MaxPoolWithArgmax"] = pool("T", 2, &Pooling::convertMaxWithArgmax);
  table["MaxPoolGrad"] = pool("TTT", 2, &Pooling::convertMaxGradient);
  table["MaxPoolGradV2"] = pool("TTTii", 2, &Pooling::convertMaxGradient);
  table["MaxPool3DGrad"] = pool("TTt", 3, &Pooling::convertMaxGradientWithTies);
  table["MaxPoolGradGrad"] =
      pool("TTT", 2, &Pooling::convertMaxGradientOfGradient);
  table["AvgPool"] = pool("T", 2, &Pooling::convertAverage);
  table["AvgPool3D"] = pool("T", 3, &Pooling::convertAverage);
  table["AvgPoolGrad"] = pool("iT", 2, &Pooling::convertAverageGradient);
  table["AvgPool3DGrad"] = pool("iT", 3, &Pooling::convertAverageGradient);
}
