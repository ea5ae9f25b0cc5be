//===- Types.cpp - TensorFlow's dtypes and shapes as types ----------------===//

#include "Types.h"

#include "DfOps/Dialect/DfOps/Families/Lists.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static constexpr int kRefOffset = tf::DT_FLOAT_REF - tf::DT_FLOAT;

bool graph::isRefDType(int dtype) { return dtype > kRefOffset; }

std::string graph::getDTypeName(int dtype) {
  return tf::DataType_IsValid(dtype) ? tf::DataType_Name(dtype)
                                     : std::to_string(dtype);
}

Type graph::convertDType(tf::DataType dtype, MLIRContext *context) {
  Builder builder(context);
  switch (isRefDType(dtype) ? dtype - kRefOffset : dtype) {
  case tf::DT_BOOL:
    return builder.getI1Type();
  case tf::DT_INT8:
    return builder.getI8Type();
  case tf::DT_INT16:
    return builder.getI16Type();
  case tf::DT_INT32:
    return builder.getI32Type();
  case tf::DT_INT64:
    return builder.getI64Type();
  case tf::DT_UINT8:
    return builder.getIntegerType(8, false);
  case tf::DT_UINT16:
    return builder.getIntegerType(16, false);
  case tf::DT_UINT32:
    return builder.getIntegerType(32, false);
  case tf::DT_UINT64:
    return builder.getIntegerType(64, false);
  case tf::DT_HALF:
    return builder.getF16Type();
  case tf::DT_BFLOAT16:
    return builder.getBF16Type();
  case tf::DT_FLOAT:
    return builder.getF32Type();
  case tf::DT_DOUBLE:
    return builder.getF64Type();
  case tf::DT_STRING:
    return builder.getType<StringType>();
  default:
    return nullptr;
  }
}

Type graph::getComplexType(MLIRContext *context) {
  return IntegerType::get(context, 64, IntegerType::Signed);
}

tf::DataType graph::toDType(Type element) {
  if (element == getComplexType(element.getContext()))
    return tf::DT_COMPLEX64;
  for (int dtype = tf::DT_FLOAT; dtype <= tf::DT_UINT64; ++dtype)
    if (convertDType(tf::DataType(dtype), element.getContext()) == element)
      return tf::DataType(dtype);
  return tf::DT_INVALID;
}

Type graph::getValueType(ArrayRef<int64_t> shape, Type element) {
  return shape.empty() ? element : RankedTensorType::get(shape, element);
}

Type graph::getValueType(const tf::TensorShapeProto &shape, Type element) {
  if (shape.unknown_rank())
    return UnrankedTensorType::get(element);
  SmallVector<int64_t> dims;
  for (const auto &dim : shape.dim())
    dims.push_back(dim.size() < 0 ? ShapedType::kDynamic : dim.size());
  return getValueType(dims, element);
}

/// A list knows its own dtype, which each op on its items checks. So where two
/// disagree either will do, if the choice is always the same.
static Type joinItemTypes(Type lhs, Type rhs) {
  if (isa<NoneType>(lhs) || isa<NoneType>(rhs))
    return isa<NoneType>(lhs) ? rhs : lhs;
  if (Type joined = joinTypes(lhs, rhs))
    return joined;
  return UnrankedTensorType::get(
      std::max(getElementTypeOrSelf(lhs), getElementTypeOrSelf(rhs),
               [](Type a, Type b) { return toDType(a) < toDType(b); }));
}

Type graph::joinTypes(Type lhs, Type rhs) {
  if (lhs == rhs)
    return lhs;
  if (isa<ListType>(lhs) && isa<ListType>(rhs))
    return ListType::get(joinItemTypes(getItemType(lhs), getItemType(rhs)));
  if (!isValueType(lhs) || !isValueType(rhs) ||
      getElementTypeOrSelf(lhs) != getElementTypeOrSelf(rhs))
    return nullptr;
  TensorType a = asTensorType(lhs), b = asTensorType(rhs);
  if (!a.hasRank() || !b.hasRank() || a.getRank() != b.getRank())
    return UnrankedTensorType::get(a.getElementType());
  SmallVector<int64_t> shape;
  for (auto [x, y] : llvm::zip_equal(a.getShape(), b.getShape()))
    shape.push_back(x == y ? x : ShapedType::kDynamic);
  return a.clone(shape);
}
