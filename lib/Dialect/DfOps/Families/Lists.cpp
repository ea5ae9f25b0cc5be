//===- Lists.cpp - Lists, arrays and stacks of tensors --------------------===//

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

Type dfops::getItemType(Type sequence) {
  return TypeSwitch<Type, Type>(sequence).Case<ListType, ArrayType, StackType>(
      [](auto type) { return type.getItemType(); });
}

TensorType dfops::getConcatType(Type valueType) {
  TensorType type = asTensorType(valueType);
  if (!type.hasRank() || type.getRank() == 0)
    return type;
  return getBatchType(type.clone(type.getShape().drop_front()));
}

TensorType dfops::getShapeType(Type itemType) {
  Type size = IntegerType::get(itemType.getContext(), 64);
  if (!isValueType(itemType) || !asTensorType(itemType).hasRank())
    return UnrankedTensorType::get(size);
  return RankedTensorType::get({asTensorType(itemType).getRank()}, size);
}

static LogicalResult
verifyItemType(function_ref<InFlightDiagnostic()> emitError, Type type) {
  if (isReferenceType(type))
    return emitError() << "cannot store " << type
                       << "; only a variable or a queue holds handles";
  return VarType::verify(emitError, type);
}

LogicalResult ListType::verify(function_ref<InFlightDiagnostic()> emitError,
                               Type itemType) {
  return isa<ListType, NoneType>(itemType)
             ? success()
             : verifyItemType(emitError, itemType);
}

LogicalResult ArrayType::verify(function_ref<InFlightDiagnostic()> emitError,
                                Type itemType) {
  return verifyItemType(emitError, itemType);
}

LogicalResult StackType::verify(function_ref<InFlightDiagnostic()> emitError,
                                Type itemType) {
  return verifyItemType(emitError, itemType);
}

static LogicalResult verifyElements(Operation *op, StringRef what, Type type) {
  Type wanted = getElementTypeOrSelf(getItemType(op->getOperand(0).getType()));
  if (isValueType(type) && getElementTypeOrSelf(type) == wanted)
    return success();
  return op->emitOpError() << "needs " << what << " of " << wanted << ", not "
                           << type;
}

LogicalResult dfops::detail::verifyBatch(Operation *op, Value batch) {
  return verifyElements(op, "a tensor", batch.getType());
}

LogicalResult ArrayGradientOp::verify() {
  return verifyElements(*this, "gradients", getType().getItemType());
}

OpFoldResult ListCastOp::fold(FoldAdaptor) {
  if (getList().getType() == getType())
    return getList();
  auto earlier = getList().getDefiningOp<ListCastOp>();
  if (!earlier)
    return {};
  getListMutable().assign(earlier.getList());
  return getResult();
}
