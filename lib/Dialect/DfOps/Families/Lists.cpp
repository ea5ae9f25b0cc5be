//===- Lists.cpp - Lists of tensors ---------------------------------------===//

#include "DfOps/Dialect/DfOps/Families/Lists.h"

#include "../Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/ListsTypes.cpp.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Lists.cpp.inc"

void DfOpsDialect::registerLists() {
  addTypesWithSyntax<
#define GET_TYPEDEF_LIST
#include "DfOps/Dialect/DfOps/Families/ListsTypes.cpp.inc"
      >({generatedTypeParser, generatedTypePrinter});
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Lists.cpp.inc"
      >();
}
