//===- Accumulators.cpp - Accumulators ------------------------------------===//

#include "DfOps/Dialect/DfOps/Families/Accumulators.h"

#include "../Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/AccumulatorsTypes.cpp.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Accumulators.cpp.inc"

void DfOpsDialect::registerAccumulators() {
  addTypesWithSyntax<
#define GET_TYPEDEF_LIST
#include "DfOps/Dialect/DfOps/Families/AccumulatorsTypes.cpp.inc"
      >({generatedTypeParser, generatedTypePrinter});
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Accumulators.cpp.inc"
      >();
}
