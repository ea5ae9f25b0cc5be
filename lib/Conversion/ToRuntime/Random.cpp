//===- Random.cpp - Lowering the ops on random numbers --------------------===//

#include "TensorCalls.h"

#include "DfOps/Dialect/DfOps/Families/Random.h"
#include "DfOps/Runtime/Families/Random.h"

using namespace mlir;
using namespace mlir::dfops;

static void lowerDraw(RuntimeBuilder &builder, Operation *op,
                      DfOpsDistribution distribution) {
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  auto dynamicSize = std::next(op->operand_begin());
  SmallVector<Value> dims;
  for (int64_t size : type.getShape())
    dims.push_back(ShapedType::isDynamic(size) ? *dynamicSize++
                                               : builder.constant(size));
  rt::CallOp call = builder.call(
      DFOPS_RUNTIME(dfopsRandomDraw),
      {builder.constant(distribution), builder.constant(getDType(type)),
       builder.lend(op->getOperand(0)), builder.constant(type.getRank())},
      dims, builder.getObjectType());
  replace(op, builder.fromObject(call.getOutputs().front(), type));
}

static void lower(RuntimeBuilder &builder, RandomUniformOp op) {
  lowerDraw(builder, op, DFOPS_UNIFORM);
}

static void lower(RuntimeBuilder &builder, RandomNormalOp op) {
  lowerDraw(builder, op,
            op.getTruncated() ? DFOPS_TRUNCATED_NORMAL : DFOPS_NORMAL);
}

static void lower(RuntimeBuilder &builder, RandomGammaOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsRandomGamma));
}
static void lower(RuntimeBuilder &builder, RandomPoissonOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsRandomPoisson));
}
static void lower(RuntimeBuilder &builder, RandomClassesOp op) {
  lowerPlainly(builder, op, DFOPS_RUNTIME(dfopsRandomClasses),
               {op.getClasses().getType().getNumElements(),
                int64_t(op.getRange()), op.getZipf(), op.getUnique()});
}

static void lower(RuntimeBuilder &builder, RandomReserveOp op) {
  std::optional<ArrayRef<int64_t>> seeds = op.getSeeds();
  rt::CallOp call = builder.call(
      DFOPS_RUNTIME(dfopsRandomReserve),
      {op.getVariable(), op.getBlocks(), builder.constant(seeds.has_value())},
      builder.constants(seeds.value_or(ArrayRef<int64_t>())),
      builder.getObjectType());
  replace(op, builder.fromObject(call.getOutputs().front(), op.getType()));
}

bool dfops::lowerRandomOp(Operation *op) {
  return lowerIfOneOf<RandomUniformOp, RandomNormalOp, RandomGammaOp,
                      RandomPoissonOp, RandomClassesOp, RandomReserveOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
