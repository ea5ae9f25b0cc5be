//===- Accumulators.cpp - Lowering the ops on accumulators ----------------===//

#include "Queries.h"

#include "DfOps/Dialect/DfOps/Families/Accumulators.h"
#include "DfOps/Runtime/Families/Accumulators.h"

using namespace mlir;
using namespace mlir::dfops;

static void lower(RuntimeBuilder &builder, AccumulateOp op) {
  builder.call(
      DFOPS_RUNTIME(dfopsAccumulate),
      {op.getAccumulator(), op.getStep(), builder.lend(op.getValue())});
  replace(op);
}

static void lower(RuntimeBuilder &builder, AccumulateRowsOp op) {
  Value shape = op.getShape() ? builder.lend(op.getShape())
                              : builder.null(builder.getPointerType());
  builder.call(DFOPS_RUNTIME(dfopsAccumulateRows),
               {op.getAccumulator(), op.getStep(),
                builder.lend(op.getIndices()), builder.lend(op.getRows()),
                shape});
  replace(op);
}

static void lower(RuntimeBuilder &builder, AccumulatorTakeOp op) {
  replace(op, builder.callForValues(
                  DFOPS_RUNTIME(dfopsAccumulatorTake),
                  {op.getAccumulator(), op.getCount(), builder.deadline(op)},
                  op.getResultTypes()));
}

static void lower(RuntimeBuilder &builder, AccumulatorSetStepOp op) {
  builder.call(DFOPS_RUNTIME(dfopsAccumulatorSetStep),
               {op.getAccumulator(), op.getStep()});
  replace(op);
}

static void lower(RuntimeBuilder &builder, AccumulatorSizeOp op) {
  lowerQuery(builder, op, DFOPS_RUNTIME(dfopsAccumulatorSize));
}

bool dfops::lowerAccumulatorOp(Operation *op) {
  return lowerIfOneOf<AccumulateOp, AccumulateRowsOp, AccumulatorTakeOp,
                      AccumulatorSetStepOp, AccumulatorSizeOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
