//===- Boundary.h - Calls between DfOps' code and foreign code ------------===//

#ifndef DFOPS_LIB_CONVERSION_FOREIGN_BOUNDARY_H
#define DFOPS_LIB_CONVERSION_FOREIGN_BOUNDARY_H

#include "../Support/Foreign.h"
#include "../Support/PassDetail.h"

namespace mlir::dfops {

/// With a memref for each tensor, as upstream's bufferization would have it.
FunctionType getBufferSignature(FunctionType type);

/// Gives each value the type at its place: a tensor becomes a buffer or the
/// reverse, and all else is cast.
SmallVector<Value> adapt(ImplicitLocOpBuilder &builder, ValueRange values,
                         TypeRange types);

/// Gives `caller` a body that adapts its arguments, calls `callee`, and adapts
/// the results.
void forwardCall(func::FuncOp caller, func::FuncOp callee);

/// A private function by which foreign code calls this one, with buffers.
func::FuncOp createThunk(func::FuncOp function, SymbolTable &symbols);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_FOREIGN_BOUNDARY_H
