//===- Splits.h - Rows of different lengths -------------------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_ARRAYS_SPLITS_H
#define DFOPS_LIB_IMPORT_OPS_ARRAYS_SPLITS_H

#include "Indexing.h"

namespace mlir::dfops::graph::arrays {

/// Where each row starts in a vector of items, and where the last ends.
struct Splits {
  /// Checks an input. `numItems` is null if any number will do.
  static Splits read(NodeBuilder &b, Value given, Value numItems);
  static Splits ofLengths(NodeBuilder &b, Value numRows,
                          function_ref<Value(Value row)> getLength);
  /// Of items that are grouped by row, or will be. Checks the rows' numbers.
  static Splits ofRows(NodeBuilder &b, Value numRows, Value numItems,
                       function_ref<Value(Value item)> getRow);

  Value countRows() const { return plus(*b, b->getLength(starts), -1); }
  Value countItems() const { return getStart(countRows()); }
  Value getStart(Value row) const { return b->extract(starts, row); }
  Value getLength(Value row) const {
    return b->sub(getStart(plus(*b, row, 1)), getStart(row));
  }
  Value getLongest() const;
  /// A vector with the row of each item.
  Value getRows() const;
  /// A vector with an element for each item.
  Value mapItems(Type element,
                 function_ref<Value(Value row, Value column)> function) const;
  /// A matrix of `i64`, with the row and column of each item.
  Value getCoordinates() const;
  /// Fails the step if they do not fit the type.
  Value as(Type integer) const;

  NodeBuilder *b;
  /// Of `index`, with one more than there are rows.
  Value starts;
};

} // namespace mlir::dfops::graph::arrays

#endif // DFOPS_LIB_IMPORT_OPS_ARRAYS_SPLITS_H
