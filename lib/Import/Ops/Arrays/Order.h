//===- Order.h - Sorting and searching ------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_ARRAYS_ORDER_H
#define DFOPS_LIB_IMPORT_OPS_ARRAYS_ORDER_H

#include "Indexing.h"

namespace mlir::dfops::graph::arrays {

/// A strict order of elements, in which NaN comes last.
Value comesBefore(NodeBuilder &b, Value lhs, Value rhs);
/// The same of two sequences of `count` elements, by the first that differ.
Value comesBefore(NodeBuilder &b, Value count,
                  function_ref<std::pair<Value, Value>(Value i)> getPair);

/// A matrix whose rows start with the first `wanted` of the positions below
/// `length`, in a stable order. The rest of a row is unspecified. It takes
/// O(length log wanted) comparisons for each row.
Value sortRows(NodeBuilder &b, Value numRows, Value length, Value wanted,
               function_ref<Value(Value row, Value i, Value j)> isBefore);
/// A vector of the positions below `length`, in a stable order.
Value sortPositions(NodeBuilder &b, Value length,
                    function_ref<Value(Value i, Value j)> isBefore);

/// The same, in some order that keeps equal integers together. It takes linear
/// time.
Value groupPositions(NodeBuilder &b, Value length,
                     function_ref<Value(Value i)> getInteger);

/// The number of positions below `length` at which `holds` is true, which must
/// be the first ones.
Value countLeading(NodeBuilder &b, Value length,
                   function_ref<Value(Value i)> holds);

} // namespace mlir::dfops::graph::arrays

#endif // DFOPS_LIB_IMPORT_OPS_ARRAYS_ORDER_H
