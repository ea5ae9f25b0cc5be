//===- Select.cpp - Lowering `select` -------------------------------------===//

#include "Lowering.h"

using namespace mlir;
using namespace mlir::dfops;

/// Appends what the runtime takes for the wait.
static DfOpsCaseKind addOperands(RuntimeBuilder &builder, Operation *wait,
                                 SmallVectorImpl<Value> &operands) {
  operands.push_back(wait->getOperand(0));
  return TypeSwitch<Operation *, DfOpsCaseKind>(wait)
      .Case([&](DequeueOp) { return DFOPS_CASE_DEQUEUE; })
      .Case([&](EnqueueOp op) {
        operands.append(getEnqueuedValues(builder, op));
        return DFOPS_CASE_ENQUEUE;
      })
      .Case([&](AwaitOp) { return DFOPS_CASE_AWAIT; })
      .Case([&](BarrierTakeManyOp op) {
        operands.append({op.getCount(), builder.constant(getTakeFlags(op))});
        return DFOPS_CASE_TAKE;
      })
      .Case([&](MutexLockOp op) {
        return op.getShared() ? DFOPS_CASE_SHARE : DFOPS_CASE_LOCK;
      })
      .Default([&](Operation *) {
        operands.back() = builder.deadline(operands.back());
        return DFOPS_CASE_SLEEP;
      });
}

/// A lock is its mutex, and so no result of the call.
static ValueRange getResultsOfCall(Operation *wait) {
  return isa<MutexLockOp>(wait) ? ValueRange() : ValueRange(wait->getResults());
}

static void moveBody(Region &from, Region &to) {
  to.takeBody(from);
  Operation *yield = to.front().getTerminator();
  RuntimeBuilder builder(yield);
  scf::YieldOp::create(builder, yield->getOperands());
  yield->erase();
}

void dfops::lowerSelect(SelectOp op) {
  op.hoistPreludes();
  RuntimeBuilder builder(op);
  std::string kinds;
  SmallVector<Value> values;
  SmallVector<Type> types = {builder.getIndexType()};
  auto waits = llvm::map_to_vector(op.getCases(), SelectOp::getWait);
  for (Operation *wait : waits) {
    builder.setLoc(wait->getLoc());
    SmallVector<Value> operands = {builder.site()};
    kinds += char(addOperands(builder, wait, operands));
    ValueRange results = getResultsOfCall(wait);
    values.append(
        builder.constants({std::ssize(operands), int64_t(results.size())}));
    values.append(operands);
    llvm::append_range(types,
                       llvm::map_range(results.getTypes(), getPortableType));
  }
  builder.setLoc(op.getLoc());
  bool hasDefault = !op.getFallback().empty();
  ValueRange outputs =
      builder
          .call(DFOPS_RUNTIME(dfopsSelect),
                {builder.text(kinds), builder.constant(hasDefault)}, values,
                types)
          .getOutputs();
  Value chosen = outputs.front();
  outputs = outputs.drop_front();
  for (Operation *wait : waits) {
    RuntimeBuilder inner(wait);
    ValueRange results = getResultsOfCall(wait);
    SmallVector<Value> given = inner.fromPortable(
        outputs.take_front(results.size()), results.getTypes());
    outputs = outputs.drop_front(results.size());
    if (auto lock = dyn_cast<MutexLockOp>(wait))
      given.push_back(finishLocking(inner, lock.getMutex(), lock.getType()));
    replace(wait, given);
  }

  int64_t numLabels = std::ssize(waits) - !hasDefault;
  auto branch = scf::IndexSwitchOp::create(
      builder, op.getResultTypes(), chosen,
      llvm::to_vector(llvm::seq(numLabels)), numLabels);
  for (auto [from, to] : llvm::zip(op.getCases(), branch.getCaseRegions()))
    moveBody(from, to);
  moveBody(hasDefault ? op.getFallback() : op.getCases().back(),
           branch.getDefaultRegion());
  replace(op, branch.getResults());
}
