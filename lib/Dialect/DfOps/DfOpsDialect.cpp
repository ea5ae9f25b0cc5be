//===- DfOpsDialect.cpp - Registration and generated code -----------------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

#include "DfOps/Dialect/DfOps/DfOpsDialect.cpp.inc"
#include "DfOps/Dialect/DfOps/DfOpsEnums.cpp.inc"
#include "DfOps/Dialect/DfOps/DfOpsInterfaces.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/DfOpsTypes.cpp.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/DfOpsOps.cpp.inc"

namespace {

/// Scopes and devices follow calls, so no op means anything else once inlined.
struct Inliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

} // namespace

void DfOpsDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "DfOps/Dialect/DfOps/DfOpsTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/DfOpsOps.cpp.inc"
      >();
  addInterfaces<Inliner>();
}
