//===- Gather.cpp - Ops that pick elements by their indices ---------------===//

#include "Families.h"
#include "Indexing.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

static constexpr StringLiteral kOutOfRange = "an index is out of range";

static Value readPick(NodeBuilder &b, Value indices, ValueRange at,
                      Value bound) {
  Value pick = indexAt(b, indices, at);
  b.require(b.isBelow(pick, bound), kOutOfRange);
  return pick;
}

/// The first `numBatch` axes are those of both the source and the indices.
static Value gatherRanked(NodeBuilder &b, Value source, Value indices,
                          int64_t axis, int64_t numBatch) {
  Dims sizes = b.getDims(source), dims(ArrayRef(sizes).take_front(axis));
  int64_t numOwn = getRank(indices) - numBatch;
  llvm::append_range(dims, ArrayRef(b.getDims(indices)).drop_front(numBatch));
  llvm::append_range(dims, ArrayRef(sizes).drop_front(axis + 1));
  Type element = getElementType(source);
  // Rows are checked first, and then copied by a kernel that cannot fail.
  bool copiesRows = axis + 1 < getRank(source) && numOwn > 0 &&
                    element.isSignlessIntOrFloat();
  if (copiesRows) {
    Value picks = b.flatten(indices);
    requireEach(
        b,
        b.select(b.equal(b.product(dims), 0), b.index(0), b.getLength(picks)),
        kOutOfRange,
        [&](Value i) { return b.isBelow(indexAt(b, picks, i), sizes[axis]); });
  }
  return b.generate(dims, element, {source, indices}, [&](ValueRange at) {
    Dims pickAt = at.take_front(numBatch), from = at.take_front(axis);
    llvm::append_range(pickAt, at.slice(axis, numOwn));
    from.push_back(copiesRows ? indexAt(b, indices, pickAt)
                              : readPick(b, indices, pickAt, sizes[axis]));
    llvm::append_range(from, at.drop_front(axis + numOwn));
    auto copy = [&] { return b.extract(source, from); };
    return copiesRows ? choose(b, b.isBelow(from[axis], sizes[axis]), copy,
                               [&] { return b.number(0, element); })
                      : copy();
  });
}

static void gather(NodeBuilder &b, Value axis, int64_t givenBatch) {
  Value source = b.input(0), indices = b.input(1), zero = b.index(0),
        shape = b.getShape(source), rank = b.getLength(shape),
        picksShape = b.getShape(indices), picksRank = b.getLength(picksShape);
  axis = toAxis(b, axis, rank);
  Value numBatch =
      givenBatch < 0 ? plus(b, picksRank, givenBatch) : b.index(givenBatch);
  if (givenBatch) {
    Value fits = b.isBelow(numBatch, plus(b, b.min(axis, picksRank), 1));
    b.require(fits, "'batch_dims' exceeds the axis or the indices' rank");
    numBatch = b.select(fits, numBatch, zero);
    b.requireSameShape(b.sliceVector(shape, zero, numBatch),
                       b.sliceVector(picksShape, zero, numBatch),
                       "the batch dimensions differ");
  }
  std::optional<int64_t> knownAxis = getConstantIntValue(axis),
                         knownBatch = getConstantIntValue(numBatch);
  if (hasRank(source) && getRank(source) && hasRank(indices) && knownAxis &&
      knownBatch)
    return b.setResult(
        gatherRanked(b, source, indices, *knownAxis, *knownBatch));

  RowView picks(b, indices, numBatch);
  source =
      b.reshape(source, {picks.numRows, getSizeOfAxes(b, shape, numBatch, axis),
                         b.extract(shape, axis),
                         getSizeOfAxes(b, shape, plus(b, axis, 1), rank)});
  b.setResult(b.reshapeTo(gatherRanked(b, source, picks.matrix, 2, 1),
                          splice(b, shape, axis, b.index(1), picks.rowShape)));
}

static void convertWhere(NodeBuilder &b) {
  Value shape = b.getShape(b.input(0)), flat = b.flatten(b.input(0)),
        strides = getStrides(b, shape);
  Value found = b.filter(b.getLength(flat), [&](Value i) {
    return std::pair(b.castScalar(b.extract(flat, i), b.getI1Type()), i);
  });
  b.setResult(b.generate(
      {b.getLength(found), b.getLength(shape)}, b.getI64Type(), found,
      [&](ValueRange at) {
        return b.castScalar(
            b.rem(b.div(b.extract(found, at[0]), b.extract(strides, at[1])),
                  b.extract(shape, at[1])),
            b.getI64Type());
      }));
}

static void convertUnravelIndex(NodeBuilder &b) {
  Value shape = b.toShape(b.withRank(b.input(1), 1)),
        size = b.getShapeSize(shape), strides = getStrides(b, shape),
        flat = b.flatten(b.input(0));
  b.require(b.both(b.less(countAxes(b, b.input(0)), b.index(2)),
                   b.less(b.index(0), b.getLength(flat))),
            "the indices must be a scalar, or a vector that is not empty");
  b.require(b.less(b.index(0), b.getLength(shape)), "the shape has no axes");
  Type type = getElementType(flat);
  Value matrix = b.generate(
      {b.getLength(shape), b.getLength(flat)}, type, flat, [&](ValueRange at) {
        return b.castScalar(b.rem(b.div(readPick(b, flat, at[1], size),
                                        b.extract(strides, at[0])),
                                  b.extract(shape, at[0])),
                            type);
      });
  b.setResult(
      b.reshapeTo(matrix, b.concatVectors({makeShape(b, b.getLength(shape)),
                                           b.getShape(b.input(0))})));
}

/// The data as one row for each of the indices.
static RowView viewRowsOf(NodeBuilder &b, Value data, Value indices) {
  RowView rows(b, data, countAxes(b, indices));
  b.requireSameShape(rows.leadingShape, b.getShape(indices),
                     "the data do not have one row for each index");
  return rows;
}

static void convertDynamicPartition(NodeBuilder &b) {
  int64_t count = b.getInt("num_partitions");
  if (count > kMostOutputs)
    return void(b.refuse() << "cannot have " << count << " outputs");
  RowView rows = viewRowsOf(b, b.input(0), b.input(1));
  Value parts = b.flatten(b.input(1));
  requireEach(
      b, b.getLength(parts), "a partition is out of range",
      [&](Value i) { return b.isBelow(indexAt(b, parts, i), b.index(count)); });
  for (int64_t part : llvm::seq(count)) {
    Value picks = b.filter(b.getLength(parts), [&](Value i) {
      return std::pair(b.equal(indexAt(b, parts, i), part), i);
    });
    b.results.push_back(
        rows.restore(gatherRanked(b, rows.matrix, picks, 0, 0)));
  }
}

/// Row `indices[n][i]` of the result is row `i` of `data[n]`, and the last one
/// wins.
static void convertDynamicStitch(NodeBuilder &b) {
  size_t count = b.inputs.size() / 2;
  if (b.inputs.size() % 2)
    return void(b.refuse() << "needs as many tensors of data as of indices");
  RowView first = viewRowsOf(b, b.input(count), b.input(0));
  Type element = getElementType(first.matrix);
  Values targets, matrices;
  for (size_t i : llvm::seq(count)) {
    RowView rows = i ? viewRowsOf(b, b.input(count + i), b.input(i)) : first;
    b.requireSameShape(rows.rowShape, first.rowShape,
                       "the rows of the data differ in shape");
    targets.push_back(b.flatten(b.input(i)));
    matrices.push_back(b.reshape(rows.matrix, {rows.numRows, first.rowSize}));
  }
  Value numRows = b.index(0);
  for (Value some : targets)
    numRows = foldAxes(b, b.getLength(some), numRows, [&](Value i, Value most) {
      Value target = indexAt(b, some, i);
      b.require(isAtMost(b, b.index(0), target), "an index is negative");
      return b.max(most, plus(b, target, 1));
    });
  // A row that no index names is the one of zeros, which comes last.
  matrices.push_back(b.fill({b.index(1), first.rowSize}, b.number(0, element)));
  Value all = tensor::ConcatOp::create(b, 0, matrices),
        sources = b.fill(numRows, plus(b, b.getLength(all), -1)),
        start = b.index(0);
  for (Value some : targets) {
    sources = iterate(b, b.getLength(some), sources, [&](Value i, Value soFar) {
      return insert(b, b.add(start, i), soFar, indexAt(b, some, i));
    });
    start = b.add(start, b.getLength(some));
  }
  b.setResult(first.restore(gatherRanked(b, all, sources, 0, 0)));
}

void graph::addGatherOps(OpTable &table) {
  table["Gather"] = {"Ti", [](NodeBuilder &b) { gather(b, b.index(0), 0); }};
  table["GatherV2"] = {"Tii", [](NodeBuilder &b) {
                         gather(b, readOnlyIndex(b, b.input(2)),
                                b.getInt("batch_dims"));
                       }};
  table["Where"] = {"T", convertWhere, kNumber | kBool};
  table["UnravelIndex"] = {"TT", convertUnravelIndex, kInteger};
  table["DynamicPartition"] = {"Ti", convertDynamicPartition};
  table["DynamicStitch"] =
      table["ParallelDynamicStitch"] = {"ttt*", convertDynamicStitch};
}
