//===- RtDialect.cpp - Registration and generated code --------------------===//

#include "DfOps/Dialect/Rt/RtOps.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops::rt;

#include "DfOps/Dialect/Rt/RtDialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/Rt/RtTypes.cpp.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/Rt/RtOps.cpp.inc"

void RtDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "DfOps/Dialect/Rt/RtTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/Rt/RtOps.cpp.inc"
      >();
}
