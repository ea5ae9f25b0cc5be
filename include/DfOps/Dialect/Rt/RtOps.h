//===- RtOps.h - The steps between DfOps and LLVM -------------------------===//

#ifndef DFOPS_DIALECT_RT_RTOPS_H
#define DFOPS_DIALECT_RT_RTOPS_H

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include "DfOps/Dialect/Rt/RtDialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/Rt/RtTypes.h.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/Rt/RtOps.h.inc"

namespace mlir::dfops::rt {
void registerBufferizationModels(DialectRegistry &registry);
} // namespace mlir::dfops::rt

#endif // DFOPS_DIALECT_RT_RTOPS_H
