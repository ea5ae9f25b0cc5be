//===- Crosses.cpp - Every combination of some features -------------------===//

#include "../Arrays/Entries.h"
#include "../Arrays/Splits.h"
#include "../Strings.h"
#include "Features.h"

#include "DfOps/Dialect/DfOps/Families/Strings.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

namespace {
struct Column {
  Splits rows;
  Value values;
};
} // namespace

/// The sparse ones come first.
static SmallVector<Column> readColumns(NodeBuilder &b, size_t numInputs) {
  size_t numSparse = b.getList("sparse_types").type_size();
  SmallVector<Column> columns;
  for (size_t i = 0; i < numSparse && 3 * numSparse <= numInputs; ++i) {
    Entries entries(b, b.input(i), b.input(2 * numSparse + i));
    b.require(b.equal(entries.rank, 2), "a sparse input is not a matrix");
    Value zero = b.index(0);
    auto getRow = [&](Value entry) {
      Value row = indexAt(b, entries.indices, {entry, zero});
      b.require(isAtMost(b,
                         indexAt(b, entries.indices,
                                 {b.max(plus(b, entry, -1), zero), zero}),
                         row),
                "the rows of a sparse input are out of order");
      return row;
    };
    columns.push_back({Splits::ofRows(b, b.extract(entries.shape, zero),
                                      entries.count, getRow),
                       entries.checkValues(b.input(numSparse + i))});
  }
  for (size_t i = 3 * numSparse; i < numInputs; ++i) {
    Dims dims = b.getDims(b.withRank(b.input(i), 2));
    columns.push_back(
        {Splits::ofLengths(b, dims[0], [&](Value) { return dims[1]; }),
         b.flatten(b.input(i))});
  }
  return columns;
}

/// TensorFlow's FingerprintCat64.
static Scalar chain(Scalar first, Scalar second) {
  Scalar factor{first.builder,
                arith::ConstantIntOp::create(*first.builder,
                                             int64_t(0xc6a4a7935bd1e995), 64)};
  auto fold = [](Scalar word) {
    return word ^ word.apply<arith::ShRUIOp>(word.like(47));
  };
  return fold(fold((first ^ factor ^ fold(second * factor) * factor) * factor) *
              factor);
}

static Value hashTogether(NodeBuilder &b, ValueRange features) {
  int64_t numBuckets = b.getInt("num_buckets");
  auto constant = [&](int64_t word) {
    return Scalar{&b, arith::ConstantIntOp::create(b, word, 64)};
  };
  return b.map(features, b.getI64Type(), [&](ValueRange words) {
    Scalar hash = constant(b.getInt("hash_key"));
    for (Value word : words)
      hash = chain(hash, {&b, word});
    return hash
        .apply<arith::RemUIOp>(
            constant(numBuckets > 0 ? numBuckets : INT64_MAX))
        .value;
  });
}

static Value joinTogether(NodeBuilder &b, ValueRange features,
                          Value separator) {
  Values parts;
  for (Value feature : features)
    parts.append({feature, separator});
  return StringJoinOp::create(b, ValueRange(parts).drop_back(), StringRef());
}

/// Without a separator, it hashes.
static void cross(NodeBuilder &b, size_t numInputs, Value separator) {
  bool hashes = !separator;
  SmallVector<Column> columns = readColumns(b, numInputs);
  if (columns.empty())
    return void(b.refuse() << "needs something to cross");
  Value numRows = columns.front().rows.countRows();
  for (const Column &column : columns)
    b.require(b.equal(column.rows.countRows(), numRows),
              "the inputs have different numbers of rows");
  Splits crosses = Splits::ofLengths(b, numRows, [&](Value row) {
    Value count = b.index(1);
    for (const Column &column : columns) {
      Value length = column.rows.getLength(row);
      b.require(isAtMost(b, count, b.div(b.index(INT64_MAX), length)),
                "there are too many crosses");
      count = b.mul(count, length);
    }
    return count;
  });
  Values features;
  for (size_t i = 0; i < columns.size(); ++i) {
    Value values = columns[i].values;
    if (bool isText = holdsStrings(values.getType()); isText == hashes)
      values = isText ? Value(StringHashOp::create(b, "farm", values, nullptr))
                      : ToStringOp::create(b, values);
    // The last column changes fastest.
    features.push_back(
        take(b, values,
             crosses.mapItems(b.getIndexType(), [&](Value row, Value number) {
               for (const Column &later : ArrayRef(columns).drop_front(i + 1))
                 number = b.div(number, later.rows.getLength(row));
               return b.add(columns[i].rows.getStart(row),
                            b.rem(number, columns[i].rows.getLength(row)));
             })));
  }
  b.results = {crosses.getCoordinates(),
               hashes ? hashTogether(b, features)
                      : joinTogether(b, features, separator),
               castElements(b, makeShape(b, {numRows, crosses.getLongest()}),
                            b.getI64Type())};
}

static void convertCross(NodeBuilder &b) {
  for (StringRef name :
       {"hashed_output", "internal_type", "num_buckets", "hash_key"})
    b.markRead(name);
  // As in TensorFlow, the type of the result decides.
  cross(b, b.inputs.size(),
        isa<StringType>(b.getDType("out_type")) ? makeString(b, "_X_")
                                                : nullptr);
}

void graph::addCrossOps(OpTable &table) {
  table["SparseCross"] = {"t*", convertCross};
  table["SparseCrossV2"] = {"t*t", [](NodeBuilder &b) {
                              cross(b, b.inputs.size() - 1,
                                    b.withRank(b.inputs.back(), 0));
                            }};
}
