//===- Strings.cpp - Strings ----------------------------------------------===//

#include "DfOps/Dialect/DfOps/Families/Strings.h"

#include "../Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Strings.cpp.inc"

void DfOpsDialect::registerStrings() {
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Strings.cpp.inc"
      >();
}
