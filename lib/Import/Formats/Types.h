//===- Types.h - TensorFlow's dtypes and shapes as types ------------------===//

#ifndef DFOPS_LIB_IMPORT_FORMATS_TYPES_H
#define DFOPS_LIB_IMPORT_FORMATS_TYPES_H

#include "Proto.h"

#include "mlir/IR/BuiltinTypes.h"

namespace mlir::dfops::graph {

/// Null if DfOps has no such element type. A ref dtype gives its value's.
Type convertDType(tf::DataType dtype, MLIRContext *context);
/// The inverse; DT_INVALID if TensorFlow has no such dtype.
tf::DataType toDType(Type element);
/// What stands for DT_COMPLEX64 inside a graph. `convertDType` never gives it,
/// so it is neither fed nor stored.
Type getComplexType(MLIRContext *context);
bool isRefDType(int dtype);
/// As a text graph spells it.
std::string getDTypeName(int dtype);

/// A value type: a scalar for rank 0, and otherwise a tensor.
Type getValueType(ArrayRef<int64_t> shape, Type element);
Type getValueType(const tf::TensorShapeProto &shape, Type element);

/// The most precise type that describes values of both types, or null.
Type joinTypes(Type lhs, Type rhs);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_FORMATS_TYPES_H
