//===- Histories.h - Concurrent histories, and whether a model explains them
//===//

#ifndef DFOPS_UNITTESTS_MODEL_HISTORIES_H
#define DFOPS_UNITTESTS_MODEL_HISTORIES_H

#include "operations.h"

#include <gtest/gtest.h>

#include <atomic>
#include <functional>
#include <random>
#include <thread>

namespace dfops::test {

struct Outcome {
  bool operator==(const Outcome &) const = default;

  DfOpsStatus code = DFOPS_OK;
  int64_t value = 0;
};

inline constexpr Outcome kWouldBlock = {DFOPS_DEADLINE_EXCEEDED};

/// A function of operations.mlir, and what it does to a sequential model.
template <typename Model>
struct Operation {
  const char *name;
  Outcome (*apply)(Model &, int64_t operand);
  /// It may wait in line behind a batch, and so time out though it could go on.
  bool waitsInLine = false;
  /// For a `select`: what it does if its other case is chosen.
  Outcome (*applyOther)(Model &, int64_t operand) = nullptr;
};

template <typename Model>
struct Call {
  const Operation<Model> *operation;
  int64_t operand, timeout;
  int64_t start = 0, end = 0;
  Outcome outcome = {};
  bool wasCancelledByHost = false;
};

template <typename Model>
using History = std::vector<std::vector<Call<Model>>>;

/// Whether some order of the calls from `next` on, which respects real time,
/// gives their outcomes (Wing and Gong's search).
template <typename Model>
bool isLinearizable(const History<Model> &threads, const Model &model,
                    std::vector<size_t> next) {
  int64_t firstEnd = INT64_MAX;
  for (size_t t = 0; t < threads.size(); ++t)
    if (next[t] < threads[t].size())
      firstEnd = std::min(firstEnd, threads[t][next[t]].end);
  for (size_t t = 0; t < threads.size(); ++t) {
    if (next[t] == threads[t].size() || threads[t][next[t]].start > firstEnd)
      continue;
    const Call<Model> &call = threads[t][next[t]++];
    bool hadNoEffect =
        call.wasCancelledByHost ||
        (call.operation->waitsInLine && call.outcome == kWouldBlock);
    for (auto apply : {call.operation->apply, call.operation->applyOther}) {
      Model after = model;
      if (apply &&
          (hadNoEffect || apply(after, call.operand) == call.outcome) &&
          isLinearizable(threads, after, next))
        return true;
    }
    --next[t];
  }
  return firstEnd == INT64_MAX;
}

template <typename Model>
void perform(DfOpsInstance *instance, int64_t index, Call<Model> &call,
             std::atomic<int64_t> &clock) {
  int64_t numbers[] = {index, call.operand, call.timeout};
  DLTensor arguments[3] = {};
  for (int i = 0; i < 3; ++i)
    arguments[i] = {&numbers[i], {kDLCPU, 0}, 0, {kDLInt, 64, 1},
                    nullptr,     nullptr,     0};
  DLManagedTensor *result = nullptr;
  call.start = ++clock;
  DfOpsError *error = dfopsInstanceCall(instance, call.operation->name, 3,
                                        arguments, 1, &result);
  call.end = ++clock;
  call.outcome = {dfopsErrorCode(error),
                  error ? 0 : *static_cast<int64_t *>(result->dl_tensor.data)};
  call.wasCancelledByHost =
      call.outcome.code == DFOPS_CANCELLED && !*dfopsErrorLocation(error);
  error ? dfopsErrorDestroy(error) : result->deleter(result);
}

inline int readSetting(const char *name) {
  const char *text = std::getenv(name);
  return text ? std::stoi(text) : 1;
}

/// Runs random calls on three threads, while a fourth sometimes cancels them.
template <typename Model>
void checkHistories(const std::vector<Operation<Model>> &operations) {
  constexpr size_t kThreads = 3, kCallsEach = 5;
  DfOpsSession *session = nullptr;
  DfOpsInstance *instance = nullptr;
  ASSERT_FALSE(dfopsSessionCreate(&session));
  std::unique_ptr<DfOpsSession, decltype(&dfopsSessionDestroy)> owner(
      session, dfopsSessionDestroy);
  ASSERT_FALSE(dfopsSessionLoad(session, &operations_module, &instance));
  std::mt19937 random(readSetting("DFOPS_SEED"));
  for (int round = 0, rounds = 1000 * readSetting("DFOPS_EFFORT");
       round < rounds; ++round) {
    History<Model> history(kThreads);
    for (size_t i = 0; i < kThreads * kCallsEach; ++i)
      history[i % kThreads].push_back(
          {&operations[random() % operations.size()], int64_t(1 + random() % 3),
           int64_t(random() % 2)});
    std::atomic<int64_t> clock = 0, numReady = 0;
    {
      std::vector<std::jthread> threads;
      for (auto &calls : history)
        threads.emplace_back([&] {
          for (++numReady; numReady < int64_t(kThreads);)
            std::this_thread::yield();
          for (Call<Model> &call : calls)
            perform(instance, round, call, clock);
        });
      if (int64_t cancelAt = int64_t(random() % 100);
          cancelAt < int64_t(2 * kThreads * kCallsEach)) {
        while (clock < cancelAt)
          std::this_thread::yield();
        dfopsSessionCancel(session);
      }
    }
    if (isLinearizable(history, Model(), std::vector<size_t>(kThreads)))
      continue;
    testing::Message text;
    for (auto &calls : history)
      for (Call<Model> &call : calls)
        text << "\nthread " << &calls - history.data() << " [" << call.start
             << ", " << call.end << "] " << call.operation->name << "("
             << call.operand << "): code " << call.outcome.code << ", value "
             << call.outcome.value;
    FAIL() << "no order explains this history:" << text;
  }
}

} // namespace dfops::test

#endif // DFOPS_UNITTESTS_MODEL_HISTORIES_H
