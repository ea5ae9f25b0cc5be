//===- Strings.cpp - Lowering the ops on strings --------------------------===//

#include "TensorCalls.h"

#include "DfOps/Dialect/DfOps/Families/Strings.h"
#include "DfOps/Runtime/Families/Strings.h"

using namespace mlir;
using namespace mlir::dfops;

static void lower(RuntimeBuilder &builder, StringHashOp op) {
  ArrayRef<int64_t> key = op.getKey().value_or(ArrayRef<int64_t>());
  if (!key.empty())
    return lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringHash),
                        {DFOPS_HASH_SIP, key[0], key[1]});
  lowerPlainly(
      builder, op, DFOPS_RUNTIME(dfopsStringHash),
      {op.getFunction() == "farm" ? DFOPS_HASH_FARM : DFOPS_HASH_MURMUR, 0, 0});
}
static void lower(RuntimeBuilder &builder, FingerprintOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsFingerprint),
               getDType(op.getInput().getType()));
}
static void lower(RuntimeBuilder &builder, StringInternOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringIntern));
}
static void lower(RuntimeBuilder &builder, StringLengthOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringLength), op.getUtf8());
}
template <typename Op>
  requires llvm::is_one_of<Op, StringLowerOp, StringUpperOp>::value
static void lower(RuntimeBuilder &builder, Op op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringChangeCase),
               std::is_same_v<Op, StringUpperOp>);
}
static void lower(RuntimeBuilder &builder, StringStripOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringStrip));
}
static void lower(RuntimeBuilder &builder, StringParseOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringParse),
               getDType(op.getType()));
}
static void lower(RuntimeBuilder &builder, StringEqualOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringEqual));
}
static void lower(RuntimeBuilder &builder, SubstringOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsSubstring), op.getUtf8());
}
static void lower(RuntimeBuilder &builder, StringSplitOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringSplit),
               int64_t(op.getMaxSplits()));
}
static void lower(RuntimeBuilder &builder, StringTokenizeOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringTokenize),
               op.getSkipEmpty());
}

static void lower(RuntimeBuilder &builder, StringFormatOp op) {
  replaceWithTensors(builder, op, DFOPS_RUNTIME(dfopsStringFormat),
                     {builder.lend(op.getInput()),
                      builder.constant(getDType(op.getInput().getType())),
                      builder.text(op.getFormat())});
}

static void lower(RuntimeBuilder &builder, StringJoinOp op) {
  replaceWithTensors(builder, op, DFOPS_RUNTIME(dfopsStringJoin),
                     {builder.text(op.getSeparator()),
                      builder.constant(int64_t(op.getSeparator().size())),
                      builder.constant(op.getNumOperands())},
                     op.getInputs());
}

static void lower(RuntimeBuilder &builder, StringReduceOp op) {
  replaceWithTensors(builder, op, DFOPS_RUNTIME(dfopsStringReduce),
                     {builder.text(op.getSeparator()),
                      builder.constant(int64_t(op.getSeparator().size())),
                      op.getInput(), builder.lend(op.getAxes()),
                      builder.constant(op.getKeepDims())});
}

static void lower(RuntimeBuilder &builder, StringJoinRunsOp op) {
  replaceWithTensors(builder, op, DFOPS_RUNTIME(dfopsStringJoinRuns),
                     {builder.text(op.getSeparator()),
                      builder.constant(int64_t(op.getSeparator().size())),
                      op.getInput(), builder.lend(op.getSplits())});
}

static void lower(RuntimeBuilder &builder, StringReplaceOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringReplace), op.getOnce());
}
static void lower(RuntimeBuilder &builder, StringDecodeOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringDecode), op.getUtf8());
}
static void lower(RuntimeBuilder &builder, StringEncodeOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringEncode));
}
static void lower(RuntimeBuilder &builder, StringSummaryOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsStringSummary),
               {getDType(op.getInput().getType()), int64_t(op.getEdge())});
}

static void lower(RuntimeBuilder &builder, ParseExamplesOp op) {
  SmallVector<int64_t> dtypes;
  for (Value values : op.getValues())
    dtypes.push_back(getDType(values.getType()));
  replaceWithTensors(
      builder, op, DFOPS_RUNTIME(dfopsParseExamples),
      {op.getExamples(), op.getKeys(), builder.constant(std::ssize(dtypes))},
      builder.constants(dtypes));
}

bool dfops::lowerStringOp(Operation *op) {
  return lowerIfOneOf<
      StringHashOp, FingerprintOp, StringInternOp, StringLengthOp,
      StringLowerOp, StringUpperOp, StringStripOp, StringParseOp, StringEqualOp,
      SubstringOp, StringSplitOp, StringTokenizeOp, StringFormatOp,
      StringJoinOp, StringReduceOp, StringJoinRunsOp, StringReplaceOp,
      StringDecodeOp, StringEncodeOp, StringSummaryOp, ParseExamplesOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
