//===- Sparse.cpp - Ops on tensors of coordinates and values --------------===//

#include "Entries.h"
#include "Families.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

static void convertSparseToDense(NodeBuilder &b) {
  Value rank = countAxes(b, b.input(0));
  b.require(b.less(rank, b.index(3)),
            "the indices have more than two dimensions");
  Entries entries(b, RowView(b, b.input(0), b.min(rank, b.index(1))).matrix,
                  b.input(1));
  Value values = b.flatten(b.input(2)), otherwise = b.withRank(b.input(3), 0),
        valueRank = countAxes(b, b.input(2)), isScalar = b.equal(valueRank, 0),
        size = b.getShapeSize(entries.shape);
  b.require(
      b.either(isScalar, b.both(b.equal(valueRank, 1),
                                b.equal(b.getLength(values), entries.count))),
      "the values must be a scalar, or one for each index");
  bool mustRise = b.getBool("validate_indices");
  Value sources =
      b.loop(entries.count, {b.fill(size, b.index(-1)), b.index(-1)},
             [&](Value i, ValueRange state) -> Values {
               Value position = entries.getPosition(i);
               if (mustRise)
                 b.require(b.less(state[1], position),
                           "an index is repeated or out of order");
               return {insert(b, b.select(isScalar, b.index(0), i), state[0],
                              position),
                       position};
             })[0];
  b.setResult(b.reshapeTo(b.generate(size, otherwise.getType(), sources,
                                     [&](ValueRange i) {
                                       return extractOr(b, values,
                                                        b.extract(sources, i),
                                                        otherwise);
                                     }),
                          entries.shape));
}

static void convertSparseReshape(NodeBuilder &b) {
  Entries entries(b, b.input(0), b.input(1));
  Value given = castElements(b, b.withRank(b.input(2), 1), b.getIndexType()),
        size = b.getShapeSize(entries.shape);
  auto replaceUnknown = [&](Value unknown) {
    return b.toShape(b.map(given, b.getIndexType(), [&](ValueRange item) {
      return b.select(b.equal(item[0], -1), unknown, item[0]);
    }));
  };
  Value known = b.getShapeSize(replaceUnknown(b.index(1))),
        shape = replaceUnknown(b.div(size, known)), rank = b.getLength(shape),
        strides = getStrides(b, shape);
  Value numUnknown = foldAxes(b, rank, b.index(0), [&](Value axis, Value sum) {
    return b.add(sum, b.toIndex(b.equal(b.extract(given, axis), -1)));
  });
  b.require(isAtMost(b, numUnknown, b.min(known, b.index(1))),
            "a size of the new shape cannot be inferred");
  b.require(b.equal(b.getShapeSize(shape), size),
            "the new shape has another number of elements");
  Value indices = b.generate(
      {entries.count, rank}, b.getI64Type(), shape, [&](ValueRange at) {
        return b.castScalar(
            b.rem(b.div(entries.getPosition(at[0]), b.extract(strides, at[1])),
                  b.extract(shape, at[1])),
            b.getI64Type());
      });
  b.results = {indices, castElements(b, shape, b.getI64Type())};
}

static void convertSparseReorder(NodeBuilder &b) {
  Entries entries(b, b.input(0), b.input(2));
  Value values = entries.checkValues(b.input(1));
  Value order = entries.sort();
  b.results = {AxisView(b, entries.indices, b.index(0)).take(order),
               take(b, values, order)};
}

/// Groups the entries by row, in their order, and gives each empty row one.
static void convertSparseFillEmptyRows(NodeBuilder &b) {
  Entries entries(b, b.input(0), b.input(2));
  Value values = entries.checkValues(b.input(1)),
        otherwise = b.withRank(b.input(3), 0), zero = b.index(0);
  b.require(b.less(zero, entries.rank), "the tensor has no rows");
  Value numRows = b.extract(entries.shape, zero);
  Value counts = iterate(
      b, entries.count, b.fill(numRows, zero), [&](Value i, Value soFar) {
        return addTo(b, b.index(1), soFar, entries.getCoordinate(i, zero));
      });
  Values laidOut = b.loop(
      numRows, {b.empty(numRows, b.getIndexType()), zero},
      [&](Value row, ValueRange state) -> Values {
        return {insert(b, state[1], state[0], row),
                b.add(state[1], b.max(b.extract(counts, row), b.index(1)))};
      });
  Value starts = laidOut[0], total = laidOut[1];
  // A source is an entry, or -1 - r for the empty row r.
  Value sources = iterate(b, numRows, b.empty(total, b.getIndexType()),
                          [&](Value row, Value soFar) {
                            return insert(b, b.sub(b.index(-1), row), soFar,
                                          b.extract(starts, row));
                          });
  Values placed = b.loop(
      entries.count, {sources, b.empty(entries.count, b.getI64Type()), starts},
      [&](Value i, ValueRange state) -> Values {
        Value row = indexAt(b, entries.indices, {i, zero}),
              place = b.extract(state[2], row);
        return {insert(b, i, state[0], place),
                insert(b, b.castScalar(place, b.getI64Type()), state[1], i),
                insert(b, plus(b, place, 1), state[2], row)};
      });
  sources = placed[0];

  Value indices = b.generate(
      {total, entries.rank}, b.getI64Type(), sources, [&](ValueRange at) {
        Value source = b.extract(sources, at[0]);
        auto ofEmptyRow = [&] {
          return b.castScalar(
              b.select(b.equal(at[1], 0), b.sub(b.index(-1), source), zero),
              b.getI64Type());
        };
        return choose(b, b.isNegative(source), ofEmptyRow, [&] {
          return b.extract(entries.indices, {source, at[1]});
        });
      });
  Value filled =
      b.generate(total, otherwise.getType(), sources, [&](ValueRange i) {
        return extractOr(b, values, b.extract(sources, i), otherwise);
      });
  Value isEmpty = b.map(counts, b.getI1Type(),
                        [&](ValueRange count) { return b.equal(count[0], 0); });
  b.results = {indices, filled, isEmpty, placed[1]};
}

static void convertSparseFillEmptyRowsGrad(NodeBuilder &b) {
  Value places = castElements(b, b.withRank(b.input(0), 1), b.getIndexType()),
        gradient = b.withRank(b.input(1), 1), total = b.getLength(gradient);
  Type element = getElementType(gradient);
  Value zero = b.number(0, element);
  Value rest =
      iterate(b, b.getLength(places), gradient, [&](Value i, Value soFar) {
        Value place = b.extract(places, i);
        b.require(b.isBelow(place, total), "an index is out of range");
        return insert(b, zero, soFar, place);
      });
  Value sum =
      iterate(b, total, b.number(0, getWorkingType(element)),
              [&](Value i, Value soFar) {
                Scalar item{&b, b.extract(rest, i)};
                return (Scalar{&b, soFar} + item.to(soFar.getType())).value;
              });
  b.results = {take(b, gradient, places), b.castScalar(sum, element)};
}

static void convertSparseTensorDenseMatMul(NodeBuilder &b) {
  Entries entries(b, b.input(0), b.input(2));
  Value values = entries.checkValues(b.input(1)),
        dense = b.withRank(b.input(3), 2);
  bool flipSparse = b.getBool("adjoint_a"), flipDense = b.getBool("adjoint_b");
  b.require(b.equal(entries.rank, 2), "the sparse tensor is not a matrix");
  Value rowAxis = b.index(flipSparse), innerAxis = b.index(!flipSparse);
  Dims dims = b.getDims(dense);
  b.require(b.equal(b.extract(entries.shape, innerAxis), dims[flipDense]),
            "the inner dimensions of the matrices differ");
  Type element = getElementType(dense), working = getWorkingType(element);
  Value numColumns = dims[!flipDense];
  Value totals = iterate(
      b, entries.count,
      b.fill({b.extract(entries.shape, rowAxis), numColumns},
             b.number(0, working)),
      [&](Value i, Value rows) {
        Value row = entries.getCoordinate(i, rowAxis),
              inner = entries.getCoordinate(i, innerAxis);
        Scalar factor = Scalar{&b, b.extract(values, i)}.to(working);
        return iterate(b, numColumns, rows, [&](Value column, Value soFar) {
          Scalar item{&b, flipDense ? b.extract(dense, {column, inner})
                                    : b.extract(dense, {inner, column})};
          return addTo(b, (factor * item.to(working)).value, soFar,
                       {row, column});
        });
      });
  b.setResult(castElements(b, totals, element));
}

static void convertSparseTensorDenseAdd(NodeBuilder &b) {
  Entries entries(b, b.input(0), b.input(2));
  Value values = entries.checkValues(b.input(1)),
        shape = b.getShape(b.input(3));
  b.requireSameShape(entries.shape, shape, "the inputs' shapes disagree");
  Value sums = iterate(
      b, entries.count, b.flatten(b.input(3)), [&](Value i, Value soFar) {
        return addTo(b, b.extract(values, i), soFar, entries.getPosition(i));
      });
  b.setResult(b.reshapeTo(sums, shape));
}

void graph::addSparseOps(OpTable &table) {
  table["SparseToDense"] = {"iiTT", convertSparseToDense};
  table["SparseReshape"] = {"iii", convertSparseReshape};
  table["SparseReorder"] = {"iTi", convertSparseReorder};
  table["SparseFillEmptyRows"] = {"iTiT", convertSparseFillEmptyRows};
  table["SparseFillEmptyRowsGrad"] = {"iT", convertSparseFillEmptyRowsGrad,
                                      kNumber};
  table["SparseTensorDenseMatMul"] = {"iTiT", convertSparseTensorDenseMatMul,
                                      kNumber};
  table["SparseTensorDenseAdd"] = {"iTiT", convertSparseTensorDenseAdd,
                                   kNumber};
}
