//===- QueueTest.cpp - Order, batches and closing -------------------------===//

#include "Harness.h"

#include <numeric>

using namespace dfops::test;
using testing::ElementsAre;

namespace {

DfOpsStatus put(DfOpsTask *task, const Numbers &numbers,
                int64_t deadline = kNever) {
  Tensor batch = vectorOf(numbers);
  DfOpsValue value = {.tensor = batch.get()};
  return dfopsQueueEnqueueMany(task, kSite, handle<DfOpsQueue>(task), deadline,
                               &value);
}

DfOpsStatus get(DfOpsTask *task, int64_t count, Numbers &numbers,
                bool upTo = false, int64_t deadline = kNever) {
  DfOpsValue batch;
  DfOpsStatus status = dfopsQueueDequeueMany(
      task, kSite, handle<DfOpsQueue>(task), count, upTo, deadline, &batch);
  if (status == DFOPS_OK)
    numbers = numbersIn(batch);
  return status;
}

struct QueueTest : testing::Test {
  Program program{{resource(DFOPS_QUEUE, "q", &kI64, 1, /*capacity=*/3)}};
};

TEST_F(QueueTest, BatchesLargerThanTheQueueDoNotInterleave) {
  constexpr int64_t kPairs = 4, kBatch = 7, kRounds = 200;
  std::vector<Numbers> firsts(kPairs);
  auto work = [&](DfOpsTask *task, int64_t index) {
    for (int64_t round = 0; round < kRounds; ++round) {
      Numbers batch(kBatch);
      std::iota(batch.begin(), batch.end(), (index * kRounds + round) * kBatch);
      if (DfOpsStatus status =
              index < kPairs ? put(task, batch) : get(task, kBatch, batch))
        return status;
      for (int64_t i = 0; i < kBatch; ++i)
        EXPECT_EQ(batch[i], batch[0] + i);
      if (index >= kPairs)
        firsts[index - kPairs].push_back(batch[0] / kBatch);
    }
    return DFOPS_OK;
  };
  ASSERT_EQ(program.run([&](DfOpsTask *task) {
    return parallel(task, 2 * kPairs, work);
  }),
            DFOPS_OK)
      << program.message;
  Numbers all, expected(kPairs * kRounds);
  for (const Numbers &some : firsts)
    all.insert(all.end(), some.begin(), some.end());
  std::ranges::sort(all);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(all, expected);
}

TEST_F(QueueTest, CancelledDequeueConsumesNothing) {
  Numbers left;
  auto body = [&](DfOpsTask *task) {
    DfOpsTask *greedy = spawn(task, [](DfOpsTask *child) {
      Numbers never;
      return get(child, 100, never);
    });
    // This returns only once the child has made room by gathering.
    EXPECT_EQ(put(task, {1, 2, 3, 4, 5}), DFOPS_OK);
    dfopsTaskDrop(task, greedy);
    EXPECT_EQ(put(task, {6}, kPoll), DFOPS_DEADLINE_EXCEEDED);
    return get(task, 5, left);
  };
  ASSERT_EQ(program.run(body), DFOPS_OK) << program.message;
  EXPECT_THAT(left, ElementsAre(1, 2, 3, 4, 5));
}

TEST_F(QueueTest, PlainCloseWaitsBehindABlockedEnqueue) {
  Numbers all;
  auto body = [&](DfOpsTask *task) {
    auto *queue = handle<DfOpsQueue>(task);
    DfOpsTask *producer = spawn(
        task, [](DfOpsTask *child) { return put(child, {1, 2, 3, 4, 5}); });
    while (dfopsQueueSize(queue) < 3)
      std::this_thread::yield();
    EXPECT_EQ(dfopsQueueClose(task, kSite, queue, false, kPoll),
              DFOPS_DEADLINE_EXCEEDED);
    DfOpsTask *closer = spawn(task, [=](DfOpsTask *child) {
      return dfopsQueueClose(child, kSite, queue, false, kNever);
    });
    EXPECT_EQ(get(task, 100, all, /*upTo=*/true), DFOPS_OK);
    EXPECT_EQ(join(task, producer), DFOPS_OK);
    return join(task, closer);
  };
  ASSERT_EQ(program.run(body), DFOPS_OK) << program.message;
  EXPECT_THAT(all, ElementsAre(1, 2, 3, 4, 5));
}

} // namespace
