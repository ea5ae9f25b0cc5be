//===- DfOpsTypes.h - The dialect and its types ---------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_DFOPSTYPES_H
#define DFOPS_DIALECT_DFOPS_DFOPSTYPES_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"

#include "DfOps/Dialect/DfOps/DfOpsDialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/DfOpsTypes.h.inc"

namespace mlir::dfops {

/// What a resource can hold: a number, a string or a tensor of them.
bool isValueType(Type type);
/// A lock, temporary or task.
bool isLinearType(Type type);
/// A variable, mutex, barrier or queue.
bool isHandleType(Type type);

/// What users call a handle or linear value of this type, such as "lock".
StringRef getKindName(Type type);

/// The `T` of `!dfops.var<T>` or `!dfops.temp<T>`; any other type itself.
Type getStoredType(Type type);
/// A scalar as its rank-0 tensor; a tensor as it is.
TensorType asTensorType(Type valueType);
/// A scalar or a rank-0 tensor.
bool hasRankZero(Type valueType);
Type withElementType(Type valueType, Type elementType);
/// The type of any number of such values, stacked.
TensorType getBatchType(Type valueType);

} // namespace mlir::dfops

#endif // DFOPS_DIALECT_DFOPS_DFOPSTYPES_H
