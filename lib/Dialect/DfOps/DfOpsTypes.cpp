//===- DfOpsTypes.cpp - The types of the dialect --------------------------===//

#include "DfOps/Dialect/DfOps/DfOpsTypes.h"

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

bool dfops::isValueType(Type type) {
  if (auto ranked = dyn_cast<RankedTensorType>(type);
      ranked && ranked.getEncoding())
    return false;
  if (auto tensor = dyn_cast<TensorType>(type))
    type = tensor.getElementType();
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.isSignlessInteger(1) ||
           llvm::is_contained({8U, 16U, 32U, 64U}, integer.getWidth());
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type,
             StringType>(type);
}

bool dfops::isCarriedType(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return !tensor.getEncoding() && isCarriedType(tensor.getElementType());
  if (isa<BuiltinDialect>(type.getDialect()))
    return !isValueType(type) &&
           isa<IntegerType, FloatType, ComplexType, VectorType, MemRefType,
               FunctionType>(type);
  return !isa<DfOpsDialect>(type.getDialect()) && !isHandleType(type) &&
         !isLinearType(type) && type.getDialect().getNamespace() != "async";
}

bool dfops::isReferenceType(Type type) {
  return isHandleType(type) || isa<PromiseType>(type);
}

bool dfops::isLockType(Type type) {
  auto linear = dyn_cast<LinearTypeInterface>(type);
  return linear && linear.isLock();
}

bool dfops::isLinearType(Type type) { return isa<LinearTypeInterface>(type); }

bool dfops::isHandleType(Type type) { return isa<HandleTypeInterface>(type); }

bool dfops::isStorageType(Type type) { return isa<VarType, TempType>(type); }

bool dfops::hasDevice(Type type) {
  auto linear = dyn_cast<LinearTypeInterface>(type);
  return linear ? linear.hasDevice() : isHandleType(type);
}

bool dfops::holdsStrings(Type type) {
  return isa<StringType>(getElementTypeOrSelf(type));
}

StringRef dfops::getKindName(Type type) {
  return TypeSwitch<Type, StringRef>(type)
      .Case<HandleTypeInterface, LinearTypeInterface>(
          [](auto kind) { return kind.getKindName(); })
      .Case([](ListType) { return ListType::getMnemonic(); })
      .Default(StringRef("value"));
}

Type dfops::getStoredType(Type type) {
  return TypeSwitch<Type, Type>(type)
      .Case<VarType, TempType>(
          [](auto storage) { return storage.getValueType(); })
      .Default(type);
}

TensorType dfops::asTensorType(Type valueType) {
  if (auto tensor = dyn_cast<TensorType>(valueType))
    return tensor;
  return RankedTensorType::get(
      {}, TensorType::isValidElementType(valueType)
              ? valueType
              : IntegerType::get(valueType.getContext(), 0));
}

bool dfops::hasRankZero(Type valueType) {
  auto tensor = dyn_cast<TensorType>(valueType);
  return !tensor || (tensor.hasRank() && tensor.getRank() == 0);
}

Type dfops::withElementType(Type valueType, Type elementType) {
  auto tensor = dyn_cast<TensorType>(valueType);
  return tensor ? tensor.cloneWith(std::nullopt, elementType) : elementType;
}

TensorType dfops::getBatchType(Type valueType) {
  TensorType element = asTensorType(valueType);
  if (!element.hasRank())
    return element;
  SmallVector<int64_t> shape = {ShapedType::kDynamic};
  llvm::append_range(shape, element.getShape());
  return element.clone(shape);
}

static LogicalResult
verifyStoredTypes(function_ref<InFlightDiagnostic()> emitError,
                  ArrayRef<Type> types) {
  for (Type type : types)
    if (!isValueType(type) && !isCarriedType(type) && !isReferenceType(type))
      return emitError() << "cannot store " << type
                         << "; expected a number, a string, a tensor of them, "
                            "a handle, or another type with a layout in LLVM";
  return success();
}

LogicalResult VarType::verify(function_ref<InFlightDiagnostic()> emitError,
                              Type valueType) {
  return verifyStoredTypes(emitError, valueType);
}

LogicalResult TempType::verify(function_ref<InFlightDiagnostic()> emitError,
                               Type valueType) {
  if (isValueType(valueType))
    return success();
  return emitError() << "cannot store " << valueType
                     << "; expected i1, an 8 to 64-bit integer, index, f16, "
                        "bf16, f32, f64, !dfops.string or a tensor of them";
}

LogicalResult QueueType::verify(function_ref<InFlightDiagnostic()> emitError,
                                ArrayRef<Type> componentTypes) {
  return verifyStoredTypes(emitError, componentTypes);
}

LogicalResult BarrierType::verify(function_ref<InFlightDiagnostic()> emitError,
                                  Type keyType, ArrayRef<Type> componentTypes) {
  if (!keyType.isSignlessInteger(64) && !isa<StringType>(keyType))
    return emitError() << "a barrier's keys are i64 or !dfops.string, not "
                       << keyType;
  if (failed(verifyStoredTypes(emitError, componentTypes)))
    return failure();
  if (componentTypes.empty())
    return emitError() << "expected at least one component";
  for (Type type : componentTypes) {
    if (isReferenceType(type))
      return emitError() << "a barrier takes batches, and so cannot store "
                         << type;
    if (!asTensorType(type).hasStaticShape())
      return emitError() << "a barrier's components need static shapes, unlike "
                         << type;
  }
  return success();
}

LogicalResult PromiseType::verify(function_ref<InFlightDiagnostic()> emitError,
                                  ArrayRef<Type> resultTypes) {
  for (Type type : resultTypes)
    if (!isValueType(type) && !isCarriedType(type) && !isHandleType(type) &&
        !isa<ListType, PromiseType>(type))
      return emitError() << "a promise carries values and handles, not "
                         << type;
  return success();
}
