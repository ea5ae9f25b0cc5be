//===- Strings.cpp - Strings ----------------------------------------------===//

#include "DfOps/Dialect/DfOps/Families/Strings.h"

#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::dfops;

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Strings.cpp.inc"

void DfOpsDialect::registerStrings() {
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Strings.cpp.inc"
      >();
}

LogicalResult StringHashOp::verify() {
  if (!llvm::is_contained({"farm", "murmur", "sip"}, getFunction()))
    return emitOpError(R"(needs the function "farm", "murmur" or "sip")");
  if (getFunction() == "sip" ? !getKey() || getKey()->size() != 2
                             : getKey().has_value())
    return emitOpError(R"(takes a 'key' of two words, with "sip" alone)");
  return success();
}

LogicalResult StringFormatOp::verify() {
  static const llvm::Regex format(
      R"(^%[-+ #0]?[0-9]{0,6}(\.[0-9]{1,6})?[dfegs]$)");
  if (!format.match(getFormat()))
    return emitOpError(R"(needs a format like "%d", "%08.3f" or "%-5s")");
  Type element = getElementTypeOrSelf(getInput());
  StringRef fitting = isa<StringType>(element)  ? "s"
                      : isa<FloatType>(element) ? "feg"
                                                : "d";
  if (!fitting.contains(getFormat().back()))
    return emitOpError() << "cannot spell " << element << " with '"
                         << getFormat().take_back() << "'";
  return success();
}

LogicalResult StringParseOp::verify() {
  Type element = getElementTypeOrSelf(getType());
  if (isa<StringType>(element) || element.isInteger(1) ||
      withElementType(getInput().getType(), element) != getType())
    return emitOpError("gives numbers, in the shape of its input");
  return success();
}

LogicalResult ParseExamplesOp::verify() {
  for (Type type : getResultTypes())
    if (!llvm::all_of(cast<ShapedType>(type).getShape(), ShapedType::isDynamic))
      return emitOpError("gives tensors of unknown sizes, not ") << type;
  return success();
}

/// The shape of the operand that tells most, since the others must fit it.
static LogicalResult inferZipped(std::optional<Location> loc,
                                 ValueRange operands, Type element,
                                 SmallVectorImpl<Type> &types) {
  if (operands.empty())
    return emitOptionalError(loc, "expected at least one operand");
  Type common = element;
  for (Type type : operands.getTypes())
    if (!hasRankZero(type) && !isa<RankedTensorType>(common))
      common = withElementType(type, element);
  types.push_back(common);
  return success();
}

LogicalResult StringEqualOp::inferReturnTypes(MLIRContext *context,
                                              std::optional<Location> loc,
                                              Adaptor adaptor,
                                              SmallVectorImpl<Type> &types) {
  return inferZipped(loc, adaptor.getOperands(), IntegerType::get(context, 1),
                     types);
}

LogicalResult StringJoinOp::inferReturnTypes(MLIRContext *context,
                                             std::optional<Location> loc,
                                             Adaptor adaptor,
                                             SmallVectorImpl<Type> &types) {
  return inferZipped(loc, adaptor.getOperands(), StringType::get(context),
                     types);
}

LogicalResult SubstringOp::inferReturnTypes(MLIRContext *context,
                                            std::optional<Location> loc,
                                            Adaptor adaptor,
                                            SmallVectorImpl<Type> &types) {
  return inferZipped(loc, adaptor.getOperands(), StringType::get(context),
                     types);
}

LogicalResult FingerprintOp::inferReturnTypes(MLIRContext *context,
                                              std::optional<Location>,
                                              Adaptor adaptor,
                                              SmallVectorImpl<Type> &types) {
  auto input = dyn_cast<RankedTensorType>(adaptor.getInput().getType());
  int64_t rows =
      input && input.getRank() ? input.getDimSize(0) : ShapedType::kDynamic;
  types.push_back(RankedTensorType::get(
      {rows, 8}, IntegerType::get(context, 8, IntegerType::Unsigned)));
  return success();
}

LogicalResult StringReduceOp::inferReturnTypes(MLIRContext *context,
                                               std::optional<Location>, Adaptor,
                                               SmallVectorImpl<Type> &types) {
  types.push_back(UnrankedTensorType::get(StringType::get(context)));
  return success();
}

static LogicalResult inferSparse(MLIRContext *context,
                                 SmallVectorImpl<Type> &types) {
  Type index = IntegerType::get(context, 64);
  types.append({RankedTensorType::get({ShapedType::kDynamic, 2}, index),
                getBatchType(StringType::get(context)),
                RankedTensorType::get({2}, index)});
  return success();
}

LogicalResult StringSplitOp::inferReturnTypes(MLIRContext *context,
                                              std::optional<Location>, Adaptor,
                                              SmallVectorImpl<Type> &types) {
  return inferSparse(context, types);
}

LogicalResult StringTokenizeOp::inferReturnTypes(MLIRContext *context,
                                                 std::optional<Location>,
                                                 Adaptor,
                                                 SmallVectorImpl<Type> &types) {
  return inferSparse(context, types);
}
