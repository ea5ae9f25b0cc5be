//===- Accumulators.cpp - Accumulators ------------------------------------===//

#include "DfOps/Dialect/DfOps/Families/Accumulators.h"

#include "../Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

Type AccumulatorType::parse(AsmParser &parser) {
  SMLoc start = parser.getCurrentLocation();
  if (parser.parseLess())
    return nullptr;
  bool isSparse = succeeded(parser.parseOptionalKeyword("sparse"));
  Type valueType;
  if (parser.parseType(valueType) || parser.parseGreater())
    return nullptr;
  return parser.getChecked<AccumulatorType>(start, parser.getContext(),
                                            valueType, isSparse);
}

void AccumulatorType::print(AsmPrinter &printer) const {
  printer << (getSparse() ? "<sparse " : "<") << getValueType() << ">";
}

LogicalResult
AccumulatorType::verify(function_ref<InFlightDiagnostic()> emitError,
                        Type valueType, bool sparse) {
  if (!isValueType(valueType) ||
      !isa<FloatType>(getElementTypeOrSelf(valueType)))
    return emitError() << "cannot accumulate " << valueType
                       << "; expected f16, bf16, f32, f64 or a tensor of them";
  if (sparse && hasRankZero(valueType))
    return emitError() << "a sparse accumulator needs rows, unlike "
                       << valueType;
  return success();
}

Type AccumulatorType::getAddedType() const {
  auto ranked = dyn_cast<RankedTensorType>(getValueType());
  if (!getSparse() || !ranked)
    return getValueType();
  return getBatchType(ranked.clone(ranked.getShape().drop_front()));
}

SmallVector<int64_t> AccumulatorOp::getSettings() {
  SmallVector<int64_t> settings = {getType().getSparse(), getSum()};
  llvm::append_range(settings, getLeadingDims().value_or(ArrayRef<int64_t>()));
  return settings;
}

LogicalResult AccumulatorOp::verify() {
  std::optional<ArrayRef<int64_t>> dims = getLeadingDims();
  if (!dims)
    return success();
  if (!isa<UnrankedTensorType>(getType().getValueType()))
    return emitOpError("has 'leading_dims', but its type has a shape");
  if (llvm::any_of(*dims, [](int64_t dim) { return dim < -1; }))
    return emitOpError("needs 'leading_dims' of -1 (any size) or more");
  return success();
}

static LogicalResult verifyAdded(Operation *op, AccumulatorType accumulator,
                                 Type given) {
  Type wanted = accumulator.getAddedType();
  if (isValueType(given) &&
      getElementTypeOrSelf(given) == getElementTypeOrSelf(wanted) &&
      succeeded(
          verifyCompatibleShape(asTensorType(given), asTensorType(wanted))))
    return success();
  return op->emitOpError() << "needs "
                           << (accumulator.getSparse() ? "rows" : "a value")
                           << " like " << wanted << ", not " << given;
}

LogicalResult AccumulateOp::verify() {
  return verifyAdded(*this, getAccumulator().getType(), getValue().getType());
}

LogicalResult AccumulateRowsOp::verify() {
  return verifyAdded(*this, getAccumulator().getType(), getRows().getType());
}

LogicalResult AccumulatorTakeOp::inferReturnTypes(
    MLIRContext *context, std::optional<Location> loc, Adaptor adaptor,
    SmallVectorImpl<Type> &types) {
  auto type = dyn_cast<AccumulatorType>(adaptor.getAccumulator().getType());
  if (!type)
    return emitOptionalError(loc,
                             "'dfops.accumulator_take' takes an accumulator");
  Type vector = getBatchType(IntegerType::get(context, 64));
  if (type.getSparse())
    types.append({vector, type.getAddedType(), vector});
  else
    types.push_back(type.getAddedType());
  return success();
}

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/AccumulatorsTypes.cpp.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Accumulators.cpp.inc"

void DfOpsDialect::registerAccumulators() {
  addTypesWithSyntax<
#define GET_TYPEDEF_LIST
#include "DfOps/Dialect/DfOps/Families/AccumulatorsTypes.cpp.inc"
      >({generatedTypeParser, generatedTypePrinter});
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Accumulators.cpp.inc"
      >();
}
