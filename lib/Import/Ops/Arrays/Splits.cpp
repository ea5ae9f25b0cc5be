//===- Splits.cpp - Rows of different lengths -----------------------------===//

#include "Splits.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

Splits Splits::read(NodeBuilder &b, Value given, Value numItems) {
  Splits splits{&b, castElements(b, b.withRank(given, 1), b.getIndexType())};
  b.require(b.less(b.index(0), b.getLength(splits.starts)),
            "the splits are empty");
  b.require(b.equal(splits.getStart(b.index(0)), 0),
            "the splits do not start at 0");
  requireEach(b, splits.countRows(), "the splits fall", [&](Value row) {
    return isAtMost(b, splits.getStart(row), splits.getStart(plus(b, row, 1)));
  });
  if (numItems)
    b.require(b.equal(splits.countItems(), numItems),
              "the splits do not end with the values");
  return splits;
}

Splits Splits::ofLengths(NodeBuilder &b, Value numRows,
                         function_ref<Value(Value)> getLength) {
  Value zero = b.index(0);
  auto addRow = [&](Value row, ValueRange soFar) -> Values {
    Value end = b.add(soFar[1], getLength(row));
    b.require(isAtMost(b, soFar[1], end), "there are too many values");
    return {insert(b, end, soFar[0], plus(b, row, 1)), end};
  };
  return {&b, b.loop(numRows, {b.fill(plus(b, numRows, 1), zero), zero},
                     addRow)[0]};
}

Splits Splits::ofRows(NodeBuilder &b, Value numRows, Value numItems,
                      function_ref<Value(Value)> getRow) {
  Value lengths = iterate(b, numItems, b.fill(numRows, b.index(0)),
                          [&](Value item, Value soFar) {
                            Value row = getRow(item);
                            b.require(b.isBelow(row, numRows),
                                      "the number of a row is out of range");
                            return addTo(b, b.index(1), soFar, row);
                          });
  return ofLengths(b, numRows,
                   [&](Value row) { return b.extract(lengths, row); });
}

Value Splits::getLongest() const {
  return iterate(*b, countRows(), b->index(0), [&](Value row, Value most) {
    return b->max(most, getLength(row));
  });
}

Value Splits::getRows() const {
  return iterate(*b, countRows(), b->empty(countItems(), b->getIndexType()),
                 [&](Value row, Value rows) {
                   Value start = getStart(row);
                   return iterate(*b, getLength(row), rows,
                                  [&](Value column, Value soFar) {
                                    return insert(*b, row, soFar,
                                                  b->add(start, column));
                                  });
                 });
}

Value Splits::mapItems(Type element,
                       function_ref<Value(Value, Value)> function) const {
  Value rows = getRows();
  return b->generate(b->getLength(rows), element, rows, [&](ValueRange item) {
    Value row = b->extract(rows, item);
    return function(row, b->sub(item[0], getStart(row)));
  });
}

Value Splits::getCoordinates() const {
  Value rows = getRows();
  return b->generate(
      {b->getLength(rows), b->index(2)}, b->getI64Type(), rows,
      [&](ValueRange at) {
        Value row = b->extract(rows, at[0]);
        return b->castScalar(
            b->select(b->equal(at[1], 0), row, b->sub(at[0], getStart(row))),
            b->getI64Type());
      });
}

Value Splits::as(Type integer) const {
  if (!integer.isInteger(64))
    b->require(isAtMost(*b, countItems(), b->index(INT32_MAX)),
               "there are too many values for splits of 32 bits");
  return castElements(*b, starts, integer);
}
