//===- DfOpsTypes.h - The dialect and its types ---------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_DFOPSTYPES_H
#define DFOPS_DIALECT_DFOPS_DFOPSTYPES_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::dfops {

/// What DfOps computes with: a number, a string or a tensor of them.
bool isValueType(Type type);
/// What variables, queues, barriers and promises carry without looking into it:
/// a pointer, a memref, a vector, a wide integer, a downstream type and so on.
bool isCarriedType(Type type);
/// A handle or a promise, which variables and queues hold by reference.
bool isReferenceType(Type type);
/// A `!dfops.lock`, or a downstream type that acts as one.
bool isLockType(Type type);
/// Such as a lock, temporary or task.
bool isLinearType(Type type);
/// Such as a variable, mutex, barrier or queue.
bool isHandleType(Type type);
/// A variable or temporary.
bool isStorageType(Type type);
/// A handle, or a linear value that belongs to a device.
bool hasDevice(Type type);
/// A string, or a tensor of them.
bool holdsStrings(Type type);

/// What users call a handle or linear value of this type, such as "lock".
StringRef getKindName(Type type);

/// The `T` of `!dfops.var<T>` or `!dfops.temp<T>`; any other type itself.
Type getStoredType(Type type);
/// A scalar as its rank-0 tensor; a tensor as it is. What no tensor can hold
/// stands as `i0`.
TensorType asTensorType(Type valueType);
/// A scalar or a rank-0 tensor.
bool hasRankZero(Type valueType);
Type withElementType(Type valueType, Type elementType);
/// The type of any number of such values, stacked.
TensorType getBatchType(Type valueType);

/// As in "a lock is taken, and released by `dfops.consume_mutex_lock`".
struct LinearWords {
  StringRef begun, ended, endOp;
};

} // namespace mlir::dfops

#include "DfOps/Dialect/DfOps/DfOpsDialect.h.inc"
#include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.h.inc"

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/DfOpsTypes.h.inc"
// A list is a value, which tasks and promises carry.
#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/ListsTypes.h.inc"

#endif // DFOPS_DIALECT_DFOPS_DFOPSTYPES_H
