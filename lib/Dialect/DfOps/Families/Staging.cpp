//===- Staging.cpp - Staging areas ----------------------------------------===//

#include "DfOps/Dialect/DfOps/Families/Staging.h"

#include "../Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/StagingTypes.cpp.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Staging.cpp.inc"

void DfOpsDialect::registerStaging() {
  addTypesWithSyntax<
#define GET_TYPEDEF_LIST
#include "DfOps/Dialect/DfOps/Families/StagingTypes.cpp.inc"
      >({generatedTypeParser, generatedTypePrinter});
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Staging.cpp.inc"
      >();
}
