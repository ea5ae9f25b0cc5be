//===- Values.cpp - Lowering strings, bitcasts and printing ---------------===//

#include "Lowering.h"

using namespace mlir;
using namespace mlir::dfops;

static void lower(RuntimeBuilder &builder, BitcastOp op) {
  replace(op, builder.retype(op.getInput(), op.getType()));
}

static void lower(RuntimeBuilder &builder, StringConstantOp op) {
  std::string bytes;
  SmallVector<int64_t> lengths;
  for (StringRef text : op.getValues().getAsValueRange<StringAttr>()) {
    bytes += text;
    lengths.push_back(int64_t(text.size()));
  }
  auto lengthsType = cast<ShapedType>(
      withElementType(asTensorType(op.getType()), builder.getI64Type()));
  Value lengthsTensor = arith::ConstantOp::create(
      builder, DenseIntElementsAttr::get(lengthsType, ArrayRef(lengths)));
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsSplitStrings),
                                    {builder.text(bytes), lengthsTensor},
                                    op.getType()));
}

static void lower(RuntimeBuilder &builder, ToStringOp op) {
  if (isSpelledByBarriers(op))
    return;
  Value dtype = builder.constant(getDType(op.getInput().getType()));
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsToString),
                                    {dtype, builder.lend(op.getInput())},
                                    op.getType()));
}

static void lower(RuntimeBuilder &builder, PrintOp op) {
  SmallVector<Value> values;
  for (Value value : op.getValues())
    values.append(
        {builder.constant(getDType(value.getType())), builder.lend(value)});
  builder.call(
      DFOPS_RUNTIME(dfopsPrint),
      {builder.text(op.getLabel()), builder.constant(op.getNumOperands())},
      values);
  replace(op);
}

bool dfops::lowerValueOp(Operation *op) {
  return lowerIfOneOf<BitcastOp, StringConstantOp, ToStringOp, PrintOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
