//===- Staging.cpp - Lowering the ops on staging areas --------------------===//

#include "Queries.h"

#include "DfOps/Dialect/DfOps/Families/Staging.h"
#include "DfOps/Runtime/Families/Staging.h"

using namespace mlir;
using namespace mlir::dfops;

/// The arguments that say which area, element and components an op is about.
template <typename Op>
static SmallVector<Value> getSelection(RuntimeBuilder &builder, Op op,
                                       Value position = nullptr) {
  std::optional<ArrayRef<int64_t>> listed = op.getComponents();
  std::string components(op.getArea().getType().getComponentTypes().size(),
                         listed ? '0' : '1');
  for (int64_t component : listed.value_or(ArrayRef<int64_t>()))
    components[component] = '1';
  Value key = op.getKey();
  Value choice = builder.constant(key ? DFOPS_BY_KEY : DFOPS_BY_POSITION);
  if (!key)
    key = position ? position : builder.constant(0);
  return {op.getArea(), choice, key, builder.text(components)};
}

static void lower(RuntimeBuilder &builder, StageOp op) {
  SmallVector<Value> arguments = getSelection(builder, op);
  arguments.push_back(builder.deadline(op));
  builder.call(DFOPS_RUNTIME(dfopsStagingPut), arguments,
               builder.toPortable(op.getValues()));
  replace(op);
}

static void lowerGet(RuntimeBuilder &builder, WaitOpInterface op,
                     SmallVector<Value> arguments) {
  arguments.append(
      {builder.constant(isa<UnstageOp>(op)), builder.deadline(op)});
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsStagingGet), arguments,
                                    op->getResultTypes()));
}

static void lower(RuntimeBuilder &builder, UnstageOp op) {
  lowerGet(builder, op, getSelection(builder, op));
}
static void lower(RuntimeBuilder &builder, StagingPeekOp op) {
  lowerGet(builder, op, getSelection(builder, op, op.getPosition()));
}

static void lower(RuntimeBuilder &builder, StagingSizeOp op) {
  lowerQuery(builder, op, DFOPS_RUNTIME(dfopsStagingSize));
}
static void lower(RuntimeBuilder &builder, StagingIncompleteSizeOp op) {
  lowerQuery(builder, op, DFOPS_RUNTIME(dfopsStagingIncompleteSize));
}

static void lower(RuntimeBuilder &builder, StagingClearOp op) {
  builder.call(DFOPS_RUNTIME(dfopsStagingClear), op.getArea());
  replace(op);
}

bool dfops::lowerStagingOp(Operation *op) {
  return lowerIfOneOf<StageOp, UnstageOp, StagingPeekOp, StagingSizeOp,
                      StagingIncompleteSizeOp, StagingClearOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
