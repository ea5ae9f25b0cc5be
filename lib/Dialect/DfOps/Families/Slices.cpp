//===- Slices.cpp - Writing parts of a variable ---------------------------===//

#include "DfOps/Dialect/DfOps/Families/Slices.h"

using namespace mlir;
using namespace mlir::dfops;

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Slices.cpp.inc"

static TensorType getStored(Operation *op) {
  return asTensorType(getStoredType(op->getOperand(0).getType()));
}

static LogicalResult verifySliced(Operation *op, TensorType written) {
  TensorType stored = getStored(op);
  if (hasRankZero(stored))
    return op->emitOpError("needs a variable with at least one dimension");
  if (written.getElementType() != stored.getElementType())
    return op->emitOpError() << "needs elements of type "
                             << stored.getElementType() << ", not " << written;
  return success();
}

LogicalResult ScatterNdOp::verify() {
  if (failed(verifySliced(*this, getUpdates().getType())))
    return failure();
  TensorType stored = getStored(*this), indices = getIndices().getType();
  Type element = stored.getElementType();
  bool isOrdered =
      getCombiner() == Combiner::Min || getCombiner() == Combiner::Max;
  if (getCombiner() != Combiner::Update &&
      (isa<StringType>(element) || (element.isInteger(1) && !isOrdered)))
    return emitOpError() << "cannot do arithmetic on " << element;
  if (hasRankZero(indices))
    return emitOpError("needs indices with at least one dimension");
  if (!indices.hasRank() || !stored.hasRank())
    return success();
  bool namesRows = indices.getRank() == 1;
  int64_t depth = namesRows ? 1 : indices.getShape().back();
  if (ShapedType::isDynamic(depth))
    return success();
  if (depth < 1 || depth > stored.getRank())
    return emitOpError() << "needs from 1 to " << stored.getRank()
                         << " coordinates for each slice, not " << depth;
  SmallVector<int64_t> shape(indices.getShape().drop_back(!namesRows));
  llvm::append_range(shape, stored.getShape().drop_front(depth));
  if (failed(
          verifyCompatibleShape(getUpdates().getType(), stored.clone(shape))))
    return emitOpError() << "needs updates of type " << stored.clone(shape)
                         << ", not " << getUpdates().getType();
  return success();
}

LogicalResult AssignSliceOp::verify() {
  if (failed(verifySliced(*this, getValue().getType())))
    return failure();
  SmallVector<int64_t> ranks = {getStarts().getType().getDimSize(0)};
  for (TensorType type : {getStored(*this), getValue().getType()})
    ranks.push_back(type.hasRank() ? type.getRank() : ShapedType::kDynamic);
  if (failed(verifyCompatibleDims(ranks)))
    return emitOpError("needs a start, a stride and a dimension of the value "
                       "for each dimension of the variable");
  return success();
}

void dfops::detail::registerSlices(Dialect &dialect) {
  RegisteredOperationName::insert<ScatterNdOp>(dialect);
  RegisteredOperationName::insert<AssignSliceOp>(dialect);
}
