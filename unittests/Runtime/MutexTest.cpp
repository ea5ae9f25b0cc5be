//===- MutexTest.cpp - Exclusion, conditions and deadlocks ----------------===//

#include "Harness.h"

#include <atomic>
#include <latch>

using namespace dfops::test;
using testing::HasSubstr;

namespace {

// These two are what generated code does inline.
DfOpsStatus lock(DfOpsTask *task, int number = 0, int64_t deadline = kNever) {
  auto *mutex = handle<DfOpsMutex>(task, number);
  uintptr_t unheld = 0;
  if (std::atomic_ref(mutex->state)
          .compare_exchange_strong(unheld, uintptr_t(task)))
    return DFOPS_OK;
  return dfopsMutexLock(task, kSite, mutex, deadline);
}

void unlock(DfOpsTask *task, int number = 0) {
  auto *mutex = handle<DfOpsMutex>(task, number);
  if (auto held = uintptr_t(task);
      !std::atomic_ref(mutex->state).compare_exchange_strong(held, 0))
    dfopsMutexUnlock(mutex);
}

struct MutexTest : testing::Test {
  Program program{{resource(DFOPS_MUTEX, "a"), resource(DFOPS_MUTEX, "b")}};
};

TEST_F(MutexTest, ExcludesUnderContention) {
  int64_t counter = 0;
  auto work = [&](DfOpsTask *task, int64_t) {
    for (int i = 0; i < 2000; ++i) {
      if (DfOpsStatus status = lock(task))
        return status;
      // Yielding while it is held makes the others park.
      if (++counter % 16 == 0)
        std::this_thread::yield();
      unlock(task);
    }
    return DFOPS_OK;
  };
  EXPECT_EQ(
      program.run([&](DfOpsTask *task) { return parallel(task, 16, work); }),
      DFOPS_OK)
      << program.message;
  EXPECT_EQ(counter, 16 * 2000);
}

TEST_F(MutexTest, WaitersThatGiveUpStrandNobody) {
  int64_t patient = 0;
  auto work = [&](DfOpsTask *task, int64_t index) {
    for (int i = 0; i < 300; ++i) {
      DfOpsValue deadline;
      dfopsDeadline(task, kSite, index % 2 ? i % 2 : -1, &deadline);
      DfOpsStatus status = lock(task, 0, deadline.bits);
      if (status == DFOPS_DEADLINE_EXCEEDED)
        continue;
      if (status != DFOPS_OK)
        return status;
      patient += index % 2 == 0;
      std::this_thread::yield();
      unlock(task);
    }
    return DFOPS_OK;
  };
  EXPECT_EQ(
      program.run([&](DfOpsTask *task) { return parallel(task, 32, work); }),
      DFOPS_OK)
      << program.message;
  EXPECT_EQ(patient, 16 * 300);
}

TEST_F(MutexTest, ConditionsPassATurnAround) {
  constexpr int64_t kTasks = 8;
  Numbers order;
  auto work = [&](DfOpsTask *task, int64_t index) {
    for (int round = 0; round < 100; ++round) {
      DfOpsStatus status = lock(task);
      while (status == DFOPS_OK && std::ssize(order) % kTasks != index)
        status = dfopsMutexAwaitChange(task, kSite, handle<DfOpsMutex>(task),
                                       kNever);
      if (status != DFOPS_OK)
        return status;
      order.push_back(index);
      unlock(task);
    }
    return DFOPS_OK;
  };
  EXPECT_EQ(program.run(
                [&](DfOpsTask *task) { return parallel(task, kTasks, work); }),
            DFOPS_OK)
      << program.message;
  EXPECT_EQ(order.size(), 100U * kTasks);
}

TEST_F(MutexTest, CycleIsFoundWhileAnotherTaskRuns) {
  std::latch bothHoldOne(2);
  auto work = [&](DfOpsTask *task, int64_t index) {
    if (index == 2) {
      while (!std::atomic_ref(task->cancelled).load())
        std::this_thread::yield();
      return DFOPS_UNWINDING;
    }
    EXPECT_EQ(lock(task, int(index)), DFOPS_OK);
    bothHoldOne.arrive_and_wait();
    DfOpsStatus status = lock(task, 1 - int(index));
    unlock(task, int(index));
    return status;
  };
  EXPECT_EQ(
      program.run([&](DfOpsTask *task) { return parallel(task, 3, work); }),
      DFOPS_ABORTED);
  EXPECT_THAT(program.message,
              AllOf(HasSubstr("to lock mutex \"a\", held by task"),
                    HasSubstr("to lock mutex \"b\", held by task")));
}

TEST_F(MutexTest, JoiningTheTaskThatWantsOurLockIsADeadlock) {
  auto body = [&](DfOpsTask *task) {
    EXPECT_EQ(lock(task), DFOPS_OK);
    DfOpsStatus status =
        join(task, spawn(task, [](DfOpsTask *child) { return lock(child); }));
    unlock(task);
    return status;
  };
  EXPECT_EQ(program.run(body), DFOPS_ABORTED);
  EXPECT_THAT(program.message, AllOf(HasSubstr("held by the main task"),
                                     HasSubstr("to join (task 1)")));
}

} // namespace
