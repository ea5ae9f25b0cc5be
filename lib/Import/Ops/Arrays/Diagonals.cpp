//===- Diagonals.cpp - Ops on the diagonals of matrices -------------------===//

#include "Families.h"
#include "Indexing.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

namespace {

/// A tensor as a stack of matrices.
struct Matrices {
  Matrices(NodeBuilder &b, Value tensor) {
    requireAxes(b, tensor, 2);
    Value shape = b.getShape(tensor),
          numLeading = b.max(plus(b, b.getLength(shape), -2), b.index(0));
    batchShape = b.sliceVector(shape, b.index(0), numLeading);
    dims = {b.getShapeSize(batchShape), b.extract(shape, numLeading),
            b.extract(shape, plus(b, numLeading, 1))};
    stack = b.reshape(tensor, dims);
  }

  Value batchShape, stack;
  Dims dims;
};

/// The diagonals from `lower` to `upper`, packed as rows from the upper one.
/// The main one is 0, and those above it are positive.
struct Band {
  /// Without `k`, it is the main diagonal.
  Band(NodeBuilder &b, Value k) : b(b), lower(b.index(0)), upper(lower) {
    if (b.node.getOp().ends_with("V3"))
      align = b.getString("align");
    if (!k)
      return;
    Value flat = b.flatten(k), count = b.getLength(flat);
    b.require(b.both(b.less(countAxes(b, k), b.index(2)),
                     b.isBelow(plus(b, count, -1), b.index(2))),
              "k must be a scalar, or a vector of one or two");
    lower = indexAt(b, flat, b.index(0));
    upper = indexAt(b, flat, plus(b, count, -1));
    b.require(isAtMost(b, lower, upper), "k[0] is greater than k[1]");
    upper = b.max(lower, upper);
  }

  Value getCount() const { return plus(b, b.sub(upper, lower), 1); }
  /// Whether the packed tensor has an axis for the diagonals, as 0 or 1.
  Value hasAxis() const { return b.toIndex(b.less(lower, upper)); }
  Value getLength(Value from, Value to) const {
    return b.min(b.add(rows, b.min(to, b.index(0))),
                 b.sub(columns, b.max(from, b.index(0))));
  }
  Value getLongest() const {
    return b.max(getLength(lower, upper), b.index(0));
  }

  void fitInto(const Matrices &matrices) {
    rows = matrices.dims[1];
    columns = matrices.dims[2];
    for (Value k : {lower, upper})
      b.require(
          b.either(b.equal(k, 0), b.both(b.isNegative(b.sub(k, columns)),
                                         b.less(b.index(0), b.add(k, rows)))),
          "a diagonal is outside the matrix");
  }

  Value getPackedShape(Value batchShape) const {
    return b.concatVectors(
        {batchShape, b.sliceVector(makeShape(b, {getCount(), getLongest()}),
                                   b.sub(b.index(1), hasAxis()), b.index(2))});
  }

  /// Where a diagonal starts in its packed row.
  Value getOffset(Value k, Value longest) const {
    Value slack = b.sub(longest, getLength(k, k)), none = b.index(0);
    return b.select(b.isNegative(k), align.ends_with("RIGHT") ? slack : none,
                    align.starts_with("RIGHT") ? slack : none);
  }

  /// Matrices with these diagonals, and `elsewhere` off them.
  Value unpack(Value packed, Value batchShape,
               function_ref<Value(ValueRange)> elsewhere) const {
    Dims dims = b.getDims(packed);
    Value stack =
        b.generate({dims[0], rows, columns}, getElementType(packed), packed,
                   [&](ValueRange at) {
                     Value k = b.sub(at[2], at[1]), row = b.sub(upper, k);
                     auto onBand = [&] {
                       return b.extract(packed, {at[0], row,
                                                 b.add(b.min(at[1], at[2]),
                                                       getOffset(k, dims[2]))});
                     };
                     return choose(b, b.isBelow(row, dims[1]), onBand,
                                   [&] { return elsewhere(at); });
                   });
    return b.reshapeTo(
        stack, b.concatVectors({batchShape, makeShape(b, {rows, columns})}));
  }

  NodeBuilder &b;
  Value lower, upper, rows, columns;
  /// Of the diagonals above the main one, and then of those below it.
  StringRef align = "LEFT_LEFT";
};

} // namespace

static Value findInput(NodeBuilder &b, size_t position) {
  return position < b.inputs.size() ? b.input(position) : nullptr;
}

static Value getPadding(NodeBuilder &b) {
  return b.inputs.size() > 1 ? b.withRank(b.inputs.back(), 0)
                             : b.number(0, getElementType(b.input(0)));
}

static void convertMatrixDiag(NodeBuilder &b) {
  Band band(b, findInput(b, 1));
  Value shape = b.getShape(b.input(0)), zero = b.index(0),
        last = plus(b, b.getLength(shape), -1),
        numLeading = b.sub(last, band.hasAxis());
  b.require(isAtMost(b, zero, numLeading),
            "the diagonals have too few dimensions");
  Value batchShape = b.sliceVector(shape, zero, numLeading),
        longest = b.extract(shape, last);
  b.require(b.either(b.equal(band.hasAxis(), 0),
                     b.equal(b.extract(shape, numLeading), band.getCount())),
            "the number of diagonals is not that of k");

  Value fewestRows = b.sub(longest, b.min(band.upper, zero)),
        fewestColumns = b.add(longest, b.max(band.lower, zero));
  Value rows = b.inputs.size() > 1 ? readIndex(b, b.input(2)) : b.index(-1),
        columns = b.inputs.size() > 1 ? readIndex(b, b.input(3)) : b.index(-1),
        isSquare = b.both(b.equal(rows, -1), b.equal(columns, -1));
  auto infer = [&](Value given, Value fewest) {
    Value size = b.select(isSquare, b.max(fewestRows, fewestColumns),
                          b.select(b.equal(given, -1), fewest, given));
    b.require(isAtMost(b, fewest, size), "the matrix is too small");
    return b.max(size, zero);
  };
  band.rows = infer(rows, fewestRows);
  band.columns = infer(columns, fewestColumns);
  b.require(b.either(b.equal(band.rows, fewestRows),
                     b.equal(band.columns, fewestColumns)),
            "the diagonals are too short for the matrix");
  Value padding = getPadding(b);
  b.setResult(band.unpack(b.reshape(b.input(0), {b.getShapeSize(batchShape),
                                                 band.getCount(), longest}),
                          batchShape, [&](ValueRange) { return padding; }));
}

static void convertMatrixSetDiag(NodeBuilder &b) {
  Matrices matrices(b, b.input(0));
  Band band(b, findInput(b, 2));
  band.fitInto(matrices);
  b.requireSameShape(b.getShape(b.input(1)),
                     band.getPackedShape(matrices.batchShape),
                     "the diagonals do not fit the matrices");
  b.setResult(band.unpack(
      b.reshape(b.input(1),
                {matrices.dims[0], band.getCount(), band.getLongest()}),
      matrices.batchShape,
      [&](ValueRange at) { return b.extract(matrices.stack, at); }));
}

static void convertMatrixDiagPart(NodeBuilder &b) {
  Matrices matrices(b, b.input(0));
  Band band(b, findInput(b, 1));
  band.fitInto(matrices);
  Value padding = getPadding(b), longest = band.getLongest();
  Value packed =
      b.generate({matrices.dims[0], band.getCount(), longest},
                 padding.getType(), matrices.stack, [&](ValueRange at) {
                   Value k = b.sub(band.upper, at[1]),
                         i = b.sub(at[2], band.getOffset(k, longest));
                   auto onDiagonal = [&] {
                     return b.extract(matrices.stack,
                                      {at[0], b.sub(i, b.min(k, b.index(0))),
                                       b.add(i, b.max(k, b.index(0)))});
                   };
                   return choose(b, b.isBelow(i, band.getLength(k, k)),
                                 onDiagonal, [&] { return padding; });
                 });
  b.setResult(b.reshapeTo(packed, band.getPackedShape(matrices.batchShape)));
}

static void convertMatrixBandPart(NodeBuilder &b) {
  Matrices matrices(b, b.input(0));
  Value below = readIndex(b, b.input(1)), above = readIndex(b, b.input(2)),
        zero = b.number(0, getElementType(b.input(0)));
  b.require(b.both(isAtMost(b, below, matrices.dims[1]),
                   isAtMost(b, above, matrices.dims[2])),
            "the band is wider than the matrix");
  auto isWithin = [&](Value distance, Value limit) {
    return b.either(b.isNegative(limit), isAtMost(b, distance, limit));
  };
  Value stack = b.generate(
      matrices.dims, zero.getType(), matrices.stack, [&](ValueRange at) {
        return b.select(b.both(isWithin(b.sub(at[1], at[2]), below),
                               isWithin(b.sub(at[2], at[1]), above)),
                        b.extract(matrices.stack, at), zero);
      });
  b.setResult(b.reshapeTo(stack, b.getShape(b.input(0))));
}

static void convertDiag(NodeBuilder &b) {
  requireAxes(b, b.input(0), 1);
  Value shape = b.getShape(b.input(0)), flat = b.flatten(b.input(0)),
        size = b.getLength(flat), zero = b.number(0, getElementType(flat));
  Value matrix =
      b.generate({size, size}, zero.getType(), flat, [&](ValueRange at) {
        return b.select(b.equal(at[0], at[1]), b.extract(flat, at[0]), zero);
      });
  b.setResult(b.reshapeTo(matrix, b.concatVectors({shape, shape})));
}

static void convertDiagPart(NodeBuilder &b) {
  requireAxes(b, b.input(0), 2);
  RowView view(b, b.input(0), b.div(countAxes(b, b.input(0)), b.index(2)));
  b.requireSameShape(view.leadingShape, view.rowShape,
                     "the two halves of the shape differ");
  Value flat = b.generate(
      view.numRows, getElementType(view.matrix), view.matrix,
      [&](ValueRange i) { return b.extract(view.matrix, {i[0], i[0]}); });
  b.setResult(b.reshapeTo(flat, view.leadingShape));
}

void graph::addDiagonalOps(OpTable &table) {
  table["Diag"] = {"T", convertDiag, kNumber};
  table["DiagPart"] = {"T", convertDiagPart, kNumber};
  table["MatrixDiag"] = {"T", convertMatrixDiag};
  table["MatrixDiagV2"] = table["MatrixDiagV3"] = {"TiiiT", convertMatrixDiag};
  table["MatrixDiagPart"] = {"T", convertMatrixDiagPart};
  table["MatrixDiagPartV2"] =
      table["MatrixDiagPartV3"] = {"TiT", convertMatrixDiagPart};
  table["MatrixSetDiag"] = {"TT", convertMatrixSetDiag};
  table["MatrixSetDiagV2"] =
      table["MatrixSetDiagV3"] = {"TTi", convertMatrixSetDiag};
  table["MatrixBandPart"] = {"Tii", convertMatrixBandPart};
}
