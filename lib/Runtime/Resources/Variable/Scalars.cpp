//===- Scalars.cpp - Scalar variables, where they are not reached inline --===//

#include "Combine.h"
#include "Elements.h"
#include "Gpu/Storage.h"
#include "Variable.h"

#include <cstring>

using namespace dfops::runtime;

static constexpr size_t kCellOffset = offsetof(DfOpsVariable, bits),
                        kCellBytes = sizeof(DfOpsVariable) - kCellOffset;

DeviceBuffer &Variable::getCell(Call call) {
  if (!cell.get()) {
    DfOpsVariable first = {{}, bits, initialized};
    cell = call.task.gpus->get(gpu).upload(&first, sizeof(first));
  }
  return cell;
}

void Variable::pullCell(Call call) {
  getCell(call).getGpu().download(&bits, cell.get() + kCellOffset, kCellBytes);
}

void Variable::pushCell() {
  if (cell.get())
    cell.getGpu().upload(cell.get() + kCellOffset, &bits, kCellBytes);
}

void *Variable::lendToKernel(Call call, int64_t kernelGpu) {
  if (gpu != kernelGpu)
    raise(DFOPS_FAILED_PRECONDITION, title, " is not on gpu:", kernelGpu,
          ", where the kernel runs");
  std::lock_guard guard(lock);
  return getCell(call).get();
}

void Variable::pullCellIfUnassigned() {
  if (cell.get() && !initialized)
    cell.getGpu().download(&bits, cell.get() + kCellOffset, kCellBytes);
}

void Variable::initializeScalar(int64_t newBits) {
  std::lock_guard guard(lock);
  std::atomic_ref(bits).store(newBits);
  setInitialized(true);
  pushCell();
}

DfOpsStatus Variable::readScalar(Call call, DfOpsValue &result) {
  std::lock_guard guard(lock);
  if (isOnGpu())
    pullCell(call);
  result.bits = std::atomic_ref(bits).load();
  return requireValue(call, DFOPS_FAILED_PRECONDITION);
}

template <typename Change>
DfOpsStatus Variable::changeScalar(Call call, DfOpsValue &old, Change change) {
  std::lock_guard guard(lock);
  std::unique_lock<std::recursive_mutex> noKernel;
  if (isOnGpu()) {
    noKernel = std::unique_lock(getCell(call).getGpu().lock);
    pullCell(call);
  }
  if (DfOpsStatus status = requireValue(call, DFOPS_NOT_FOUND))
    return status;
  old.bits = std::atomic_ref(bits).load();
  for (DfOpsValue next = old;; next = old) {
    if (DfOpsStatus status = change(next))
      return status;
    if (std::atomic_ref(bits).compare_exchange_strong(old.bits, next.bits))
      break;
  }
  pushCell();
  return DFOPS_OK;
}

DfOpsStatus Variable::updateScalar(Call call, int64_t combiner,
                                   DfOpsValue operand, DfOpsValue *old) {
  if (std::unique_lock guard(lock); isOnGpu() && initialized && !old) {
    DfOpsTensor lent = {{},      nullptr, &operand,
                        nullptr, 0,       dfopsElementSize(dtype)};
    StorageKernels(call, gpu, dtype)
        .update(combiner, {.pointer = getCell(call).get() + kCellOffset}, lent);
    return DFOPS_OK;
  }
  DfOpsValue unused;
  return changeScalar(call, old ? *old : unused, [&](DfOpsValue &number) {
    // The function stores as the element type, which must not alias `bits`.
    alignas(DfOpsValue) char bytes[2][sizeof(DfOpsValue)];
    std::memcpy(bytes[0], &number, sizeof(number));
    std::memcpy(bytes[1], &operand, sizeof(operand));
    getCombineFunction(dtype, combiner, false)(bytes[0], bytes[1], 1);
    std::memcpy(&number, bytes[0], sizeof(number));
    return DFOPS_OK;
  });
}

DfOpsStatus Variable::countScalarUpTo(Call call, DfOpsValue limit,
                                      DfOpsValue &old) {
  return changeScalar(call, old, [&](DfOpsValue &number) {
    DfOpsStatus status = DFOPS_OK;
    withElementType(dtype, [&]<typename T>() {
      if constexpr (std::is_integral_v<T>) {
        if (T(number.bits) >= T(limit.bits))
          status = failAtLimit(call, int64_t(T(limit.bits)));
        else
          number.bits = int64_t(uint64_t(number.bits) + 1);
      }
    });
    return status;
  });
}

void dfopsVariableInitialize(DfOpsVariable *variable,
                             const DfOpsValue *values) {
  Variable::from(variable).initializeScalar(values[0].bits);
}

DfOpsStatus dfopsScalarRead(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsVariable *variable, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).readScalar(call, results[0]);
  });
}

DfOpsStatus dfopsScalarAssign(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsVariable *variable,
                              const DfOpsValue *values) {
  return guarded(task, site, [&](Call) {
    Variable::from(variable).initializeScalar(values[0].bits);
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsScalarUpdate(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsVariable *variable, int64_t combiner,
                              const DfOpsValue *values) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).updateScalar(call, combiner, values[0],
                                                 nullptr);
  });
}

DfOpsStatus dfopsScalarFetchAdd(DfOpsTask *task, const DfOpsSite *site,
                                DfOpsVariable *variable,
                                const DfOpsValue *values, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).updateScalar(call, DFOPS_COMBINE_ADD,
                                                 values[0], results);
  });
}

DfOpsStatus dfopsScalarCountUpTo(DfOpsTask *task, const DfOpsSite *site,
                                 DfOpsVariable *variable,
                                 const DfOpsValue *values,
                                 DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Variable::from(variable).countScalarUpTo(call, values[0],
                                                    results[0]);
  });
}
