//===- ValueOps.cpp - Verifiers and folders of the pure ops ---------------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

using namespace mlir;
using namespace mlir::dfops;

LogicalResult BitcastOp::verify() {
  auto from = dyn_cast<IntegerType>(getElementTypeOrSelf(getInput()));
  auto to = dyn_cast<IntegerType>(getElementTypeOrSelf(getType()));
  if (!from || !to || from.getWidth() != to.getWidth() ||
      withElementType(getInput().getType(), to) != getType())
    return emitOpError(
        "can change only the signedness of integers, not their width or shape");
  return success();
}

OpFoldResult BitcastOp::fold(FoldAdaptor) {
  if (getInput().getType() == getType())
    return getInput();
  if (auto inner = getInput().getDefiningOp<BitcastOp>();
      inner && inner.getInput().getType() == getType())
    return inner.getInput();
  return nullptr;
}

LogicalResult StringConstantOp::verify() {
  int64_t count = asTensorType(getType()).getNumElements();
  if (count == int64_t(getValues().size()))
    return success();
  return emitOpError() << "lists " << getValues().size()
                       << " strings, but its type holds " << count;
}

LogicalResult ToStringOp::verify() {
  if (getElementTypeOrSelf(getInput()).isIntOrIndex())
    return success();
  return emitOpError() << "takes integers, not " << getInput().getType();
}
