//===- Task.cpp - A thread of control and its error -----------------------===//

#include "Task.h"

#include "../Support/Object.h"

using namespace dfops::runtime;

namespace {

struct SavedError : Counted<SavedError> {
  explicit SavedError(Error error) : error(std::move(error)) {}
  Error error;
};

} // namespace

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
