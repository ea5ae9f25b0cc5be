//===- ResourceOps.cpp - Verifiers of the ops on resources ----------------===//

#include "DfOps/Dialect/DfOps/Device.h"
#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::dfops;

bool dfops::does(Operation *op, Access ways) {
  auto user = dyn_cast<ResourceOpInterface>(op);
  return user && llvm::any(user.getAccess() & ways);
}

static LogicalResult verifyDevice(Operation *op, StringRef name) {
  if (Device::parse(name))
    return success();
  return op->emitOpError() << "names an unknown device '" << name
                           << "'; expected one like 'cpu:0' or '/device:GPU:0'";
}

LogicalResult OnOp::verify() {
  if (failed(verifyDevice(*this, getDevice())))
    return failure();
  DeviceName name = *DeviceName::parse(getDevice());
  if (getTask() && (name.job.empty() || name.task))
    return emitOpError("has an index, and so needs a name with a job and no "
                       "task, such as '/job:worker'");
  return success();
}

LogicalResult dfops::detail::verifyHandleOp(Operation *op) {
  auto handle = cast<HandleOpInterface>(op);
  if (handle.getSharedName().empty())
    return op->emitOpError("needs a name that is not empty");
  std::optional<StringRef> device = handle.getDevice();
  return device ? verifyDevice(op, *device) : success();
}

LogicalResult dfops::detail::verifyResourceOp(Operation *op) {
  if (op->getNumOperands() == 0)
    return op->emitOpError("needs the resource as its first operand");
  Type resource = op->getOperand(0).getType();
  if (auto variable = dyn_cast<VarType>(resource);
      variable && !isValueType(variable.getValueType()) &&
      !isa<ReadOp, AssignOp, IsInitializedOp, DestroyOp>(op))
    return op->emitOpError()
           << "cannot compute with " << variable.getValueType()
           << "; read and assign it under a mutex";
  if (!isa<QueueType, BarrierType>(resource))
    return success();
  for (TypeRange types :
       {TypeRange(op->getOperands()), TypeRange(op->getResults())})
    for (Type type : types)
      if (isa<TensorType>(type) &&
          (getElementTypeOrSelf(type).isInteger(0) ||
           isReferenceType(getElementTypeOrSelf(type))))
        return op->emitOpError()
               << "cannot make a batch of the components of " << resource;
  return success();
}

LogicalResult dfops::detail::verifyWaitOp(Operation *op) {
  auto wait = cast<WaitOpInterface>(op);
  IntegerAttr constant = wait.getTimeoutMsAttr();
  if (constant && wait.getTimeout())
    return op->emitOpError("has both 'timeout_ms' and a run-time timeout");
  if (constant && constant.getInt() < -1)
    return op->emitOpError("needs a 'timeout_ms' of -1 (for ever) or more");
  return success();
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

LogicalResult VarHandleOp::verify() {
  if (ArrayAttr allowed = getAllowedDevicesAttr())
    for (StringRef name : allowed.getAsValueRange<StringAttr>())
      if (failed(verifyDevice(*this, name)))
        return failure();
  if (!getGuard())
    return success();
  auto mutex = getGuard().getDefiningOp<MutexOp>();
  if (!mutex)
    return emitOpError("must be guarded by the result of a 'dfops.mutex' op");
  if (mutex.getIndex() &&
      !(getIndex() &&
        isEqualConstantIntOrValue(Value(getIndex()), Value(mutex.getIndex()))))
    return emitOpError(
        "is guarded by a mutex with an index, so it needs the same index");
  return success();
}

static bool isArithmetic(Type valueType) {
  Type element = getElementTypeOrSelf(valueType);
  return !element.isInteger(1) && !isa<StringType>(element);
}

static LogicalResult verifyArithmetic(Operation *op, Type variableType) {
  Type stored = getStoredType(variableType);
  if (isArithmetic(stored))
    return success();
  return op->emitOpError() << "cannot do arithmetic on "
                           << getElementTypeOrSelf(stored);
}

LogicalResult AssignAddOp::verify() {
  return verifyArithmetic(*this, getVariable().getType());
}
LogicalResult AssignSubOp::verify() {
  return verifyArithmetic(*this, getVariable().getType());
}

LogicalResult FetchAddOp::verify() {
  if (!hasRankZero(getStoredType(getVariable().getType())))
    return emitOpError(
        "needs a scalar variable; use 'dfops.assign_add' for tensors");
  return verifyArithmetic(*this, getVariable().getType());
}

LogicalResult CountUpToOp::verify() {
  TensorType stored = asTensorType(getStoredType(getVariable().getType()));
  Type element = stored.getElementType();
  if (!element.isIntOrIndex() || element.isInteger(1) ||
      (stored.hasRank() && stored.getRank() != 0))
    return emitOpError() << "needs a scalar integer variable, not one of "
                         << getStoredType(getVariable().getType());
  if (!stored.hasRank() && !element.isSignlessInteger(32) &&
      !element.isSignlessInteger(64))
    return emitOpError("needs i32 or i64 in a variable of unknown rank");
  return success();
}

/// The type of the rows at some indices, or null if the variable has no rows.
static TensorType getRowsType(Type variableType, Type indicesType) {
  TensorType stored = asTensorType(getStoredType(variableType));
  TensorType indices = asTensorType(indicesType);
  if (hasRankZero(stored))
    return nullptr;
  if (!stored.hasRank() || !indices.hasRank())
    return UnrankedTensorType::get(stored.getElementType());
  SmallVector<int64_t> shape(indices.getShape());
  llvm::append_range(shape, stored.getShape().drop_front());
  return stored.clone(shape);
}

static constexpr StringLiteral kNeedsRows =
    "needs a variable with at least one dimension";

LogicalResult GatherOp::inferReturnTypes(MLIRContext *,
                                         std::optional<Location> loc,
                                         Adaptor adaptor,
                                         SmallVectorImpl<Type> &types) {
  Type variable = adaptor.getVariable().getType(),
       indices = adaptor.getIndices().getType();
  if (!isa<VarType, TempType>(variable) || !isValueType(indices))
    return emitOptionalError(loc,
                             "'dfops.gather' takes a variable and indices");
  if (!types.emplace_back(getRowsType(variable, indices)))
    return emitOptionalError(loc, "'dfops.gather' ", kNeedsRows);
  return success();
}

LogicalResult ScatterOp::verify() {
  TensorType rows =
      getRowsType(getVariable().getType(), getIndices().getType());
  if (!rows)
    return emitOpError(kNeedsRows);
  TensorType updates = asTensorType(getUpdates().getType());
  if (updates.getElementType() != rows.getElementType() ||
      (!hasRankZero(updates) && failed(verifyCompatibleShape(updates, rows))))
    return emitOpError() << "needs updates of type " << rows.getElementType()
                         << " or " << rows << ", not "
                         << getUpdates().getType();
  return getCombiner() == Combiner::Update
             ? success()
             : verifyArithmetic(*this, getVariable().getType());
}

LogicalResult NewOp::verify() {
  if (getCapacityAttr() && !isa<QueueType>(getType()))
    return emitOpError("has a capacity, which only a queue can have");
  return success();
}

bool DestroyTemporaryVariableOp::consumes(OpOperand &) { return true; }
bool ConsumeMutexLockOp::consumes(OpOperand &) { return true; }

//===----------------------------------------------------------------------===//
// Barriers and queues
//===----------------------------------------------------------------------===//

static LogicalResult verifyBatch(Operation *op, StringRef what, Type batch,
                                 Type component) {
  TensorType expected = getBatchType(component);
  if (getElementTypeOrSelf(batch) == expected.getElementType() &&
      !hasRankZero(batch) && succeeded(verifyCompatibleShape(batch, expected)))
    return success();
  return op->emitOpError() << "needs " << what << " like " << expected
                           << ", not " << batch;
}

static LogicalResult verifyBatchSizes(Operation *op, TypeRange batches) {
  SmallVector<int64_t> sizes;
  for (Type batch : batches)
    if (auto ranked = dyn_cast<RankedTensorType>(batch))
      sizes.push_back(ranked.getDimSize(0));
  if (succeeded(verifyCompatibleDims(sizes)))
    return success();
  return op->emitOpError() << "needs batches of one size, not " << batches;
}

LogicalResult BarrierInsertManyOp::verify() {
  BarrierType barrier = getBarrier().getType();
  ArrayRef<Type> components = barrier.getComponentTypes();
  if (getComponent() >= components.size())
    return emitOpError() << "names component " << getComponentAttr().getInt()
                         << ", but the barrier has " << components.size();
  Type keys = getKeys().getType(), values = getValues().getType();
  return failure(
      failed(verifyBatch(*this, "keys", keys, barrier.getKeyType())) ||
      failed(
          verifyBatch(*this, "values", values, components[getComponent()])) ||
      failed(verifyBatchSizes(*this, {keys, values})));
}

/// Inference runs before the operands' types are verified.
template <typename Expected>
static Expected expectType(std::optional<Location> loc, Value operand) {
  auto type = dyn_cast<Expected>(operand.getType());
  if (!type)
    (void)emitOptionalError(loc, "expected a !", Expected::name, ", not ",
                            operand.getType());
  return type;
}

LogicalResult BarrierTakeManyOp::inferReturnTypes(
    MLIRContext *context, std::optional<Location> loc, Adaptor adaptor,
    SmallVectorImpl<Type> &types) {
  auto barrier = expectType<BarrierType>(loc, adaptor.getBarrier());
  if (!barrier)
    return failure();
  types.append({getBatchType(IntegerType::get(context, 64)),
                getBatchType(barrier.getKeyType())});
  llvm::append_range(
      types, llvm::map_range(barrier.getComponentTypes(), getBatchType));
  return success();
}

LogicalResult EnqueueManyOp::verify() {
  ArrayRef<Type> components = getQueue().getType().getComponentTypes();
  if (components.empty())
    return emitOpError("needs a queue with a component, which gives the count");
  if (getValues().size() != components.size())
    return emitOpError() << "needs a batch for each of the queue's "
                         << components.size() << " components";
  for (auto [batch, component] :
       llvm::zip_equal(getValues().getTypes(), components))
    if (failed(verifyBatch(*this, "a batch", batch, component)))
      return failure();
  return verifyBatchSizes(*this, getValues().getTypes());
}

LogicalResult DequeueOp::inferReturnTypes(MLIRContext *,
                                          std::optional<Location> loc,
                                          Adaptor adaptor,
                                          SmallVectorImpl<Type> &types) {
  auto queue = expectType<QueueType>(loc, adaptor.getQueue());
  if (queue)
    llvm::append_range(types, queue.getComponentTypes());
  return success(bool(queue));
}

static LogicalResult inferDequeuedBatches(std::optional<Location> loc,
                                          Value operand,
                                          SmallVectorImpl<Type> &types) {
  auto queue = expectType<QueueType>(loc, operand);
  if (!queue)
    return failure();
  for (Type component : queue.getComponentTypes()) {
    if (!asTensorType(component).hasStaticShape())
      return emitOptionalError(
          loc, "dequeueing a batch needs components of static shape, unlike ",
          component);
    types.push_back(getBatchType(component));
  }
  return success();
}

LogicalResult DequeueManyOp::inferReturnTypes(MLIRContext *,
                                              std::optional<Location> loc,
                                              Adaptor adaptor,
                                              SmallVectorImpl<Type> &types) {
  return inferDequeuedBatches(loc, adaptor.getQueue(), types);
}

LogicalResult DequeueUpToOp::inferReturnTypes(MLIRContext *,
                                              std::optional<Location> loc,
                                              Adaptor adaptor,
                                              SmallVectorImpl<Type> &types) {
  return inferDequeuedBatches(loc, adaptor.getQueue(), types);
}
