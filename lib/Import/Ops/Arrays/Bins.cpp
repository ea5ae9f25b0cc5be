//===- Bins.cpp - Ops that sort values into bins --------------------------===//

#include "Entries.h"
#include "Families.h"
#include "Splits.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

/// Counts the values of each row. The weights have their shape, or no elements.
static Value countInRows(NodeBuilder &b, Value givenValues, Value givenWeights,
                         Value numRows, function_ref<Value(Value i)> getRow,
                         Value numBins, bool isBinary) {
  Value values = b.flatten(givenValues), weights = b.flatten(givenWeights);
  Value one = b.number(1, getElementType(weights)),
        hasWeights = b.less(b.index(0), b.getLength(weights));
  scf::IfOp::create(b, hasWeights, [&](OpBuilder &, Location) {
    b.requireSameShape(b.getShape(givenValues), b.getShape(givenWeights),
                       "the weights do not have the values' shape");
    scf::YieldOp::create(b);
  });
  auto count = [&](Value i, Value bins) {
    Value bin = indexAt(b, values, i);
    b.require(isAtMost(b, b.index(0), bin), "a value is negative");
    auto add = [&] {
      if (isBinary)
        return insert(b, one, bins, {getRow(i), bin});
      Value weight = choose(
          b, hasWeights, [&] { return b.extract(weights, i); },
          [&] { return one; });
      return addTo(b, weight, bins, {getRow(i), bin});
    };
    return choose(b, b.less(bin, numBins), add, [&] { return bins; });
  };
  return iterate(b, b.getLength(values),
                 b.fill({numRows, numBins}, b.number(0, one.getType())), count);
}

static void convertBincount(NodeBuilder &b) {
  Value numBins = readSize(b, b.input(1), "the size");
  b.setResult(b.reshape(countInRows(
                            b, b.input(0), b.input(2), b.index(1),
                            [&](Value) { return b.index(0); }, numBins,
                            /*isBinary=*/false),
                        numBins));
}

static void convertDenseBincount(NodeBuilder &b) {
  Value numBins = readSize(b, b.input(1), "the size"),
        rank = countAxes(b, b.input(0));
  b.require(b.less(rank, b.index(3)), "the input has more than two dimensions");
  RowView rows(b, b.input(0), b.toIndex(b.equal(rank, 2)));
  b.setResult(
      b.reshapeTo(countInRows(
                      b, b.input(0), b.input(2), rows.numRows,
                      [&](Value i) { return b.div(i, rows.rowSize); }, numBins,
                      b.getBool("binary_output")),
                  b.concatVectors({rows.leadingShape, makeShape(b, numBins)})));
}

static void convertRaggedBincount(NodeBuilder &b) {
  Splits splits = Splits::read(b, b.input(0), b.getSize(b.input(1)));
  Value rows = splits.getRows();
  b.setResult(countInRows(
      b, b.input(1), b.input(3), splits.countRows(),
      [&](Value i) { return b.extract(rows, i); },
      readSize(b, b.input(2), "the size"), b.getBool("binary_output")));
}

static void convertSparseBincount(NodeBuilder &b) {
  Entries entries(b, b.input(0), b.input(2));
  b.require(b.less(b.index(0), entries.rank), "the input has no dimensions");
  Value numBins = readSize(b, b.input(3), "the size"), zero = b.index(0),
        hasRows = b.less(b.index(1), entries.rank),
        rowsShape = b.sliceVector(entries.shape, zero, b.toIndex(hasRows));
  Value counts = countInRows(
      b, entries.checkValues(b.input(1)), b.input(4), b.getShapeSize(rowsShape),
      [&](Value i) {
        return b.select(hasRows, entries.getCoordinate(i, zero), zero);
      },
      numBins, b.getBool("binary_output"));
  b.setResult(
      b.reshapeTo(counts, b.concatVectors({rowsShape, makeShape(b, numBins)})));
}

static void convertBucketize(NodeBuilder &b) {
  const auto &given = b.getList("boundaries").f();
  if (!llvm::is_sorted(given))
    return b.failNode("the boundaries are not sorted", b.getI32Type());
  Value boundaries = arith::ConstantOp::create(
      b, DenseElementsAttr::get(
             RankedTensorType::get({given.size()}, b.getF32Type()),
             ArrayRef<float>(given.data(), given.size())));
  // As in C++, an integer is compared as a float.
  Type type =
      getElementType(b.input(0)).isF64() ? b.getF64Type() : b.getF32Type();
  b.setResult(b.map(b.input(0), b.getI32Type(), [&](ValueRange item) {
    Scalar value = Scalar{&b, item[0]}.to(type);
    return b.castScalar(
        countLeading(b, b.index(given.size()),
                     [&](Value i) {
                       Scalar boundary{&b, b.extract(boundaries, i)};
                       return (!(value < boundary.to(type))).value;
                     }),
        b.getI32Type());
  }));
}

static OpInfo searchSorted(bool isUpper) {
  auto convert = [=](NodeBuilder &b) {
    Type type = b.getDType("out_type");
    Value sorted = b.withRank(b.input(0), 2),
          values = b.withRank(b.input(1), 2);
    Dims dims = b.getDims(sorted);
    b.require(b.equal(dims[0], b.getLength(values)),
              "the inputs have different numbers of rows");
    b.setResult(b.generate(b.getDims(values), type, values, [&](ValueRange at) {
      Scalar value{&b, b.extract(values, at)};
      auto isPassed = [&](Value i) {
        Scalar item{&b, b.extract(sorted, {at[0], i})};
        return (isUpper ? !(value < item) : item < value).value;
      };
      return b.castScalar(countLeading(b, dims[1], isPassed), type);
    }));
  };
  return {"TT", convert, kNumber | kBool};
}

static void convertHistogram(NodeBuilder &b) {
  Value values = b.flatten(b.input(0)),
        range = b.convert(b.input(1),
                          b.getTypeOf(b.index(2), getElementType(b.input(1)))),
        numBins = readSize(b, b.input(2), "the number of bins");
  Scalar low{&b, b.extract(range, b.index(0))},
      high{&b, b.extract(range, b.index(1))};
  b.require(b.both((low < high).value, b.less(b.index(0), numBins)),
            "the range is empty, or there are no bins");
  Type real = b.getF64Type();
  Scalar count = Scalar{&b, numBins}.to(real),
         width = high.to(real) / count - low.to(real) / count;
  b.setResult(iterate(
      b, b.getLength(values), b.fill(numBins, b.number(0, b.getDType("dtype"))),
      [&](Value i, Value bins) {
        Scalar value{&b, b.extract(values, i)};
        b.require(equal(value, value).value, "a value is NaN");
        Scalar bin =
            minimum((maximum(value, low).to(real) - low.to(real)) / width,
                    count - count.like(1));
        return addTo(b, b.index(1), bins, b.toIndex(bin.value));
      }));
}

void graph::addBinOps(OpTable &table) {
  table["Bincount"] = {"iiT", convertBincount, kNumber};
  table["DenseBincount"] = {"iiT", convertDenseBincount, kNumber};
  table["RaggedBincount"] = {"iiiT", convertRaggedBincount, kNumber};
  table["SparseBincount"] = {"iiiiT", convertSparseBincount, kNumber};
  table["Bucketize"] = {"T", convertBucketize, kNumber};
  table["LowerBound"] = searchSorted(/*isUpper=*/false);
  table["UpperBound"] = searchSorted(/*isUpper=*/true);
  table["HistogramFixedWidth"] = {"TTi", convertHistogram, kNumber};
}
