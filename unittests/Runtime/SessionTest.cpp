//===- SessionTest.cpp - Loading modules and running tasks ----------------===//

#include "Harness.h"

#include <atomic>
#include <sys/wait.h>
#include <unistd.h>

using namespace dfops::test;
using testing::HasSubstr;

namespace {

TEST(SessionTest, RefusesAResourceOfAnotherType) {
  constexpr DfOpsType kF32 = {DFOPS_F32, 0, nullptr};
  DfOpsResource clashing = resource(DFOPS_VARIABLE, "v", &kF32, 1);
  DfOpsModule module = moduleOf({&clashing, 1});
  Program program({resource(DFOPS_VARIABLE, "v", &kI64, 1)});
  DfOpsInstance *instance = nullptr;
  EXPECT_EQ(
      program.record(dfopsSessionLoad(program.session, &module, &instance)),
      DFOPS_INVALID_ARGUMENT);
  EXPECT_THAT(program.message, HasSubstr("variable \"v\" already exists"));
}

TEST(SessionTest, RefusesAnotherABIVersion) {
  DfOpsModule module = moduleOf({});
  ++module.abiVersion;
  Program program({});
  DfOpsInstance *instance = nullptr;
  EXPECT_EQ(
      program.record(dfopsSessionLoad(program.session, &module, &instance)),
      DFOPS_FAILED_PRECONDITION);
}

TEST(SessionTest, ParallelStartsEveryIndexThoughAllOthersWait) {
  constexpr int64_t kCount = 300;
  Program program({});
  std::atomic<int64_t> numDone = 0;
  auto body = [&](DfOpsTask *task) {
    DfOpsValue value;
    dfopsPromiseCreate(task, kSite, "", &value);
    auto *promise = static_cast<DfOpsObject *>(value.pointer);
    DfOpsStatus status =
        parallel(task, kCount, [&](DfOpsTask *worker, int64_t index) {
          DfOpsStatus outcome =
              index + 1 == kCount
                  ? dfopsPromiseFulfill(worker, kSite, promise, &value)
                  : dfopsPromiseAwait(worker, kSite, promise, kNever, &value);
          ++numDone;
          return outcome;
        });
    dfopsRelease(promise);
    return status;
  };
  EXPECT_EQ(program.run(body), DFOPS_OK) << program.message;
  EXPECT_EQ(numDone, kCount);
}

TEST(SessionTest, WaitThatAHostMayEndIsNoDeadlockUntilTheHostLeaves) {
  Program program({resource(DFOPS_QUEUE, "q", &kI64, 1)});
  dfopsSessionAttachHost(program.session);
  DfOpsValue received = {};
  std::thread consumer([&] {
    EXPECT_EQ(program.run([&](DfOpsTask *task) {
      auto *queue = handle<DfOpsQueue>(task);
      DfOpsStatus status = DFOPS_OK;
      while (status == DFOPS_OK)
        status = dfopsQueueDequeue(task, kSite, queue, kNever, &received);
      return status;
    }),
              DFOPS_ABORTED);
  });
  for (int64_t i = 1; i <= 1000; ++i)
    EXPECT_EQ(program.run([&](DfOpsTask *task) {
      DfOpsValue value = {i};
      return dfopsQueueEnqueue(task, kSite, handle<DfOpsQueue>(task), kNever,
                               &value);
    }),
              DFOPS_OK);
  dfopsSessionDetachHost(program.session);
  consumer.join();
  EXPECT_EQ(received.bits, 1000);
}

TEST(SessionTest, FirstErrorWinsOverTheCancellationsThatItCauses) {
  Program program({resource(DFOPS_QUEUE, "q", &kI64, 1)});
  auto work = [](DfOpsTask *task, int64_t index) {
    DfOpsValue never;
    if (index != 5)
      return dfopsQueueDequeue(task, kSite, handle<DfOpsQueue>(task), kNever,
                               &never);
    dfopsRaise(task, kSite, DFOPS_DATA_LOSS, "the cause");
    return DFOPS_DATA_LOSS;
  };
  for (int round = 0; round < 200; ++round) {
    ASSERT_EQ(
        program.run([&](DfOpsTask *task) { return parallel(task, 8, work); }),
        DFOPS_DATA_LOSS);
    ASSERT_EQ(program.message, "the cause");
  }
}

TEST(SessionTest, ChildOfAForkIsRefusedAtOnceThoughOthersWereInMidCall) {
  Program program({resource(DFOPS_QUEUE, "q", &kI64, 1)});
  DfOpsHandle queue;
  ASSERT_FALSE(dfopsSessionFind(program.session, DFOPS_QUEUE, nullptr, "q",
                                nullptr, &queue));
  std::atomic<bool> isInside = false, isDone = false;
  std::thread caller([&] {
    program.run([&](DfOpsTask *task) {
      // It takes the scheduler's lock and the queue's, and allocates nothing.
      for (isInside = true; !isDone;) {
        dfopsSessionAttachHost(program.session);
        dfopsQueueSize(handle<DfOpsQueue>(task));
      }
      return DFOPS_OK;
    });
  });
  while (!isInside)
    std::this_thread::yield();
  for (int round = 0; round < 10; ++round) {
    pid_t child = fork();
    if (child == 0) {
      alarm(60);
      int64_t size = 0;
      bool refused = program.run([](DfOpsTask *) { return DFOPS_OK; }) ==
                         DFOPS_FAILED_PRECONDITION &&
                     program.record(dfopsHandleSize(&queue, &size)) ==
                         DFOPS_FAILED_PRECONDITION;
      dfopsSessionCancel(program.session);
      dfopsSessionDetachHost(program.session);
      dfopsSessionDestroy(program.session);
      _exit(!refused);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  isDone = true;
  caller.join();
}

} // namespace
