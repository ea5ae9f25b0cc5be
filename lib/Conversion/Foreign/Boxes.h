//===- Boxes.h - Handles in variables and queues --------------------------===//

#ifndef DFOPS_LIB_CONVERSION_FOREIGN_BOXES_H
#define DFOPS_LIB_CONVERSION_FOREIGN_BOXES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::dfops {

/// Makes each a tensor of unknown rank there, which owns a reference to it.
void boxHandles(ModuleOp module);

/// The op before which to compute the operands of this one.
Operation *getPlaceForOperands(Operation *op);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_FOREIGN_BOXES_H
