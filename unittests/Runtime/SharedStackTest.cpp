//===- SharedStackTest.cpp - Tasks that take turns on one stack -----------===//

#include "Harness.h"

#include "../../lib/Runtime/Tasks/Task.h"

using namespace dfops::test;

namespace {

/// So many that most share a stack with several others.
constexpr int64_t kCrowd = 700;

/// Runs `body` in tasks that have all started before any goes on.
DfOpsStatus runCrowd(Program &program,
                     std::function<DfOpsStatus(DfOpsTask *, int64_t)> body) {
  return program.run([&](DfOpsTask *task) {
    DfOpsValue gate;
    EXPECT_EQ(dfopsPromiseCreate(task, kSite, "", &gate), DFOPS_OK);
    auto *promise = static_cast<DfOpsObject *>(gate.pointer);
    std::atomic<int64_t> numArrived = 0, numTenants = 0;
    DfOpsStatus status = parallel(
        task, kCrowd,
        [&](DfOpsTask *worker, int64_t index) {
          numTenants += dfops::runtime::Task::from(worker).sharesStack();
          if (++numArrived == kCrowd)
            dfopsPromiseFulfill(worker, kSite, promise, nullptr);
          DfOpsStatus waited =
              dfopsPromiseAwait(worker, kSite, promise, kNever, nullptr);
          return waited ? waited : body(worker, index);
        },
        DFOPS_SHALLOW | DFOPS_PROMPT | DFOPS_MOVABLE);
    EXPECT_GT(numTenants, 0);
    promise->destroy(promise);
    return status;
  });
}

TEST(SharedStackTest, FramesOfAnyDepthComeBack) {
  std::function<void(DfOpsTask *, int64_t, int64_t)> descend =
      [&](DfOpsTask *task, int64_t index, int64_t depth) {
        volatile int64_t mark = 100 * index + depth;
        DfOpsValue deadline;
        dfopsDeadline(task, kSite, 1, &deadline);
        EXPECT_EQ(dfopsSleep(task, kSite, deadline.bits), DFOPS_OK);
        if (depth > 0)
          descend(task, index, depth - 1);
        EXPECT_EQ(int64_t(mark), 100 * index + depth);
      };
  Program program({});
  EXPECT_EQ(runCrowd(program,
                     [&](DfOpsTask *task, int64_t index) {
                       descend(task, index, index % 7);
                       return DFOPS_OK;
                     }),
            DFOPS_OK);
}

TEST(SharedStackTest, OneThatPollsGivesUpItsStack) {
  std::atomic<int64_t> numDone = 0;
  Program program({});
  EXPECT_EQ(runCrowd(program,
                     [&](DfOpsTask *task, int64_t index) {
                       ++numDone;
                       while (index == kCrowd / 2 + 100 && numDone < kCrowd)
                         if (std::atomic_ref(task->cancelled)
                                 .load(std::memory_order_relaxed))
                           dfopsPoll(task);
                       return DFOPS_OK;
                     }),
            DFOPS_OK);
  EXPECT_EQ(numDone, kCrowd);
}

TEST(SharedStackTest, ADeadlockNamesTheWaitsOfTasksThatAreAway) {
  Program program({});
  EXPECT_EQ(runCrowd(program,
                     [](DfOpsTask *task, int64_t index) {
                       if (index < kCrowd - 3)
                         return DFOPS_OK;
                       DfOpsValue never;
                       dfopsPromiseCreate(task, kSite, "", &never);
                       auto *promise =
                           static_cast<DfOpsObject *>(never.pointer);
                       DfOpsStatus status = dfopsPromiseAwait(
                           task, kSite, promise, kNever, nullptr);
                       promise->destroy(promise);
                       return status;
                     }),
            DFOPS_ABORTED);
  EXPECT_THAT(program.message, testing::ContainsRegex("(for a promise.*){3}"));
}

} // namespace
