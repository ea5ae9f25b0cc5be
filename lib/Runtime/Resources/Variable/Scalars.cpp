//===- Scalars.cpp - Scalar variables, where they are not reached inline --===//

#include "../../Gpu/Storage.h"
#include "../../Tensor/Combine.h"
#include "../../Tensor/Elements.h"
#include "Variable.h"

#include <cstring>

using namespace dfops::runtime;

/// The operations of a variable that holds a number.
class dfops::runtime::Scalar {
public:
  explicit Scalar(DfOpsVariable *handle) : variable(Variable::from(handle)) {}

  void assign(DfOpsValue number) {
    std::lock_guard guard(variable.lock);
    bits().store(number.bits);
    variable.setInitialized(true);
    variable.cell.push(variable);
  }

  DfOpsStatus read(Call call, DfOpsValue &result) {
    std::lock_guard guard(variable.lock);
    if (variable.isOnGpu())
      variable.openCell(call).pull(variable);
    result.bits = bits().load();
    return variable.requireValue(call, DFOPS_FAILED_PRECONDITION);
  }

  /// Does not wait for a GPU if `old` is null.
  DfOpsStatus update(Call call, int64_t combiner, DfOpsValue operand,
                     DfOpsValue *old) {
    int64_t dtype = variable.dtype;
    if (std::unique_lock guard(variable.lock);
        variable.isOnGpu() && variable.initialized && !old) {
      DfOpsTensor lent = {{},      nullptr, &operand,
                          nullptr, 0,       dfopsElementSize(dtype)};
      StorageKernels(call, variable.gpu, dtype)
          .update(combiner, {.pointer = variable.openCell(call).getBits()},
                  lent);
      return DFOPS_OK;
    }
    DfOpsValue unused;
    return replace(call, old ? *old : unused, [&](DfOpsValue &number) {
      // The function stores as the element type, which must not alias `bits`.
      alignas(DfOpsValue) char bytes[2][sizeof(DfOpsValue)];
      std::memcpy(bytes[0], &number, sizeof(number));
      std::memcpy(bytes[1], &operand, sizeof(operand));
      getCombineFunction(dtype, combiner, false)(bytes[0], bytes[1], 1);
      std::memcpy(&number, bytes[0], sizeof(number));
      return DFOPS_OK;
    });
  }

  DfOpsStatus countUpTo(Call call, DfOpsValue limit, DfOpsValue &old) {
    return replace(call, old, [&](DfOpsValue &number) {
      DfOpsStatus status = DFOPS_OK;
      withElementType(variable.dtype, [&]<typename T>() {
        if constexpr (std::is_integral_v<T>) {
          if (T(number.bits) >= T(limit.bits))
            status = variable.failAtLimit(call, int64_t(T(limit.bits)));
          else
            number.bits = int64_t(uint64_t(number.bits) + 1);
        }
      });
      return status;
    });
  }

private:
  std::atomic_ref<int64_t> bits() { return std::atomic_ref(variable.bits); }

  /// Replaces the number with what `change` makes of it, if that succeeds.
  template <typename Change>
  DfOpsStatus replace(Call call, DfOpsValue &old, Change change) {
    std::lock_guard guard(variable.lock);
    std::unique_lock<std::recursive_mutex> noKernel;
    if (variable.isOnGpu()) {
      noKernel = std::unique_lock(variable.openCell(call).getGpu().lock);
      variable.cell.pull(variable);
    }
    if (DfOpsStatus status = variable.requireValue(call, DFOPS_NOT_FOUND))
      return status;
    old.bits = bits().load();
    for (DfOpsValue next = old;; next = old) {
      if (DfOpsStatus status = change(next))
        return status;
      if (bits().compare_exchange_strong(old.bits, next.bits))
        break;
    }
    variable.cell.push(variable);
    return DFOPS_OK;
  }

  Variable &variable;
};

void dfopsVariableInitialize(DfOpsVariable *variable,
                             const DfOpsValue *values) {
  Scalar(variable).assign(values[0]);
}

DfOpsStatus dfopsScalarRead(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsVariable *variable, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Scalar(variable).read(call, results[0]);
  });
}

DfOpsStatus dfopsScalarAssign(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsVariable *variable,
                              const DfOpsValue *values) {
  return guarded(task, site, [&](Call) {
    Scalar(variable).assign(values[0]);
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsScalarUpdate(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsVariable *variable, int64_t combiner,
                              const DfOpsValue *values) {
  return guarded(task, site, [&](Call call) {
    return Scalar(variable).update(call, combiner, values[0], nullptr);
  });
}

DfOpsStatus dfopsScalarFetchAdd(DfOpsTask *task, const DfOpsSite *site,
                                DfOpsVariable *variable,
                                const DfOpsValue *values, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Scalar(variable).update(call, DFOPS_COMBINE_ADD, values[0], results);
  });
}

DfOpsStatus dfopsScalarCountUpTo(DfOpsTask *task, const DfOpsSite *site,
                                 DfOpsVariable *variable,
                                 const DfOpsValue *values,
                                 DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Scalar(variable).countUpTo(call, values[0], results[0]);
  });
}
