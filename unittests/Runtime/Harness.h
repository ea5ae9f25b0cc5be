//===- Harness.h - Calling the runtime as generated code does -------------===//

#ifndef DFOPS_UNITTESTS_RUNTIME_HARNESS_H
#define DFOPS_UNITTESTS_RUNTIME_HARNESS_H

#include "../../lib/Runtime/Tensor/Tensor.h"
#include "DfOps/Runtime/Session.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace dfops::test {

inline const auto *const kSite = reinterpret_cast<const DfOpsSite *>("test");
inline constexpr int64_t kNever = DFOPS_NO_DEADLINE;
/// A deadline that has passed.
inline constexpr int64_t kPoll = 0;
inline constexpr DfOpsType kI64 = {DFOPS_I64, 0, nullptr};

using Body = std::function<DfOpsStatus(DfOpsTask *)>;
using Numbers = std::vector<int64_t>;

struct Release {
  void operator()(DfOpsTensor *tensor) const { dfopsRelease(&tensor->object); }
};
using Tensor = std::unique_ptr<DfOpsTensor, Release>;

inline Tensor vectorOf(const Numbers &numbers) {
  auto size = int64_t(numbers.size());
  Tensor tensor(
      runtime::freeze(runtime::allocateTensor(sizeof(int64_t), {&size, 1}))
          .release());
  std::ranges::copy(numbers, static_cast<int64_t *>(tensor->data));
  return tensor;
}

/// Consumes the tensor.
inline Numbers numbersIn(DfOpsValue value) {
  Tensor tensor(value.tensor);
  auto *data = static_cast<int64_t *>(tensor->data);
  return {data, data + dfopsNumElements(tensor.get())};
}

inline DfOpsResource resource(DfOpsResourceKind kind, const char *name,
                              const DfOpsType *types = nullptr,
                              int64_t numTypes = 0, int64_t capacity = -1) {
  return {kind,       "", name,    0,  numTypes, types, capacity, -1,
          DFOPS_HOST, 0,  nullptr, "", "",       "",    0,        0};
}

inline DfOpsModule moduleOf(std::span<const DfOpsResource> resources) {
  DfOpsModule module = {};
  module.abiVersion = DFOPS_ABI_VERSION;
  module.numResources = std::ssize(resources);
  module.resources = resources.data();
  return module;
}

inline DfOpsTask *spawn(DfOpsTask *task, Body body) {
  auto run = [](DfOpsTask *child, const DfOpsValue *captures, DfOpsValue *) {
    return (*std::unique_ptr<Body>(static_cast<Body *>(captures[0].pointer)))(
        child);
  };
  DfOpsValue capture = {.pointer = new Body(std::move(body))}, child;
  EXPECT_EQ(dfopsSpawn(task, kSite, run, 0, "-", "", &capture, &child),
            DFOPS_OK);
  return static_cast<DfOpsTask *>(child.pointer);
}

inline DfOpsStatus join(DfOpsTask *task, DfOpsTask *child) {
  return dfopsJoin(task, kSite, child, kNever, nullptr);
}

inline DfOpsStatus
parallel(DfOpsTask *task, int64_t count,
         std::function<DfOpsStatus(DfOpsTask *, int64_t)> body,
         int64_t traits = 0) {
  auto run = [](DfOpsTask *worker, const DfOpsValue *values, DfOpsValue *) {
    return (*static_cast<decltype(body) *>(values[1].pointer))(worker,
                                                               values[0].bits);
  };
  DfOpsValue capture = {.pointer = &body};
  return dfopsParallel(task, kSite, run, traits, count, 1, &capture);
}

/// A session with one module, whose function is whatever `run` is given.
class Program {
public:
  explicit Program(std::vector<DfOpsResource> specs)
      : resources(std::move(specs)) {
    module = moduleOf(resources);
    module.numFunctions = 1;
    module.functions = &kFunction;
    EXPECT_EQ(record(dfopsSessionCreate(&session)), DFOPS_OK);
    EXPECT_EQ(record(dfopsSessionLoad(session, &module, &instance)), DFOPS_OK);
  }
  ~Program() { dfopsSessionDestroy(session); }

  DfOpsStatus run(Body body) {
    current = &body;
    return record(dfopsInstanceCall(instance, "test", 0, nullptr, 0, nullptr));
  }

  /// Consumes the error, and keeps its message.
  DfOpsStatus record(DfOpsError *error) {
    DfOpsStatus code = dfopsErrorCode(error);
    if (error)
      message = dfopsErrorMessage(error);
    dfopsErrorDestroy(error);
    return code;
  }

  DfOpsSession *session = nullptr;
  /// Of the last error.
  std::string message;

private:
  static inline thread_local Body *current;
  static constexpr DfOpsFunction kFunction = {
      "test",
      [](DfOpsTask *task, const DfOpsValue *, DfOpsValue *) {
        return (*current)(task);
      },
      0,
      nullptr,
      0,
      nullptr};

  std::vector<DfOpsResource> resources;
  DfOpsModule module;
  DfOpsInstance *instance = nullptr;
};

template <typename Handle>
Handle *handle(DfOpsTask *task, int number = 0) {
  return static_cast<Handle *>(task->resources[number]);
}

} // namespace dfops::test

#endif // DFOPS_UNITTESTS_RUNTIME_HARNESS_H
