//===- Entries.h - The coordinates of a sparse tensor ---------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_ARRAYS_ENTRIES_H
#define DFOPS_LIB_IMPORT_OPS_ARRAYS_ENTRIES_H

#include "Order.h"

namespace mlir::dfops::graph::arrays {

/// A matrix with the coordinates of one entry in each row.
struct Entries {
  Entries(NodeBuilder &b, Value givenIndices, Value givenShape)
      : b(b), indices(b.withRank(givenIndices, 2)),
        shape(b.toShape(b.withRank(givenShape, 1))),
        count(b.getLength(indices)), rank(b.getLength(shape)) {
    b.require(b.equal(b.getDims(indices)[1], rank),
              "the indices do not have one column for each axis");
  }

  Value checkValues(Value values) const {
    values = b.withRank(values, 1);
    b.require(b.equal(b.getLength(values), count),
              "there is not one value for each index");
    return values;
  }

  /// It must be within the shape.
  Value getCoordinate(Value entry, Value axis) const {
    Value coordinate = indexAt(b, indices, {entry, axis});
    b.require(b.isBelow(coordinate, b.extract(shape, axis)),
              "an index is out of bounds");
    return coordinate;
  }

  /// In the flat dense tensor.
  Value getPosition(Value entry) const {
    return foldAxes(b, rank, b.index(0), [&](Value axis, Value soFar) {
      return b.add(b.mul(soFar, b.extract(shape, axis)),
                   getCoordinate(entry, axis));
    });
  }

  /// The positions of the entries, in row-major order of their coordinates.
  Value sort() const {
    return sortPositions(b, count, [&](Value lhs, Value rhs) {
      return comesBefore(b, rank, [&](Value axis) {
        return std::pair(b.extract(indices, {lhs, axis}),
                         b.extract(indices, {rhs, axis}));
      });
    });
  }

  NodeBuilder &b;
  Value indices, shape, count, rank;
};

} // namespace mlir::dfops::graph::arrays

#endif // DFOPS_LIB_IMPORT_OPS_ARRAYS_ENTRIES_H
