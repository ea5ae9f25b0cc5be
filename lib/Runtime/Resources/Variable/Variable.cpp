//===- Variable.cpp - Variables and temporaries ---------------------------===//

#include "Variable.h"
#include "../../Gpu/Storage.h"
#include "../../Tensor/Combine.h"
#include "../../Tensor/Strings.h"

#include <cstring>

using namespace dfops::runtime;

Variable::Variable(int64_t dtype, int64_t gpu, std::string title)
    : ResourceOf(std::move(title)), dtype(dtype), gpu(gpu) {}

void Variable::assignZeros(const DfOpsType &type) {
  if (type.rank != DFOPS_UNKNOWN_SIZE)
    for (int64_t dim : shapeOf(type))
      zerosShape.push_back(std::max<int64_t>(dim, 0));
  holdsLazyZeros = !isNumber(type);
  setInitialized(true);
}

bool Variable::isInitialized() {
  std::lock_guard guard(lock);
  pullCellIfUnassigned();
  return initialized;
}

DfOpsStatus Variable::require(Call call, DfOpsStatus code) {
  std::lock_guard guard(lock);
  return requireValue(call, code);
}

bool Variable::clear(bool isFinal) {
  std::lock_guard guard(lock);
  if (!isFinal)
    pullCellIfUnassigned();
  bool wasInitialized = initialized;
  setInitialized(false);
  value.reset();
  holdsLazyZeros = false;
  if (!isFinal)
    cell.push(*this);
  return wasInitialized;
}

void Variable::drop() {
  // A task that still borrows it finds no value, rather than freed memory.
  clear(/*isFinal=*/true);
  release(&object);
}

Cell &Variable::openCell(Call call) {
  if (!cell.isOpen())
    cell.open(Gpus::of(call.task).get(gpu), *this);
  return cell;
}

void Variable::pullCellIfUnassigned() {
  if (!initialized)
    cell.pull(*this);
}

void *Variable::lendToKernel(Call call, int64_t kernelGpu) {
  if (gpu != kernelGpu)
    raise(DFOPS_FAILED_PRECONDITION, title, " is not on gpu:", kernelGpu,
          ", where the kernel runs");
  std::lock_guard guard(lock);
  return openCell(call).get();
}

DfOpsStatus Variable::failAtLimit(Call call, int64_t limit) {
  return call.fail(DFOPS_OUT_OF_RANGE, title, " has reached its limit of ",
                   limit);
}

DfOpsStatus Variable::failUnassigned(Call call, DfOpsStatus code) {
  return call.fail(code, title, " has no value; assign it first");
}

DfOpsStatus Variable::failShape(Call call, Shape shape, Shape given) {
  return call.fail(DFOPS_INVALID_ARGUMENT, title, " has shape ", shape,
                   " but the new value has shape ", given);
}

DfOpsStatus Variable::read(Call call, DfOpsValue &result) {
  std::lock_guard guard(lock);
  if (DfOpsStatus status = requireValue(call, DFOPS_FAILED_PRECONDITION))
    return status;
  result.tensor = retainTensor(value.get()).release();
  return DFOPS_OK;
}

DfOpsStatus Variable::assign(Call call, TensorRef newValue,
                             bool validateShape) {
  if (isOnGpu())
    OnGpu(Gpus::of(call.task).get(gpu), *newValue, Access::Read).get();
  else
    toHost(*newValue);
  std::lock_guard guard(lock);
  if (validateShape && initialized) {
    Shape shape = holdsLazyZeros ? Shape(zerosShape) : shapeOf(*value);
    if (!sameShape(shape, shapeOf(*newValue)))
      return failShape(call, shape, shapeOf(*newValue));
  }
  // The old value is freed after the lock is released.
  value.swap(newValue);
  holdsLazyZeros = false;
  setInitialized(true);
  return DFOPS_OK;
}

DfOpsStatus Variable::beginUpdate(Call call, Shape shape,
                                  const DfOpsTensor *snapshot,
                                  DfOpsValue &result) {
  std::unique_lock guard(lock);
  if (DfOpsStatus status = requireWritable(call, shape, snapshot))
    return status;
  result.tensor = retainTensor(value.get()).release();
  updater = &call.task;
  updater->updating = this;
  guard.release();
  return DFOPS_OK;
}

void Variable::endUpdate() {
  release(&value->object);
  abandonUpdate();
}

void Variable::abandonUpdate() {
  updater->updating = nullptr;
  lock.unlock();
}

DfOpsStatus Variable::update(Call call, int64_t combiner,
                             const DfOpsTensor &operand) {
  std::lock_guard guard(lock);
  if (DfOpsStatus status = requireWritable(call, shapeOf(operand)))
    return status;
  if (isOnGpu()) {
    StorageKernels(call, gpu, dtype).update(combiner, *value, operand);
    return DFOPS_OK;
  }
  toHost(operand);
  getCombineFunction(dtype, combiner, false)(value->data, operand.data,
                                             numElements(operand));
  return DFOPS_OK;
}

DfOpsStatus Variable::countUpTo(Call call, int64_t limit, DfOpsValue &result) {
  std::lock_guard guard(lock);
  if (DfOpsStatus status = requireValue(call, DFOPS_NOT_FOUND))
    return status;
  if (value->rank != 0)
    return call.fail(DFOPS_INVALID_ARGUMENT, title, " has shape ",
                     shapeOf(*value), ", but a counter is a scalar");
  toHost(*value);
  int64_t old = dtype == DFOPS_I32 ? elementsOf<int32_t>(*value)[0]
                                   : elementsOf<int64_t>(*value)[0];
  if (old >= limit)
    return failAtLimit(call, limit);
  makeUnique(value);
  toHost(*value, Access::Write);
  int64_t next = old + 1;
  std::memcpy(value->data, &next, value->elementSize);
  result.bits = old;
  return DFOPS_OK;
}

DfOpsStatus Variable::requireValue(Call call, DfOpsStatus code) {
  if (!initialized)
    return failUnassigned(call, code);
  if (!holdsLazyZeros)
    return DFOPS_OK;
  if (dtype == DFOPS_STRING) {
    value =
        makeStrings(zerosShape, 0, [](int64_t) { return std::string_view(); });
  } else {
    value = freeze(allocateTensor(dfopsElementSize(dtype), zerosShape));
    std::memset(value->data, 0, numElements(*value) * value->elementSize);
  }
  holdsLazyZeros = false;
  return DFOPS_OK;
}

DfOpsStatus Variable::requireWritable(Call call, Shape shape,
                                      const DfOpsTensor *spared) {
  if (DfOpsStatus status = requireValue(call, DFOPS_NOT_FOUND))
    return status;
  if (!sameShape(shapeOf(*value), shape))
    return failShape(call, shapeOf(*value), shape);
  if (spared != value.get() || !HeapTensor::from(*value).isHeldBy(2))
    makeUnique(value);
  if (!isOnGpu())
    toHost(*value, Access::Write);
  return DFOPS_OK;
}

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_VARIABLE>() {
  return ResourceKind::of<Variable>("variable");
}

DfOpsStatus dfopsVariableRequire(DfOpsTask *task, const DfOpsSite *site,
                                 DfOpsVariable *variable, int64_t code) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).require(call, DfOpsStatus(code));
  });
}

DfOpsStatus dfopsVariableAtLimit(DfOpsTask *task, const DfOpsSite *site,
                                 DfOpsVariable *variable, int64_t limit) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).failAtLimit(call, limit);
  });
}

DfOpsStatus dfopsVariableIsInitialized(DfOpsTask *task, const DfOpsSite *site,
                                       DfOpsVariable *variable,
                                       DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    results[0].bits = Variable::from(variable).isInitialized();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsVariableDestroy(DfOpsTask *task, const DfOpsSite *site,
                                 DfOpsVariable *variable,
                                 int64_t ignoreMissing) {
  return guarded(task, site, [&](Call call) {
    if (Variable::from(variable).clear(/*isFinal=*/false) || ignoreMissing)
      return DFOPS_OK;
    return Variable::from(variable).failUnassigned(call, DFOPS_NOT_FOUND);
  });
}

DfOpsStatus dfopsVariableRead(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsVariable *variable, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).read(call, results[0]);
  });
}

DfOpsStatus dfopsVariableAssign(DfOpsTask *task, const DfOpsSite *site,
                                DfOpsVariable *variable, DfOpsTensor *frozen,
                                int64_t validateShape) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).assign(call, retainTensor(frozen),
                                           validateShape);
  });
}

DfOpsStatus dfopsVariableUpdate(DfOpsTask *task, const DfOpsSite *site,
                                DfOpsVariable *variable, int64_t combiner,
                                DfOpsTensor *operand) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).update(call, combiner, *operand);
  });
}

DfOpsStatus dfopsVariableBeginUpdate(DfOpsTask *task, const DfOpsSite *site,
                                     DfOpsVariable *variable,
                                     DfOpsTensor *snapshot, int64_t rank,
                                     const DfOpsValue *values,
                                     DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).beginUpdate(call, shapeOf(values, rank),
                                                snapshot, results[0]);
  });
}

void dfopsVariableEndUpdate(DfOpsVariable *variable, DfOpsTensor *) {
  Variable::from(variable).endUpdate();
}

DfOpsStatus dfopsVariableCountUpTo(DfOpsTask *task, const DfOpsSite *site,
                                   DfOpsVariable *variable, int64_t limit,
                                   DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).countUpTo(call, limit, results[0]);
  });
}

DfOpsStatus dfopsTemporaryCreate(DfOpsTask *task, const DfOpsSite *site,
                                 const char *label, int64_t gpu, int64_t dtype,
                                 int64_t rank, const DfOpsValue *values,
                                 DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    auto temporary =
        std::make_unique<Variable>(dtype, gpu, "temporary " + quoted(label));
    temporary->assignZeros({dtype, rank, &values->bits});
    results[0].pointer = temporary.release()->getHandle();
    return DFOPS_OK;
  });
}

void dfopsTemporaryDrop(DfOpsVariable *temporary) {
  if (temporary)
    Variable::from(temporary).drop();
}
