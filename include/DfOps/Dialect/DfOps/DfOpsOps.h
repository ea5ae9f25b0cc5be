//===- DfOpsOps.h - The ops of the dialect --------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_DFOPSOPS_H
#define DFOPS_DIALECT_DFOPS_DFOPSOPS_H

#include "DfOps/Dialect/DfOps/DfOpsTraits.h"
#include "DfOps/Dialect/DfOps/DfOpsTypes.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::dfops {

/// The one effect resource of all ops that observe state, wait or can fail.
struct SharedState : SideEffects::Resource::Base<SharedState> {
  StringRef getName() final { return "dfops.state"; }
};

/// The facts that handles state about their resources.
struct Declarations : SideEffects::Resource::Base<Declarations> {
  StringRef getName() final { return "dfops.declarations"; }
};

namespace detail {
LogicalResult verifyHandleOp(Operation *op);
LogicalResult verifyResourceOp(Operation *op);
LogicalResult verifyWaitOp(Operation *op);
} // namespace detail

} // namespace mlir::dfops

#include "DfOps/Dialect/DfOps/DfOpsEnums.h.inc"
#include "DfOps/Dialect/DfOps/DfOpsInterfaces.h.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/DfOpsOps.h.inc"

#endif // DFOPS_DIALECT_DFOPS_DFOPSOPS_H
