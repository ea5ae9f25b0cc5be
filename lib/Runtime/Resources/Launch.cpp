//===- Launch.cpp - The kernels that generated code launches --------------===//

#include "../Gpu/OnGpu.h"
#include "Mutex.h"
#include "Variable/Variable.h"

using namespace dfops::runtime;

namespace {
/// A kernel's threads contend for words on the GPU. Meanwhile the launching
/// task holds the mutexes, which keeps the host's tasks out.
class HeldMutexes {
public:
  ~HeldMutexes() { unlockAll(); }

  size_t add(DfOpsMutex *mutex) {
    auto found = std::ranges::find(mutexes, mutex);
    if (found != mutexes.end())
      return found - mutexes.begin();
    mutexes.push_back(mutex);
    return mutexes.size() - 1;
  }

  size_t size() const { return mutexes.size(); }

  /// Never waits while it holds one, so it adds no edge to the lock order.
  DfOpsStatus lockAll(Call call) {
    while (numHeld < mutexes.size()) {
      DfOpsMutex *next = mutexes[numHeld];
      DfOpsStatus status =
          Mutex::from(next).lock(call, numHeld ? 0 : DFOPS_NO_DEADLINE);
      if (status == DFOPS_OK) {
        std::atomic_ref(next->lockedAt)
            .store(call.site, std::memory_order_relaxed);
        ++numHeld;
        continue;
      }
      if (status != DFOPS_DEADLINE_EXCEEDED)
        return status;
      size_t busy = numHeld;
      unlockAll();
      std::swap(mutexes[0], mutexes[busy]);
    }
    return DFOPS_OK;
  }

private:
  void unlockAll() {
    while (numHeld > 0)
      dfopsMutexUnlock(mutexes[--numHeld]);
  }

  std::vector<DfOpsMutex *> mutexes;
  size_t numHeld = 0;
};

using Variables = std::vector<std::pair<void *, Variable *>>;

DfOpsStatus report(Call call, const DfOpsFault &fault,
                   const Variables &variables) {
  const char *texts = call.task.context.module->kernelTexts;
  call.site = reinterpret_cast<const DfOpsSite *>(texts + fault.site);
  auto code = DfOpsStatus(fault.code);
  auto found = std::ranges::find(variables, fault.variable,
                                 &Variables::value_type::first);
  if (found != variables.end())
    return code == DFOPS_OUT_OF_RANGE
               ? found->second->failAtLimit(call, fault.limit)
               : found->second->failUnassigned(call, code);
  if (fault.message < 0)
    return call.fail(code, "deadlock: a thread of the kernel waits for a mutex "
                           "that none releases");
  return call.fail(code, texts + fault.message);
}

DfOpsStatus launch(Call call, int64_t ordinal, const DfOpsKernel &kernel,
                   int64_t numThreads, const DfOpsValue *values) {
  if (numThreads <= 0)
    return DFOPS_OK;
  Gpu &gpu = Gpus::of(call.task).get(ordinal);
  std::string_view kinds = kernel.parameters;
  std::vector<DfOpsValue> all(2 + kinds.size());
  std::span parameters = std::span(all).subspan(2);
  std::copy_n(values, kinds.size(), parameters.begin());
  std::vector<OnGpu> tensors;
  Variables variables;
  HeldMutexes mutexes;
  for (size_t i = 0; i < kinds.size(); ++i) {
    if (kinds[i] == DFOPS_PASS_READ || kinds[i] == DFOPS_PASS_WRITE) {
      Access access =
          kinds[i] == DFOPS_PASS_READ ? Access::Read : Access::Write;
      parameters[i] = parameters[i + 1] =
          tensors
              .emplace_back(gpu, *values[i].tensor, access,
                            values[i + 1].bits * values[i].tensor->elementSize)
              .get();
    } else if (kinds[i] == DFOPS_PASS_VARIABLE) {
      Variable &variable =
          Variable::from(static_cast<DfOpsVariable *>(values[i].pointer));
      parameters[i].pointer =
          variables
              .emplace_back(variable.lendToKernel(call, ordinal), &variable)
              .first;
    } else if (kinds[i] == DFOPS_PASS_MUTEX) {
      parameters[i].bits =
          int64_t(mutexes.add(static_cast<DfOpsMutex *>(values[i].pointer)));
    }
  }
  std::vector<int32_t> unlocked(mutexes.size());
  DeviceBuffer words =
      unlocked.empty()
          ? DeviceBuffer()
          : gpu.upload(unlocked.data(), unlocked.size() * sizeof(int32_t));
  for (size_t i = 0; i < kinds.size(); ++i)
    if (kinds[i] == DFOPS_PASS_MUTEX)
      parameters[i].pointer =
          words.get() + parameters[i].bits * sizeof(int32_t);
  if (DfOpsStatus status = mutexes.lockAll(call))
    return status;

  std::optional<DfOpsFault> fault =
      gpu.launch(*call.task.context.module, kernel, numThreads, all);

  return fault ? report(call, *fault, variables) : DFOPS_OK;
}

/// These are the only calls that may fail inside an update.
template <typename Body>
DfOpsStatus guardUpdate(DfOpsTask *task, const DfOpsSite *site, Body body) {
  DfOpsStatus status = guarded(task, site, body);
  if (DfOpsVariable *updating = Task::from(task).updating; status && updating)
    Variable::from(updating).abandonUpdate();
  return status;
}
} // namespace

DfOpsStatus dfopsLaunch(DfOpsTask *task, const DfOpsSite *site, int64_t gpu,
                        int64_t kernel, int64_t numThreads,
                        const DfOpsValue *values) {
  return guardUpdate(task, site, [&](Call call) {
    return launch(call, gpu, call.task.context.module->kernels[kernel],
                  numThreads, values);
  });
}

DfOpsStatus dfopsToHost(DfOpsTask *task, const DfOpsSite *site,
                        DfOpsTensor *tensor, int64_t writes) {
  return guardUpdate(task, site, [&](Call) {
    toHost(*tensor, writes ? Access::Write : Access::Read);
    return DFOPS_OK;
  });
}
