//===- ControlOps.cpp - Verifiers and control flow of region ops ----------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::dfops;

LogicalResult dfops::detail::verifyExits(Operation *op) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (block.hasNoSuccessors() &&
          !isa<YieldOp, ub::UnreachableOp>(block.back()))
        return block.back().emitOpError()
               << "cannot leave a region of '" << op->getName()
               << "'; use 'dfops.yield'";
  return success();
}

static LogicalResult verifyBody(Operation *op, Region &region,
                                TypeRange arguments, TypeRange yields) {
  if (!llvm::equal(region.getArgumentTypes(), arguments))
    return op->emitOpError()
           << "needs a region with the arguments (" << arguments << ")";
  for (YieldOp yield : region.getOps<YieldOp>())
    if (!llvm::equal(yield->getOperandTypes(), yields))
      return yield.emitOpError()
             << "yields (" << yield->getOperandTypes() << "), but '"
             << op->getName() << "' needs (" << yields << ")";
  return success();
}

LogicalResult MutexLockOp::verifyRegions() {
  if (getCondition().empty())
    return success();
  return verifyBody(*this, getCondition(), {},
                    {IntegerType::get(getContext(), 1)});
}

LogicalResult SpawnOp::verifyRegions() {
  if (bool(getGroup()) == bool(getTask()))
    return emitOpError("needs either a group or a result");
  return verifyBody(*this, getBody(), {}, getYieldedTypes());
}

LogicalResult TaskGroupOp::verifyRegions() {
  return verifyBody(*this, getBody(), {GroupType::get(getContext())}, {});
}

LogicalResult ParallelOp::verifyRegions() {
  return verifyBody(*this, getBody(), {getCount().getType()}, {});
}

bool JoinOp::consumes(OpOperand &) { return true; }
bool DetachOp::consumes(OpOperand &) { return true; }

LogicalResult DetachOp::verify() {
  auto spawn = getTask().getDefiningOp<SpawnOp>();
  if (!spawn || !spawn.getYieldedTypes().empty())
    return emitOpError(
        "needs the result of a 'dfops.spawn' that yields nothing");
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(spawn.getBody(), spawn.getBody(), captured);
  for (Value value : captured)
    if (isa<TempType, TaskType>(value.getType()))
      return emitOpError() << "cannot leave behind a task that uses a "
                           << getKindName(value.getType()) << " from outside";
  return success();
}

template <typename Source>
static LogicalResult inferFrom(std::optional<Location> loc, Value operand,
                               SmallVectorImpl<Type> &types) {
  auto source = dyn_cast<Source>(operand.getType());
  if (!source)
    return emitOptionalError(loc, "expected a !", Source::name, ", not ",
                             operand.getType());
  llvm::append_range(types, source.getResultTypes());
  return success();
}

LogicalResult JoinOp::inferReturnTypes(MLIRContext *,
                                       std::optional<Location> loc,
                                       Adaptor adaptor,
                                       SmallVectorImpl<Type> &types) {
  return inferFrom<TaskType>(loc, adaptor.getTask(), types);
}

LogicalResult AwaitOp::inferReturnTypes(MLIRContext *,
                                        std::optional<Location> loc,
                                        Adaptor adaptor,
                                        SmallVectorImpl<Type> &types) {
  return inferFrom<PromiseType>(loc, adaptor.getPromise(), types);
}

TryOp RethrowOp::getCatcher() {
  for (Region *region = (*this)->getParentRegion(); region;
       region = region->getParentRegion()) {
    Operation *parent = region->getParentOp();
    if (!parent || isa<SpawnOp, ParallelOp>(parent) ||
        parent->hasTrait<OpTrait::IsIsolatedFromAbove>())
      break;
    if (auto catcher = dyn_cast<TryOp>(parent);
        catcher && region == &catcher.getHandler())
      return catcher;
  }
  return nullptr;
}

LogicalResult RethrowOp::verify() {
  if (getCatcher())
    return success();
  return emitOpError("must be inside a 'catch' of the same task");
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

static void runBodyOnce(Operation *op, RegionBranchPoint point,
                        SmallVectorImpl<RegionSuccessor> &successors) {
  if (point.isParent())
    successors.emplace_back(&op->getRegion(0));
  else
    successors.emplace_back(op, op->getResults());
}

void CriticalSectionOp::getSuccessorRegions(
    RegionBranchPoint point, SmallVectorImpl<RegionSuccessor> &successors) {
  runBodyOnce(*this, point, successors);
}

void TaskGroupOp::getSuccessorRegions(
    RegionBranchPoint point, SmallVectorImpl<RegionSuccessor> &successors) {
  runBodyOnce(*this, point, successors);
}

void OnOp::getSuccessorRegions(RegionBranchPoint point,
                               SmallVectorImpl<RegionSuccessor> &successors) {
  runBodyOnce(*this, point, successors);
}

void ColocateWithOp::getSuccessorRegions(
    RegionBranchPoint point, SmallVectorImpl<RegionSuccessor> &successors) {
  runBodyOnce(*this, point, successors);
}

// The handler may follow none of the body or all of it.
void TryOp::getSuccessorRegions(RegionBranchPoint point,
                                SmallVectorImpl<RegionSuccessor> &successors) {
  runBodyOnce(*this, point, successors);
  if (point.isParent() ||
      point.getTerminatorPredecessorOrNull()->getParentRegion() == &getBody())
    successors.emplace_back(&getHandler());
}

MutableOperandRange
YieldOp::getMutableSuccessorOperands(RegionSuccessor successor) {
  return successor.isParent() ? getValuesMutable()
                              : getValuesMutable().slice(0, 0);
}

void YieldOp::getSuccessorRegions(
    ArrayRef<Attribute>, SmallVectorImpl<RegionSuccessor> &successors) {
  if (auto parent = dyn_cast<RegionBranchOpInterface>((*this)->getParentOp()))
    parent.getSuccessorRegions(
        cast<RegionBranchTerminatorOpInterface>(getOperation()), successors);
}
