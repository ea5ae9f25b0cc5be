//===- Queues.cpp - Queues that pad, sort or shuffle ----------------------===//

#include "DfOps/Dialect/DfOps/Families/Queues.h"

#include "../Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Queues.cpp.inc"

void DfOpsDialect::registerQueues() {
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Queues.cpp.inc"
      >();
}
