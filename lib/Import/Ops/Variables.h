//===- Variables.h - What the nodes that act on variables share -----------===//

#ifndef DFOPS_LIB_IMPORT_OPS_VARIABLES_H
#define DFOPS_LIB_IMPORT_OPS_VARIABLES_H

#include "NodeBuilder.h"

namespace mlir::dfops::graph {

/// The type of what the variable at an input holds.
inline Type getStored(NodeBuilder &b, size_t position = 0) {
  return getStoredType(b.input(position).getType());
}

/// Fails as TensorFlow does if the variable has no value: for a ref always,
/// since the code differs from ours, and otherwise only if that must come
/// before an error that the types show.
void requireValue(NodeBuilder &b, bool anotherErrorMayFollow,
                  size_t position = 0);
/// A value with the variable's shape. It is read only if its type does not say.
Value getShapedLike(NodeBuilder &b, Value variable);
/// Checks what gather and scatter share. Returns whether there may be rows.
bool requireRows(NodeBuilder &b);
/// Gives the node its results: the ref that is its first input, or none.
void forwardRef(NodeBuilder &b);

/// For an operand whose shape the runtime checks, whatever the types say.
inline Value forgetShape(NodeBuilder &b, Value value) {
  return b.convert(value, UnrankedTensorType::get(getElementType(value)));
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_VARIABLES_H
