//===- Random.cpp - Ops on TensorFlow's random streams --------------------===//
//
// An op is a distribution and a way to find its stream. A stateful one keeps
// its position in a variable of its own, so that checkpoints have it.
//
//===----------------------------------------------------------------------===//

#include "../Builders/Scalar.h"
#include "OpInfo.h"
#include "Streams.h"
#include "Variables.h"

#include "DfOps/Dialect/DfOps/Families/Random.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// TensorFlow's numbers for its algorithms.
enum Algorithm : uint8_t { kPhilox = 1, kThreeFry = 2, kAutoSelect = 3 };

static Value toInt64(NodeBuilder &b, Value number) {
  return b.castScalar(number, b.getI64Type());
}
static Value getWord(NodeBuilder &b, Value vector, int64_t position) {
  return toInt64(b, b.extract(vector, b.index(position)));
}
static Value withLength(NodeBuilder &b, Value vector, int64_t length) {
  return b.convert(vector,
                   RankedTensorType::get({length}, getElementType(vector)));
}

/// A tensor with `dims`, also if there are none.
template <typename Op, typename... Options>
static Value draw(NodeBuilder &b, Value stream, ArrayRef<Value> dims,
                  Type element, Options... options) {
  TensorType type = asTensorType(b.getTypeOf(dims, element));
  Dims unknown;
  for (auto [dim, size] : llvm::zip_equal(dims, type.getShape()))
    if (ShapedType::isDynamic(size))
      unknown.push_back(dim);
  return b.convert(Op::create(b, type, stream, unknown, options...),
                   b.getTypeOf(dims, element));
}

//===----------------------------------------------------------------------===//
// Streams
//===----------------------------------------------------------------------===//

Value graph::reserveOwnStream(NodeBuilder &b, size_t, Value blocks) {
  Type type = getStreamType(b.getContext());
  VarHandleOp::Properties properties = {};
  std::string name = b.node.name + " (random stream)";
  llvm::erase(name, '\0');
  properties.shared_name = b.getStringAttr(name);
  Value variable =
      VarHandleOp::create(b, TypeRange(VarType::get(b.getContext(), type)),
                          ValueRange(), properties);
  return RandomReserveOp::create(
      b, type, variable, toInt64(b, blocks),
      b.getDenseI64ArrayAttr({b.getInt("seed"), b.getInt("seed2")}));
}

/// The first block that the seed counts to, under a fixed key, gives the key
/// and the high half of the counter.
Value graph::scrambleSeed(NodeBuilder &b, size_t position, Value) {
  constexpr int64_t kFixedKey = 0x02461e29'3ec8f720;
  Type word = b.getI64Type();
  Value seed = withLength(b, b.input(position), 2);
  Value start = b.makeVector({getWord(b, seed, 0), getWord(b, seed, 1),
                              arith::ConstantIntOp::create(b, word, kFixedKey)},
                             word);
  Value block = draw<RandomUniformOp>(b, start, b.index(2), word);
  return b.makeVector(
      {b.number(0, word), getWord(b, block, 1), getWord(b, block, 0)}, word);
}

static Value isAlgorithm(NodeBuilder &b, Value given, Algorithm algorithm) {
  return b.equal(b.toIndex(b.withRank(given, 0)), algorithm);
}

static void requirePhilox(NodeBuilder &b, Value algorithm) {
  b.require(b.either(isAlgorithm(b, algorithm, kPhilox),
                     isAlgorithm(b, algorithm, kAutoSelect)),
            "the algorithm is not Philox");
}

Value graph::joinKeyAndCounter(NodeBuilder &b, size_t position, Value) {
  requirePhilox(b, b.input(position + 2));
  Value key = withLength(b, b.input(position), 1),
        counter = b.withRank(b.input(position + 1), 1);
  b.require(b.less(b.index(1), b.getLength(counter)),
            "the counter needs two numbers");
  return b.makeVector(
      {getWord(b, counter, 0), getWord(b, counter, 1), getWord(b, key, 0)},
      b.getI64Type());
}

static void convertGetKeyCounter(NodeBuilder &b) {
  Value stream = scrambleSeed(b, 0);
  auto take = [&](ArrayRef<int64_t> positions) {
    Values words;
    for (int64_t position : positions)
      words.push_back(getWord(b, stream, position));
    return b.withSignedness(b.makeVector(words, b.getI64Type()),
                            b.getIntegerType(64, /*isSigned=*/false));
  };
  b.results = {take({2}), take({0, 1})};
}

static void convertGetAlgorithm(NodeBuilder &b) {
  b.results.push_back(b.number(kPhilox, b.getI32Type()));
}

/// On the variable of a `tf.random.Generator`.
static void convertSkip(NodeBuilder &b) {
  Type type = getStreamType(b.getContext());
  if (getElementTypeOrSelf(getStored(b)) != b.getI64Type())
    return void(b.refuse() << "needs a variable of DT_INT64");
  b.require((!Scalar{&b, isAlgorithm(b, b.input(1), kThreeFry)}).value,
            ErrorCode::Unimplemented,
            "the algorithm is ThreeFry, and not Philox");
  requirePhilox(b, b.input(1));
  if (failed(verifyCompatibleShape(asTensorType(getStored(b)), type)))
    return b.setResult(
        b.fail("the state of a Philox stream has three numbers", type));
  Value blocks = b.mul(toInt64(b, b.withRank(b.input(2), 0)),
                       b.number(kBlocksPerNumber, b.getI64Type()));
  b.setResult(RandomReserveOp::create(b, type, b.input(0), blocks,
                                      DenseI64ArrayAttr()));
}

//===----------------------------------------------------------------------===//
// Distributions
//===----------------------------------------------------------------------===//

/// Fills the shape that is input 0.
template <typename Op, typename... Options>
static Value fillShape(NodeBuilder &b, FindStream findStream, Type element,
                       Options... options) {
  Value shape = b.toShape(b.withRank(b.input(0), 1)),
        count = b.getShapeSize(shape),
        stream = findStream(b, 1, b.mul(count, b.index(kBlocksPerNumber)));
  std::optional<Dims> dims = b.getIndices(shape);
  Type drawn = isa<IntegerType>(element)
                   ? b.getIntegerType(element.getIntOrFloatBitWidth())
                   : element;
  Value numbers = b.withSignedness(
      draw<Op>(b, stream, dims.value_or(Dims{count}), drawn, options...),
      element);
  return dims ? numbers : b.reshapeTo(numbers, shape);
}

/// The attribute `dtype`, which no input or result has been held to yet.
static Type getDrawnType(NodeBuilder &b) {
  Type element = b.getDType("dtype");
  if (!allowsDType(*findAttrDef(*b.node.signature, "dtype"), toDType(element)))
    b.refuse() << "cannot have " << getDTypeName(toDType(element))
               << " as its attribute 'dtype'";
  return b.isRefused() ? b.getF32Type() : element;
}

static void drawUniform(NodeBuilder &b, FindStream findStream) {
  b.setResult(fillShape<RandomUniformOp>(b, findStream, getDrawnType(b)));
}

template <bool isTruncated>
static void drawNormal(NodeBuilder &b, FindStream findStream) {
  b.setResult(
      fillShape<RandomNormalOp>(b, findStream, getDrawnType(b), isTruncated));
}

/// The bounds are the last two inputs.
static void drawInRange(NodeBuilder &b, FindStream findStream) {
  Scalar least{&b, b.withRank(b.inputs.end()[-2], 0)},
      limit{&b, b.withRank(b.inputs.back(), 0)};
  Value count = b.getShapeSize(b.toShape(b.withRank(b.input(0), 1)));
  b.require(b.either(b.equal(count, 0), (least < limit).value),
            "'minval' must be less than 'maxval'");
  Scalar range = limit - least;
  b.setResult(b.map(
      fillShape<RandomUniformOp>(b, findStream, least.getType()),
      least.getType(), [&](ValueRange bits) {
        return (least + Scalar{&b, bits[0]}.apply<arith::RemUIOp>(range)).value;
      }));
}

/// Each row in turn changes places with itself or a later one.
static void shuffle(NodeBuilder &b, FindStream findStream) {
  Value value = b.input(0), shape = b.getShape(value), size = b.getSize(value),
        zero = b.index(0), one = b.index(1);
  Value padded = b.concatVectors({shape, b.makeVector(one, b.getIndexType())}),
        count = b.min(b.extract(padded, zero), size),
        swaps = b.max(b.sub(count, one), zero);
  Value stream = findStream(b, 1, b.div(b.add(swaps, b.index(3)), b.index(4))),
        bits = draw<RandomUniformOp>(b, stream, swaps, b.getI32Type());
  Value order = b.generate(count, b.getIndexType(), bits,
                           [](ValueRange i) { return i[0]; });
  order = b.loop(swaps, order, [&](Value i, ValueRange soFar) -> Values {
    Value word = b.withSignedness(b.extract(bits, i),
                                  b.getIntegerType(32, /*isSigned=*/false)),
          other = b.add(i, b.rem(b.toIndex(word), b.sub(count, i)));
    Value first = b.extract(soFar[0], i), second = b.extract(soFar[0], other);
    return {tensor::InsertOp::create(
        b, first, tensor::InsertOp::create(b, second, soFar[0], i), other)};
  })[0];
  Dims dims = {count, b.div(size, count)};
  Value rows = b.reshape(value, dims);
  b.setResult(b.reshapeTo(
      b.generate(dims, getElementType(value), rows,
                 [&](ValueRange at) {
                   return b.extract(rows, {b.extract(order, at[0]), at[1]});
                 }),
      shape));
}

/// The running sums of each row's weights. A logit that is not finite has none.
static Value accumulateWeights(NodeBuilder &b, Value logits) {
  Dims dims = b.getDims(logits);
  Type real = b.getF64Type();
  Scalar lowest{&b, b.number(std::numeric_limits<double>::lowest(), real)};
  auto addRow = [&](Value row, ValueRange sums) -> Values {
    auto getLogit = [&](Value column) {
      Scalar logit = Scalar{&b, b.extract(logits, {row, column})}.to(real);
      return where((logit >= lowest) & (logit <= -lowest), logit,
                   logit.like(-INFINITY));
    };
    Scalar highest{
        &b, b.loop(dims[1], lowest.value, [&](Value column, ValueRange soFar) {
          return Values{maximum({&b, soFar[0]}, getLogit(column)).value};
        })[0]};
    return {b.loop(dims[1], {sums[0], b.number(0, real)},
                   [&](Value column, ValueRange soFar) -> Values {
                     Scalar sum =
                         Scalar{&b, soFar[1]} +
                         (getLogit(column) - highest).apply<math::ExpOp>();
                     return {tensor::InsertOp::create(b, sum.value, soFar[0],
                                                      ValueRange{row, column}),
                             sum.value};
                   })[0]};
  };
  return b.loop(dims[0], b.empty(dims, real), addRow)[0];
}

static void drawClasses(NodeBuilder &b, FindStream findStream) {
  Type element = b.getDType("output_dtype");
  Value logits = b.withRank(b.input(0), 2), one = b.index(1),
        numClasses = b.getDims(logits)[1];
  Dims dims = {b.getDims(logits)[0],
               b.extract(b.toShape(b.withRank(b.input(1), 0)), b.index(0))};
  b.require(b.less(b.index(0), numClasses), "there are no classes");
  // A row reserves two numbers for each sample, in whole blocks.
  Value reserved = b.mul(b.div(b.add(dims[1], b.index(3)), b.index(4)),
                         b.mul(dims[0], b.index(8 * kBlocksPerNumber)));
  Value fractions = draw<RandomUniformOp>(b, findStream(b, 2, reserved), dims,
                                          b.getF64Type()),
        sums = accumulateWeights(b, logits);
  Value numBits = b.sub(
      b.index(64),
      b.toIndex(math::CountLeadingZerosOp::create(b, toInt64(b, numClasses))));
  b.setResult(b.generate(dims, element, sums, [&](ValueRange at) {
    auto getSum = [&](Value count) {
      return Scalar{&b, b.extract(sums, {at[0], b.sub(count, one)})};
    };
    Scalar target = Scalar{&b, b.extract(fractions, at)} * getSum(numClasses);
    // The number of sums that the target reaches, bit by bit.
    Value found = b.loop(numBits, b.index(0), [&](Value i, ValueRange soFar) {
      Value bit = arith::ShLIOp::create(b, one, b.sub(b.sub(numBits, one), i)),
            more = b.min(b.add(soFar[0], bit), numClasses);
      return Values{b.select((getSum(more) <= target).value, more, soFar[0])};
    })[0];
    return b.castScalar(found, element);
  }));
}

void graph::addRandomOps(OpTable &table) {
  using Distribution = void (*)(NodeBuilder &, FindStream);
  auto add = [&](const Twine &name, StringRef signature,
                 Distribution distribution, FindStream findStream) {
    table[name.str()] = {
        signature, [=](NodeBuilder &b) { distribution(b, findStream); },
        kAnyDType, findStream == reserveOwnStream ? kObservesState : 0U};
  };
  add("RandomUniform", "i", drawUniform, reserveOwnStream);
  add("RandomUniformInt", "iTT", drawInRange, reserveOwnStream);
  add("RandomStandardNormal", "i", drawNormal<false>, reserveOwnStream);
  add("TruncatedNormal", "i", drawNormal<true>, reserveOwnStream);
  add("RandomShuffle", "T", shuffle, reserveOwnStream);
  add("Multinomial", "Ti", drawClasses, reserveOwnStream);

  for (auto [name, distribution] :
       {std::pair<StringRef, Distribution>{"RandomUniform", drawUniform},
        {"RandomUniformFullInt", drawUniform},
        {"RandomNormal", drawNormal<false>},
        {"TruncatedNormal", drawNormal<true>}}) {
    add("Stateless" + name, "it", distribution, scrambleSeed);
    add("Stateless" + name + "V2", "itti", distribution, joinKeyAndCounter);
  }
  add("StatelessRandomUniformInt", "itTT", drawInRange, scrambleSeed);
  add("StatelessRandomUniformIntV2", "ittiTT", drawInRange, joinKeyAndCounter);
  add("StatelessShuffle", "Ttti", shuffle, joinKeyAndCounter);
  add("StatelessMultinomial", "Tii", drawClasses, scrambleSeed);

  table["StatelessRandomGetKeyCounter"] = {"i", convertGetKeyCounter};
  table["StatelessRandomGetAlg"] = {"", convertGetAlgorithm};
  table["StatelessRandomGetKeyCounterAlg"] = {"i", [](NodeBuilder &b) {
                                                convertGetKeyCounter(b);
                                                convertGetAlgorithm(b);
                                              }};
  table["RngReadAndSkip"] = {"vit", convertSkip, kAnyDType, kObservesState};
  table["RngSkip"] = {"vii", [](NodeBuilder &b) {
                        convertSkip(b);
                        b.results.clear();
                      }};
}
