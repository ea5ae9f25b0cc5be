//===- Cluster.cpp - What the hosts of a job do together ------------------===//

#include "DfOps/Dialect/DfOps/Families/Cluster.h"

using namespace mlir;
using namespace mlir::dfops;

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Cluster.cpp.inc"

LogicalResult AllReduceOp::verify() {
  Type element = getElementTypeOrSelf(getType());
  if (!isValueType(getType()) || !element.isIntOrIndexOrFloat() ||
      element.isInteger(1))
    return emitOpError() << "needs numbers, not " << getType();
  if (!llvm::is_contained(
          {Combiner::Add, Combiner::Mul, Combiner::Min, Combiner::Max},
          getCombiner()))
    return emitOpError("needs 'add', 'mul', 'min' or 'max'");
  return success();
}

void dfops::detail::registerCluster(Dialect &dialect) {
  RegisteredOperationName::insert<AllReduceOp>(dialect);
}
