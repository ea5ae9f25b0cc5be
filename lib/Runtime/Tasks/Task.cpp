//===- Task.cpp - A thread of control and its error -----------------------===//

#include "Scheduler.h"

#include <pthread.h>

using namespace dfops::runtime;

namespace {

struct SavedError : Counted<SavedError> {
  explicit SavedError(Error error) : error(std::move(error)) {}
  Error error;
};

uintptr_t findStackLimit() {
  // Room for the last frames of generated code and for the runtime below them.
  constexpr size_t kReserve = size_t(256) << 10;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return 0;
  void *lowest = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(lowest) + std::min(kReserve, size / 2);
}

} // namespace

void Task::bindToThread() {
  thread_local const uintptr_t limit = findStackLimit();
  stackLimit = limit;
}

void dfopsRaise(DfOpsTask *task, const DfOpsSite *site, int64_t code,
                const char *message) {
  guarded(task, site,
          [&](Call call) { return call.fail(DfOpsStatus(code), message); });
}

DfOpsStatus dfopsSaveError(DfOpsTask *task, const DfOpsSite *site,
                           DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    results[0].pointer =
        static_cast<DfOpsObject *>(new SavedError(call.task.error));
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsRestoreError(DfOpsTask *task, DfOpsObject *saved) {
  const Error &error = static_cast<SavedError *>(saved)->error;
  return guarded(task, error.site, [&](Call call) {
    return call.fail(error.code, error.message);
  });
}

DfOpsStatus dfopsDeadline(DfOpsTask *task, const DfOpsSite *site,
                          int64_t milliseconds, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    if (milliseconds < -1)
      return call.fail(DFOPS_INVALID_ARGUMENT,
                       "a timeout must be -1 or more, not ", milliseconds);
    // A century, so that the product cannot overflow. Nor can a virtual clock,
    // which gets there at once.
    constexpr int64_t kLongest = int64_t(100) * 365 * 24 * 3600 * 1000,
                      kLatest = INT64_MAX / 4 * 3;
    int64_t delay = std::min(milliseconds, kLongest) * 1'000'000;
    results[0].bits =
        milliseconds < 0
            ? DFOPS_NO_DEADLINE
            : std::min(call.task.scheduler.now(), kLatest - delay) + delay;
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsStep(DfOpsTask *task, const DfOpsSite *site,
                      const char *name) {
  return guarded(task, site, [&](Call call) {
    Scheduler &scheduler = call.task.scheduler;
    scheduler.step(/*isOp=*/*name);
    DfOpsStatus injected =
        *name ? scheduler.hooks.notify(DFOPS_EVENT_STEP, call.task.number, site,
                                       name)
              : DFOPS_OK;
    return injected ? call.fail(injected, "the observer failed ", name)
                    : DFOPS_OK;
  });
}

void dfopsKernelBegin(DfOpsTask *task, const DfOpsSite *site) {
  Task::from(task).scheduler.hooks.notify(DFOPS_EVENT_KERNEL_BEGIN,
                                          Task::from(task).number, site);
}

void dfopsKernelEnd(DfOpsTask *task, const DfOpsSite *site) {
  Task::from(task).scheduler.hooks.notify(DFOPS_EVENT_KERNEL_END,
                                          Task::from(task).number, site);
}
