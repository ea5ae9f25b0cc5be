//===- ABITypes.h - Types as the runtime's ABI states them ----------------===//

#ifndef DFOPS_CONVERSION_SUPPORT_ABITYPES_H
#define DFOPS_CONVERSION_SUPPORT_ABITYPES_H

#include "DfOps/Runtime/ABI.h"

#include "mlir/IR/Types.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::dfops {

/// The type must be a value type. Signless integers count as signed.
DfOpsDType getDType(Type valueType);

/// Whether the host can call it: it is public, and takes and returns only
/// values.
bool isEntryPoint(FunctionOpInterface function);

} // namespace mlir::dfops

#endif // DFOPS_CONVERSION_SUPPORT_ABITYPES_H
