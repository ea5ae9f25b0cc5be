//===- Utils.cpp - Small helpers of several passes ------------------------===//

#include "DfOps/Dialect/DfOps/Utils.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

SmallVector<Value> dfops::inlineBody(Region &body, Operation *op) {
  Operation *yield = body.front().getTerminator();
  SmallVector<Value> yielded = yield->getOperands();
  yield->erase();
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         body.front().getOperations());
  return yielded;
}

bool dfops::isElementOp(Operation *op) {
  return isa_and_nonnull<linalg::LinalgDialect, tensor::TensorDialect>(
      op->getDialect());
}
