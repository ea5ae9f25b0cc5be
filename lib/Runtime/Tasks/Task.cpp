//===- Task.cpp - A thread of control and its error -----------------------===//

#include "Task.h"

#include "../Support/Object.h"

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
