//===- Random.cpp - Random numbers ----------------------------------------===//

#include "DfOps/Dialect/DfOps/Families/Random.h"

using namespace mlir;
using namespace mlir::dfops;

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Random.cpp.inc"

RankedTensorType dfops::getStreamType(MLIRContext *context) {
  return RankedTensorType::get({3}, IntegerType::get(context, 64));
}

static LogicalResult verifySizes(Operation *op, ValueRange sizes) {
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  if (sizes.size() == type.getNumDynamicDims())
    return success();
  return op->emitOpError() << "needs a size for each unknown dimension of "
                           << type << ", but has " << sizes.size();
}

LogicalResult RandomUniformOp::verify() {
  return verifySizes(*this, getDynamicSizes());
}
LogicalResult RandomNormalOp::verify() {
  return verifySizes(*this, getDynamicSizes());
}

LogicalResult RandomReserveOp::verify() {
  TensorType stored = asTensorType(getStoredType(getVariable().getType()));
  if (stored.getElementType().isSignlessInteger(64) &&
      succeeded(verifyCompatibleShape(stored, getType())))
    return success();
  return emitOpError() << "needs a variable that can hold " << getType()
                       << ", not one of "
                       << getStoredType(getVariable().getType());
}

void DfOpsDialect::registerRandom() {
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Random.cpp.inc"
      >();
}

LogicalResult RandomClassesOp::verify() {
  RankedTensorType type = getClasses().getType();
  if (!type.hasStaticShape())
    return emitOpError("must give a known number of classes");
  if (getUnique() && uint64_t(type.getNumElements()) > getRange())
    return emitOpError() << "cannot draw " << type.getNumElements()
                         << " different classes of " << getRange();
  return success();
}
