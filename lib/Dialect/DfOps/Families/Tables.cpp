//===- Tables.cpp - Lookup tables -----------------------------------------===//

#include "DfOps/Dialect/DfOps/Families/Tables.h"

#include "../Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/TablesTypes.cpp.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Tables.cpp.inc"

void DfOpsDialect::registerTables() {
  addTypesWithSyntax<
#define GET_TYPEDEF_LIST
#include "DfOps/Dialect/DfOps/Families/TablesTypes.cpp.inc"
      >({generatedTypeParser, generatedTypePrinter});
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Tables.cpp.inc"
      >();
}
