//===- Ragged.cpp - Ops on tensors whose rows differ in length ------------===//

#include "Families.h"
#include "Splits.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

/// Each level's items are the next one's rows, and the last one's the values.
static SmallVector<Splits> readLevels(NodeBuilder &b, ValueRange given,
                                      Value numValues) {
  SmallVector<Splits> levels;
  for (Value splits : llvm::reverse(given)) {
    levels.insert(levels.begin(), Splits::read(b, splits, numValues));
    numValues = levels.front().countRows();
  }
  return levels;
}

/// The same, where a level may instead have the row of each item.
static SmallVector<Splits> readPartitions(NodeBuilder &b, ValueRange given,
                                          Value numValues) {
  SmallVector<Splits> levels;
  const auto &kinds = b.getList("row_partition_types").s();
  Value numRows;
  for (auto [kind, partition] : llvm::zip(kinds, given)) {
    if (kind == "FIRST_DIM_SIZE" && !numRows) {
      numRows = readSize(b, partition, "the number of rows");
      continue;
    }
    if (kind == "ROW_SPLITS") {
      levels.push_back(Splits::read(b, partition, nullptr));
      if (numRows)
        b.require(b.equal(levels.back().countRows(), numRows),
                  "the partitions disagree on the number of rows");
    } else if (kind == "VALUE_ROWIDS" && numRows) {
      Value rows = b.withRank(partition, 1), count = b.getLength(rows);
      levels.push_back(Splits::ofRows(b, numRows, count, [&](Value i) {
        Value row = indexAt(b, rows, i);
        b.require(isAtMost(b,
                           indexAt(b, rows, b.max(plus(b, i, -1), b.index(0))),
                           row),
                  "the numbers of the rows fall");
        return row;
      }));
    } else {
      levels.clear();
      break;
    }
    numRows = levels.back().countItems();
  }
  if (levels.empty() || size_t(kinds.size()) != given.size())
    b.refuse() << "needs ROW_SPLITS, or FIRST_DIM_SIZE and VALUE_ROWIDS, for "
                  "its partitions in 'row_partition_types'";
  else
    b.require(b.equal(numRows, numValues),
              "the partitions do not end with the values");
  return levels;
}

static void convertToTensor(NodeBuilder &b) {
  RowView values(b, b.input(1), b.index(1));
  SmallVector<Splits> levels =
      readPartitions(b, ValueRange(b.inputs).drop_front(3), values.numRows);
  if (b.isRefused())
    return;
  // One -1 stands for a shape of which nothing is known.
  Value wanted = castElements(b, b.flatten(b.input(0)), b.getIndexType()),
        numWanted = b.getLength(wanted),
        numRagged = b.index(std::ssize(levels) + 1), none = b.index(-1);
  b.require(b.either(b.equal(numWanted, 1),
                     b.equal(numWanted,
                             b.add(numRagged, b.getLength(values.rowShape)))),
            "the shape does not have the tensor's rank");
  auto getWanted = [&](Value axis) {
    return b.extract(wanted,
                     b.max(b.min(axis, plus(b, numWanted, -1)), b.index(0)));
  };
  b.require(b.either(b.less(b.index(1), numWanted),
                     b.isNegative(getWanted(b.index(0)))),
            "the shape does not have the tensor's rank");
  requireEach(b, b.getLength(values.rowShape),
              "the shape does not fit the values", [&](Value axis) {
                Value size = getWanted(b.add(numRagged, axis));
                return b.either(
                    b.isNegative(size),
                    b.equal(size, b.extract(values.rowShape, axis)));
              });
  Dims dims;
  auto addAxis = [&](Value needed) {
    Value size = getWanted(b.index(std::ssize(dims)));
    return dims.emplace_back(b.select(b.isNegative(size), needed, size));
  };

  // For each place of the axes so far: the row that goes there, or -1.
  Value numRows = levels.front().countRows(), start = levels.front().starts;
  Value sources =
      b.generate(addAxis(numRows), b.getIndexType(), start, [&](ValueRange i) {
        return b.select(b.less(i[0], numRows), i[0], none);
      });
  for (const Splits &level : levels) {
    Dims sizes = {b.getLength(sources), addAxis(level.getLongest())};
    sources = b.flatten(
        b.generate(sizes, b.getIndexType(), sources, [&](ValueRange at) {
          Value row = b.extract(sources, at[0]);
          return choose(
              b, b.isNegative(row), [&] { return none; },
              [&] {
                return b.select(b.less(at[1], level.getLength(row)),
                                b.add(level.getStart(row), at[1]), none);
              });
        }));
  }
  Value filler = b.flatten(b.broadcastTo(b.input(2), values.rowShape));
  Value rows = b.generate(
      {b.getLength(sources), values.rowSize}, getElementType(filler), sources,
      [&](ValueRange at) {
        Value source = b.extract(sources, at[0]);
        return choose(
            b, b.isNegative(source), [&] { return b.extract(filler, at[1]); },
            [&] { return b.extract(values.matrix, {source, at[1]}); });
      });
  b.setResult(b.reshapeTo(
      rows, b.concatVectors({makeShape(b, dims), values.rowShape})));
}

static void convertToSparse(NodeBuilder &b) {
  RowView values(b, b.inputs.back(), b.index(1));
  SmallVector<Splits> levels =
      readLevels(b, ValueRange(b.inputs).drop_back(), values.numRows);
  Dims dims = {levels.front().countRows()};
  Values rows;
  for (const Splits &level : levels) {
    dims.push_back(level.getLongest());
    rows.push_back(level.getRows());
  }
  Value shape = b.concatVectors({makeShape(b, dims), values.rowShape}),
        strides = getStrides(b, shape), flat = b.flatten(values.matrix);
  Value indices = b.generate(
      {b.getLength(flat), b.getLength(shape)}, b.getI64Type(), flat,
      [&](ValueRange at) {
        Value item = b.div(at[0], values.rowSize),
              coordinate = b.rem(b.div(at[0], b.extract(strides, at[1])),
                                 b.extract(shape, at[1]));
        for (int64_t axis = std::ssize(levels); axis > 0; --axis) {
          Value row = b.extract(rows[axis - 1], item);
          coordinate =
              b.select(b.equal(at[1], axis),
                       b.sub(item, levels[axis - 1].getStart(row)), coordinate);
          item = row;
        }
        return b.castScalar(b.select(b.equal(at[1], 0), item, coordinate),
                            b.getI64Type());
      });
  b.results = {indices, flat, castElements(b, shape, b.getI64Type())};
}

static void convertRange(NodeBuilder &b) {
  Values shapes = {makeShape(b, b.index(1))}, bounds;
  for (Value input : b.inputs)
    shapes.push_back(b.getShape(input));
  Value shape = b.getBroadcastShape(shapes);
  for (Value input : b.inputs)
    bounds.push_back(b.withRank(b.broadcastTo(input, shape), 1));
  auto get = [&](size_t which, Value row) {
    return Scalar{&b, b.extract(bounds[which], row)};
  };
  Splits splits = Splits::ofLengths(b, b.getLength(bounds[0]), [&](Value row) {
    Scalar start = get(0, row), limit = get(1, row), step = get(2, row),
           zero = step.like(0);
    b.require((!equal(step, zero)).value, "a delta is zero");
    Scalar rises = step > zero,
           span = where(rises, limit - start, start - limit),
           stride = where(rises, step, -step);
    // As unsigned, the span of any two integers fits.
    Scalar count = span.isFloat()
                       ? (span / stride).apply<math::CeilOp>()
                       : (span - span.like(1))
                                 .apply<arith::DivUIOp>(where(
                                     equal(step, zero), step.like(1), stride)) +
                             span.like(1);
    return b.select(where(rises, start<limit, start> limit).value,
                    b.toIndex(count.value), b.index(0));
  });
  Type element = getElementType(bounds[0]);
  Value starts = splits.as(b.getDType("Tsplits"));
  // Floats are added up step by step, as in TensorFlow.
  Value items = iterate(
      b, splits.countRows(), b.empty(splits.countItems(), element),
      [&](Value row, Value rows) {
        return b.loop(splits.getLength(row), {rows, get(0, row).value},
                      [&](Value i, ValueRange soFar) -> Values {
                        return {insert(b, soFar[1], soFar[0],
                                       b.add(splits.getStart(row), i)),
                                (Scalar{&b, soFar[1]} + get(2, row)).value};
                      })[0];
      });
  b.results = {starts, items};
}

static void convertGather(NodeBuilder &b) {
  constexpr int64_t kHighestRank = 254;
  AxisView values(b, b.inputs.end()[-2], b.index(0));
  SmallVector<Splits> levels =
      readLevels(b, ValueRange(b.inputs).drop_back(2), values.length);
  int64_t rank = b.getInt("OUTPUT_RAGGED_RANK") - std::ssize(levels) + 1;
  if (rank < 1 || rank > kHighestRank)
    return void(
        b.refuse() << "has an 'OUTPUT_RAGGED_RANK' that no indices give");
  Value indices = b.withRank(b.inputs.back(), rank),
        rows = castElements(b, b.flatten(indices), b.getIndexType());
  Type integer = getElementType(b.input(0));
  Dims dims = b.getDims(indices);
  for (int64_t axis = 1; axis < rank; ++axis)
    b.results.push_back(
        Splits::ofLengths(b, b.product(ArrayRef(dims).take_front(axis)),
                          [&](Value) { return dims[axis]; })
            .as(integer));
  requireEach(b, b.getLength(rows), "an index is out of range", [&](Value i) {
    return b.isBelow(b.extract(rows, i), levels.front().countRows());
  });
  for (const Splits &level : levels) {
    Splits taken = Splits::ofLengths(b, b.getLength(rows), [&](Value i) {
      return level.getLength(b.extract(rows, i));
    });
    b.results.push_back(taken.as(integer));
    rows = taken.mapItems(b.getIndexType(), [&](Value i, Value column) {
      return b.add(level.getStart(b.extract(rows, i)), column);
    });
  }
  b.results.push_back(values.take(rows));
}

void graph::addRaggedOps(OpTable &table) {
  table["RaggedTensorToTensor"] = {"iTTii*", convertToTensor};
  table["RaggedTensorToSparse"] = {"ii*T", convertToSparse};
  table["RaggedRange"] = {"TTT", convertRange, kNumber};
  table["RaggedGather"] = {"ii*Ti", convertGather};
}
