//===- FamilyTest.cpp - Freeing resources that have an index --------------===//

#include "../../lib/Runtime/Resources/Residues.h"
#include "Harness.h"

#include "DfOps/Runtime/Observe.h"

#include <numeric>
#include <random>
#include <sanitizer/allocator_interface.h>

using namespace dfops::test;
using dfops::runtime::Ref;

namespace {

constexpr int64_t kLarge = int64_t(1) << 40, kRounds = 5000;
/// A small part of what `kRounds` resources take.
constexpr int64_t kSlack = 64 << 10;
constexpr DfOpsType kPair[] = {kI64, kI64};
enum Number : uint8_t { kMutex, kVariable, kQueue, kBarrier };

int64_t liveBytes() {
  return int64_t(__sanitizer_get_current_allocated_bytes());
}

template <typename Handle>
Ref<Handle> member(DfOpsTask *task, Number number, int64_t index) {
  DfOpsValue found;
  EXPECT_EQ(
      dfopsFamilyMember(task, kSite, task->resources[number], index, &found),
      DFOPS_OK);
  return Ref<Handle>(static_cast<Handle *>(found.pointer));
}

std::vector<DfOpsResource> families() {
  std::vector<DfOpsResource> specs = {resource(DFOPS_MUTEX, "m"),
                                      resource(DFOPS_VARIABLE, "v", &kI64, 1),
                                      resource(DFOPS_QUEUE, "q", &kI64, 1),
                                      resource(DFOPS_BARRIER, "b", kPair, 2)};
  for (DfOpsResource &spec : specs)
    spec.indexed = 1;
  specs[kVariable].guard = kMutex;
  return specs;
}

struct FamilyTest : testing::Test {
  void run(const std::function<void(DfOpsTask *)> &body) {
    EXPECT_EQ(program.run([&](DfOpsTask *task) {
      body(task);
      return DFOPS_OK;
    }),
              DFOPS_OK);
  }

  /// Makes enough members that every idle one is freed.
  static void churn(DfOpsTask *task, Number number) {
    for (int64_t i = 0; i < 200; ++i)
      member<DfOpsObject>(task, number, -kLarge - i);
  }

  DfOpsHandle find(DfOpsResourceKind kind, const char *name, int64_t index) {
    DfOpsHandle found;
    EXPECT_FALSE(
        dfopsSessionFind(program.session, kind, nullptr, name, &index, &found));
    return found;
  }

  Program program{families()};
};

TEST_F(FamilyTest, TasksAgreeOnEachMemberWhileOthersAreFreed) {
  constexpr int64_t kTasks = 4;
  std::atomic<int64_t> numMeetings = 0;
  auto visitAll = [&](DfOpsTask *task, int64_t) {
    for (int64_t i = kLarge; i < kLarge + kRounds; ++i) {
      // Only the lock keeps the mutex alive.
      DfOpsMutex *lock = nullptr;
      {
        Ref<DfOpsMutex> mutex = member<DfOpsMutex>(task, kMutex, i);
        EXPECT_EQ(dfopsMutexLock(task, kSite, lock = mutex.get(), kNever),
                  DFOPS_OK);
      }
      auto variable = member<DfOpsVariable>(task, kVariable, i);
      DfOpsValue visits = {variable->initialized ? variable->bits + 1 : 1};
      dfopsVariableInitialize(variable.get(), &visits);
      if (visits.bits == kTasks)
        numMeetings += !dfopsVariableDestroy(task, kSite, variable.get(), 0);
      dfopsMutexUnlock(lock);
    }
    return DFOPS_OK;
  };
  run([&](DfOpsTask *task) { parallel(task, kTasks, visitAll); });
  EXPECT_EQ(numMeetings, kRounds);
}

TEST_F(FamilyTest, HeldMutexStaysHeldWithoutAHandle) {
  run([](DfOpsTask *task) {
    auto tryLock = [&] {
      return dfopsMutexLock(task, kSite,
                            member<DfOpsMutex>(task, kMutex, INT64_MIN).get(),
                            kPoll);
    };
    EXPECT_EQ(tryLock(), DFOPS_OK);
    churn(task, kMutex);
    EXPECT_EQ(tryLock(), DFOPS_DEADLINE_EXCEEDED);
    dfopsMutexUnlock(member<DfOpsMutex>(task, kMutex, INT64_MIN).get());
  });
}

TEST_F(FamilyTest, BarrierRemembersHowItWasClosed) {
  run([](DfOpsTask *task) {
    auto close = [&](int64_t index, bool cancelPending) {
      return dfopsBarrierClose(
          task, kSite, member<DfOpsBarrier>(task, kBarrier, index).get(),
          cancelPending);
    };
    EXPECT_EQ(close(INT64_MAX, false), DFOPS_OK);
    churn(task, kBarrier);
    EXPECT_EQ(close(INT64_MAX, false), DFOPS_CANCELLED);
    EXPECT_EQ(close(INT64_MAX, true), DFOPS_OK);
    churn(task, kBarrier);
    EXPECT_EQ(close(INT64_MAX, true), DFOPS_CANCELLED);
    EXPECT_EQ(close(INT64_MAX - 1, false), DFOPS_OK);
  });
}

TEST_F(FamilyTest, ReusedMemberKeepsNothingOfItsFormerIndex) {
  for (int64_t i = kLarge + 200; i > kLarge; --i) {
    DfOpsHandle queue = find(DFOPS_QUEUE, "q", i);
    ASSERT_EQ(program.record(dfopsHandleClose(&queue, 0, -1)), DFOPS_OK);
  }
  DfOpsHandle shorter = find(DFOPS_QUEUE, "q", -1);
  EXPECT_EQ(program.record(dfopsHandleClose(&shorter, 0, -1)), DFOPS_OK);
  EXPECT_EQ(program.record(dfopsHandleClose(&shorter, 0, -1)), DFOPS_CANCELLED);
  EXPECT_EQ(program.message, "queue \"q\"[-1] is already closed");
}

TEST_F(FamilyTest, HandlesOfTheHostKeepNoMemoryAndStayValid) {
  DfOpsHandle first = find(DFOPS_QUEUE, "q", kLarge);
  int64_t before = liveBytes();
  for (int64_t i = kLarge; i < kLarge + kRounds; ++i) {
    DfOpsHandle queue = find(DFOPS_QUEUE, "q", i),
                variable = find(DFOPS_VARIABLE, "v", i * -7);
    DLManagedTensor *value = nullptr;
    ASSERT_EQ(program.record(dfopsHandleClose(&queue, 0, -1)), DFOPS_OK);
    ASSERT_EQ(program.record(dfopsHandleRead(&variable, -1, &value)),
              DFOPS_FAILED_PRECONDITION);
  }
  EXPECT_LT(liveBytes() - before, kSlack);
  EXPECT_EQ(program.record(dfopsHandleClose(&first, 0, -1)), DFOPS_CANCELLED);
}

TEST_F(FamilyTest, DrainedMembersWithSmallIndicesGiveUpTheirBuffers) {
  constexpr int64_t kMembers = 400, kElements = 1024;
  Numbers numbers(kElements);
  std::iota(numbers.begin(), numbers.end(), 0);
  Tensor batch = vectorOf(numbers);
  auto fillAndDrain = [&](DfOpsTask *task, int64_t index) {
    DfOpsValue values[3] = {{.tensor = batch.get()}};
    auto queue = member<DfOpsQueue>(task, kQueue, index);
    dfopsQueueEnqueueMany(task, kSite, queue.get(), kNever, values);
    ASSERT_EQ(dfopsQueueDequeueMany(task, kSite, queue.get(), kElements, 0,
                                    kPoll, values),
              DFOPS_OK);
    EXPECT_EQ(numbersIn(values[0]), numbers);
    auto barrier = member<DfOpsBarrier>(task, kBarrier, index);
    dfopsBarrierInsertMany(task, kSite, barrier.get(), 0, batch.get(),
                           batch.get());
    ASSERT_EQ(dfopsBarrierTakeMany(task, kSite, barrier.get(), kElements,
                                   DFOPS_SKIP_INDICES | DFOPS_SKIP_KEYS, kPoll,
                                   values),
              DFOPS_OK);
    EXPECT_EQ(numbersIn(values[2]), numbers);
  };
  run([&](DfOpsTask *task) {
    int64_t before = 0;
    for (int64_t i = 0; i < 2 * kMembers; ++i) {
      before = i == kMembers ? liveBytes() : before;
      fillAndDrain(task, i);
    }
    EXPECT_LT(liveBytes() - before, kMembers * 2048);
    fillAndDrain(task, 0);
  });
}

TEST_F(FamilyTest, TextOfAnEventOutlivesItsResource) {
  DfOpsString subject = {};
  auto observe = [](void *context, const DfOpsEvent *event) {
    if (event->kind == DFOPS_EVENT_LOCKED)
      *static_cast<DfOpsString *>(context) = event->subject;
    return DFOPS_OK;
  };
  dfopsSessionObserve(program.session, observe, &subject);
  run([](DfOpsTask *task) {
    {
      Ref<DfOpsMutex> mutex = member<DfOpsMutex>(task, kMutex, 123456789);
      EXPECT_EQ(dfopsMutexLock(task, kSite, mutex.get(), kNever), DFOPS_OK);
      dfopsMutexUnlock(mutex.get());
    }
    churn(task, kMutex);
  });
  EXPECT_EQ(std::string(subject.data, subject.size), "mutex \"m\"[123456789]");
}

TEST(ResiduesTest, AgreesWithAnArrayAtBothEnds) {
  constexpr int64_t kCount = 12;
  std::mt19937 random(1);
  for (int64_t first : {INT64_MIN, -kCount / 2, INT64_MAX - (kCount - 1)}) {
    dfops::runtime::Residues residues;
    uint64_t expected[kCount] = {};
    for (int round = 0; round < 1000; ++round) {
      auto changed = int64_t(random() % kCount);
      residues.set(first + changed, expected[changed] = random() % 3);
      for (int64_t i = 0; i < kCount; ++i)
        ASSERT_EQ(residues.get(first + i), expected[i]);
    }
  }
}

} // namespace
