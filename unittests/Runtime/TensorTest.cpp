//===- TensorTest.cpp - When tensors are copied ---------------------------===//

#include "Harness.h"

using namespace dfops::test;
using testing::ElementsAre;

namespace {

constexpr int64_t kAnyLength = DFOPS_UNKNOWN_SIZE;
constexpr DfOpsType kVector = {DFOPS_I64, 1, &kAnyLength};

DfOpsValue read(DfOpsTask *task) {
  DfOpsValue snapshot;
  EXPECT_EQ(
      dfopsVariableRead(task, kSite, handle<DfOpsVariable>(task), &snapshot),
      DFOPS_OK);
  return snapshot;
}

DfOpsStatus add(DfOpsTask *task, const Numbers &numbers) {
  return dfopsVariableUpdate(task, kSite, handle<DfOpsVariable>(task),
                             DFOPS_COMBINE_ADD, vectorOf(numbers).get());
}

DfOpsStatus assign(DfOpsTask *task, const Numbers &numbers) {
  return dfopsVariableAssign(task, kSite, handle<DfOpsVariable>(task),
                             vectorOf(numbers).get(), false);
}

struct TensorTest : testing::Test {
  Program program{{resource(DFOPS_VARIABLE, "v", &kVector, 1)}};
};

TEST_F(TensorTest, UpdateCopiesOnlyWhileASnapshotLives) {
  program.run([](DfOpsTask *task) {
    assign(task, {1, 2});
    void *storage = Tensor(read(task).tensor)->data;
    add(task, {10, 10});
    DfOpsValue snapshot = read(task);
    EXPECT_EQ(snapshot.tensor->data, storage);
    add(task, {10, 10});
    EXPECT_THAT(numbersIn(snapshot), ElementsAre(11, 12));
    EXPECT_THAT(numbersIn(read(task)), ElementsAre(21, 22));
    return DFOPS_OK;
  });
}

TEST_F(TensorTest, FreezeCopiesOnlyWhatSomebodyMayStillWrite) {
  program.run([](DfOpsTask *task) {
    DfOpsValue size = {4}, writable, frozen;
    dfopsAllocate(task, kSite, 8, 1, &size, &writable);
    void *storage = writable.tensor->data;
    dfopsRetain(&writable.tensor->object);
    dfopsFreeze(task, kSite, writable.tensor, &frozen);
    EXPECT_NE(Tensor(frozen.tensor)->data, storage);
    dfopsFreeze(task, kSite, writable.tensor, &frozen);
    EXPECT_EQ(Tensor(frozen.tensor)->data, storage);
    return DFOPS_OK;
  });
}

TEST_F(TensorTest, SnapshotsAreNeverTorn) {
  auto work = [](DfOpsTask *task, int64_t index) {
    for (int i = 0; i < 2000; ++i) {
      if (index % 2) {
        add(task, Numbers(64, 1));
        continue;
      }
      Numbers seen = numbersIn(read(task));
      EXPECT_EQ(seen.front(), seen.back());
    }
    return DFOPS_OK;
  };
  program.run([&](DfOpsTask *task) {
    assign(task, Numbers(64));
    EXPECT_EQ(parallel(task, 4, work), DFOPS_OK);
    EXPECT_EQ(numbersIn(read(task)), Numbers(64, 4000));
    return DFOPS_OK;
  });
}

TEST_F(TensorTest, SizeThatOverflowsIsExhaustion) {
  DfOpsValue dims[] = {{int64_t(1) << 32}, {int64_t(1) << 32}}, result;
  EXPECT_EQ(program.run([&](DfOpsTask *task) {
    return dfopsAllocate(task, kSite, 4, 2, dims, &result);
  }),
            DFOPS_RESOURCE_EXHAUSTED);
}

} // namespace
