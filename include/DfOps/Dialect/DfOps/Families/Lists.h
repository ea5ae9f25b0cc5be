//===- Lists.h - Lists, arrays and stacks of tensors ----------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_H
#define DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

namespace mlir::dfops {

/// The `T` of a list, an array or a stack.
Type getItemType(Type sequence);
/// The type of any number of such values, joined along their first axis.
TensorType getConcatType(Type valueType);
/// The type of such a value's shape: a vector of `i64`, or of unknown rank.
TensorType getShapeType(Type itemType);

namespace detail {
/// Checks that the op's batch has the element type of its first operand.
LogicalResult verifyBatch(Operation *op, Value batch);
} // namespace detail

} // namespace mlir::dfops

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Lists.h.inc"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_LISTS_H
