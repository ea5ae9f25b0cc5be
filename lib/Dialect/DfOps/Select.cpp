//===- Select.cpp - The syntax and the rules of `dfops.select` ------------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "Syntax.h"

using namespace mlir;
using namespace mlir::dfops;

/// Each case has frames on the task's stack while the op waits.
static constexpr size_t kMostCases = 128;

ParseResult SelectOp::parse(OpAsmParser &parser, OperationState &state) {
  Region *fallback = state.addRegion();
  if (parseArrowTypes(parser, state.types) || parser.parseKeyword("case"))
    return failure();
  do {
    if (parseBody(parser, *state.addRegion()))
      return failure();
  } while (succeeded(parser.parseOptionalKeyword("case")));
  if (succeeded(parser.parseOptionalKeyword("default")) &&
      parseBody(parser, *fallback))
    return failure();
  return parser.parseOptionalAttrDict(state.attributes);
}

void SelectOp::print(OpAsmPrinter &printer) {
  printer.printOptionalArrowTypeList(getResultTypes());
  for (Region &body : getCases()) {
    printer << " case ";
    printBody(printer, *this, body);
  }
  if (!getFallback().empty()) {
    printer << " default ";
    printBody(printer, *this, getFallback());
  }
  printer.printOptionalAttrDict((*this)->getAttrs());
}

static bool canBeginCase(Operation &op) {
  return isa<DequeueOp, EnqueueOp, AwaitOp, BarrierTakeManyOp, MutexLockOp,
             SleepOp>(op);
}

Operation *SelectOp::getWait(Region &body) {
  auto wait = llvm::find_if(body.front(), canBeginCase);
  return wait == body.front().end() ? nullptr : &*wait;
}

SelectOp SelectOp::getChooser(Operation *wait) {
  auto select = dyn_cast<SelectOp>(wait->getParentOp());
  Region *body = wait->getParentRegion();
  return select && body != &select.getFallback() && getWait(*body) == wait
             ? select
             : nullptr;
}

void SelectOp::hoistPreludes() {
  for (Region &body : getCases())
    (*this)->getBlock()->getOperations().splice(
        (*this)->getIterator(), body.front().getOperations(),
        body.front().begin(), getWait(body)->getIterator());
}

LogicalResult SelectOp::verifyRegions() {
  if (getCases().empty() || getCases().size() > kMostCases)
    return emitOpError() << "needs from 1 to " << kMostCases << " cases";
  for (Region &body : getCases()) {
    Operation &first = *llvm::find_if(body.front(), [](Operation &op) {
      return op.hasTrait<OpTrait::IsTerminator>() ||
             (!isa<HandleOpInterface>(op) && !isMemoryEffectFree(&op));
    });
    if (!canBeginCase(first))
      return first.emitOpError(
          "cannot begin a case; expected 'dfops.dequeue', 'enqueue', 'await', "
          "'barrier_take_many', 'mutex_lock' or 'sleep'");
    if (auto wait = dyn_cast<WaitOpInterface>(first);
        wait && (wait.getTimeout() || wait.getTimeoutMsAttr()))
      return first.emitOpError(
          "cannot have a timeout here; add a case with 'dfops.sleep'");
    if (first.getNumRegions() > 0 && !first.getRegion(0).empty())
      return first.emitOpError("cannot have a condition here");
  }
  return success();
}

void SelectOp::getSuccessorRegions(
    RegionBranchPoint point, SmallVectorImpl<RegionSuccessor> &successors) {
  if (!point.isParent())
    return void(successors.emplace_back(*this, getResults()));
  for (Region &body : getCases())
    successors.emplace_back(&body);
  if (!getFallback().empty())
    successors.emplace_back(&getFallback());
}
