//===- Random.cpp - Random numbers ----------------------------------------===//

#include "DfOps/Dialect/DfOps/Families/Random.h"

#include "../Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Random.cpp.inc"

void DfOpsDialect::registerRandom() {
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Random.cpp.inc"
      >();
}
