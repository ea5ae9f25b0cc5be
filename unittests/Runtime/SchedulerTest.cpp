//===- SchedulerTest.cpp - No task keeps another from running -------------===//

#include "Harness.h"

#include "../../lib/Runtime/Tasks/Scheduler.h"

#include <latch>
#include <ucontext.h>

using namespace dfops::test;

namespace {

/// More than the threads that the scheduler starts with.
const int64_t kCrowd = 2 * dfops::runtime::countCores() + 3;

TEST(SchedulerTest, TasksThatBlockTheirThreadsAllRun) {
  std::latch all(kCrowd);
  EXPECT_EQ(Program({}).run([&](DfOpsTask *task) {
    return parallel(task, kCrowd, [&](DfOpsTask *, int64_t) {
      all.arrive_and_wait();
      return DFOPS_OK;
    });
  }),
            DFOPS_OK);
}

TEST(SchedulerTest, NoThreadOutlivesItsSession) {
  static std::atomic<int64_t> numLive = 0;
  struct Witness {
    Witness() { ++numLive; }
    ~Witness() { --numLive; }
  };
  std::thread::id host = std::this_thread::get_id();
  for (int round = 0; round < 20; ++round) {
    std::latch all(kCrowd);
    Program({}).run([&](DfOpsTask *task) {
      DfOpsStatus status = parallel(task, kCrowd, [&](DfOpsTask *, int64_t) {
        if (std::this_thread::get_id() != host)
          thread_local Witness witness;
        all.arrive_and_wait();
        return DFOPS_OK;
      });
      EXPECT_GT(numLive, 0);
      return status;
    });
    ASSERT_EQ(numLive, 0);
  }
}

TEST(SchedulerTest, TasksThatPollAllRun) {
  std::atomic<int64_t> turn = kCrowd - 1;
  EXPECT_EQ(Program({}).run([&](DfOpsTask *task) {
    return parallel(task, kCrowd, [&](DfOpsTask *worker, int64_t index) {
      while (turn != index)
        if (std::atomic_ref(worker->cancelled).load(std::memory_order_relaxed))
          dfopsPoll(worker);
      --turn;
      return DFOPS_OK;
    });
  }),
            DFOPS_OK);
  EXPECT_EQ(turn, -1);
}

TEST(SchedulerTest, TasksThatWakeEachOtherLetOthersRun) {
  std::vector<DfOpsResource> queues;
  std::vector<std::string> names(2 * kCrowd);
  for (size_t i = 0; i < names.size(); ++i)
    queues.push_back(resource(
        DFOPS_QUEUE, (names[i] = std::to_string(i)).c_str(), &kI64, 1));
  std::atomic<int64_t> numStarted = 0;
  EXPECT_EQ(Program(queues).run([&](DfOpsTask *task) {
    return parallel(task, 2 * kCrowd, [&](DfOpsTask *worker, int64_t index) {
      ++numStarted;
      auto *in = handle<DfOpsQueue>(worker, int(index)),
           *out = handle<DfOpsQueue>(worker, int(index ^ 1));
      for (DfOpsValue isLast = {}; !isLast.bits;) {
        if (index % 2 == 0)
          isLast.bits = numStarted == 2 * kCrowd;
        else
          dfopsQueueDequeue(worker, kSite, in, kNever, &isLast);
        dfopsQueueEnqueue(worker, kSite, out, kNever, &isLast);
        if (index % 2 == 0)
          dfopsQueueDequeue(worker, kSite, in, kNever, &isLast);
      }
      return DFOPS_OK;
    });
  }),
            DFOPS_OK);
}

TEST(SchedulerTest, ACycleThroughAReaderIsFoundWhileOthersRun) {
  Program program({resource(DFOPS_MUTEX, "m")});
  dfopsSessionAttachHost(program.session);
  EXPECT_EQ(program.run([&](DfOpsTask *task) {
    auto *mutex = handle<DfOpsMutex>(task);
    EXPECT_EQ(dfopsMutexShare(task, kSite, mutex, kNever), DFOPS_OK);
    DfOpsStatus status =
        join(task, spawn(task, [&](DfOpsTask *writer) {
               return dfopsMutexLock(writer, kSite, mutex, kNever);
             }));
    dfopsMutexUnlock(mutex);
    return status;
  }),
            DFOPS_ABORTED);
  EXPECT_THAT(program.message, testing::HasSubstr("held by readers"));
}

TEST(SchedulerTest, ACallFromAFiberHasAStackOfItsOwn) {
  static ucontext_t home, fiber;
  static uintptr_t room = 0;
  std::vector<char> stack(256 << 10);
  getcontext(&fiber);
  fiber.uc_stack = {stack.data(), 0, stack.size()};
  fiber.uc_link = &home;
  makecontext(
      &fiber,
      [] {
        Program({}).run([](DfOpsTask *task) {
          room = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
                 task->stackLimit;
          return join(task, spawn(task, [](DfOpsTask *) { return DFOPS_OK; }));
        });
      },
      0);
  swapcontext(&home, &fiber);
  EXPECT_THAT(room,
              testing::AllOf(testing::Gt(7U << 20), testing::Lt(8U << 20)));
}

} // namespace
