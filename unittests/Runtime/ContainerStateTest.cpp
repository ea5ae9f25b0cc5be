//===- ContainerStateTest.cpp - Containers across a checkpoint ------------===//

#include "../../lib/Runtime/Resources/Resource.h"
#include "../../lib/Runtime/Tasks/Scheduler.h"
#include "../../lib/Runtime/Tensor/Strings.h"
#include "DfOps/Runtime/Families/Accumulators.h"
#include "DfOps/Runtime/Families/Queues.h"
#include "DfOps/Runtime/Families/Staging.h"
#include "Harness.h"

using namespace dfops::runtime;
using namespace dfops::test;
using testing::ElementsAre;

namespace {

constexpr int64_t kAnySize = DFOPS_UNKNOWN_SIZE;
constexpr DfOpsType kVector = {DFOPS_I64, 1, &kAnySize};

template <DfOpsResourceKind kind, typename Handle>
struct Made {
  Made(std::vector<DfOpsType> givenTypes, Numbers givenSettings = {})
      : types(std::move(givenTypes)), settings(std::move(givenSettings)),
        spec(resource(kind, "r", types.data(), std::ssize(types))) {
    spec.numSettings = std::ssize(settings);
    spec.settings = settings.data();
    made = getResourceKind<kind>().create(spec, "r");
  }

  operator Handle *() { return reinterpret_cast<Handle *>(made->getHandle()); }
  State save() { return made->save(); }
  void load(const State &state) { made->prepareLoad(state)(); }

  std::vector<DfOpsType> types;
  Numbers settings;
  DfOpsResource spec;
  std::unique_ptr<Resource> made;
};
using Queue = Made<DFOPS_QUEUE, DfOpsQueue>;
using Barrier = Made<DFOPS_BARRIER, DfOpsBarrier>;
using Accumulator = Made<DFOPS_ACCUMULATOR, DfOpsAccumulator>;
using Staging = Made<DFOPS_STAGING, DfOpsStaging>;

void put(DfOpsTask *task, DfOpsQueue *queue, const Numbers &numbers) {
  Tensor batch = vectorOf(numbers);
  DfOpsValue value = {.tensor = batch.get()};
  EXPECT_EQ(dfopsQueueEnqueueMany(task, kSite, queue, kNever, &value),
            DFOPS_OK);
}

/// Empty if it fails.
Numbers get(DfOpsTask *task, DfOpsQueue *queue, int64_t count,
            int64_t deadline = kPoll) {
  DfOpsValue batch;
  return dfopsQueueDequeueMany(task, kSite, queue, count, false, deadline,
                               &batch)
             ? Numbers()
             : numbersIn(batch);
}

DfOpsStatus insert(DfOpsTask *task, DfOpsBarrier *barrier, int64_t component,
                   const Numbers &keys, const Numbers &values) {
  return dfopsBarrierInsertMany(task, kSite, barrier, component,
                                vectorOf(keys).get(), vectorOf(values).get());
}

Tensor floatsOf(std::vector<double> numbers) {
  Tensor tensor = vectorOf(Numbers(numbers.size()));
  std::ranges::copy(numbers, elementsOf<double>(*tensor).begin());
  return tensor;
}

/// Runs `action` once another task is parked in `body`.
void whileParked(DfOpsTask *task, const std::function<void(DfOpsTask *)> &body,
                 const std::function<void()> &action) {
  DfOpsTask *child = spawn(task, [&](DfOpsTask *self) {
    body(self);
    return DFOPS_OK;
  });
  Task *parked = &Task::from(child);
  while (!parked->scheduler.isParked(*parked))
    std::this_thread::yield();
  action();
  EXPECT_EQ(join(task, child), DFOPS_OK);
}

/// Each part in turn is missing, empty and absurd. A load may take the last
/// two, and the sanitizers judge what it does then.
void damageEachPart(Resource &resource) {
  const State whole = resource.save();
  ASSERT_FALSE(whole.empty());
  for (const auto &[damaged, part] : whole.parts) {
    State state;
    for (const auto &[name, other] : whole.parts)
      if (name != damaged)
        state.add(name, other.dtype, retainTensor(other.tensor.get()));
    EXPECT_THROW(resource.prepareLoad(state), Failure) << damaged;
    for (int64_t number : {int64_t(-1), int64_t(7), INT64_MAX}) {
      for (int64_t size : {int64_t(0), numElements(*part.tensor)}) {
        part.tensor->rank ? state.addNumbers(damaged, Numbers(size, number))
                          : state.addNumber(damaged, number);
        try {
          resource.prepareLoad(state);
        } catch (const Failure &failure) {
          EXPECT_EQ(failure.code, DFOPS_INVALID_ARGUMENT) << failure.message;
        }
      }
    }
  }
}

struct ContainerStateTest : testing::Test {
  void run(const std::function<void(DfOpsTask *)> &body) {
    EXPECT_EQ(program.run([&](DfOpsTask *task) {
      body(task);
      return DFOPS_OK;
    }),
              DFOPS_OK);
  }
  Program program{{}};
};

TEST_F(ContainerStateTest, EachKindOfQueueGoesOnInTheSameOrder) {
  for (const Numbers &settings :
       {Numbers{}, Numbers{DFOPS_BY_PRIORITY}, Numbers{DFOPS_SHUFFLED, 2, 1, 2},
        Numbers{DFOPS_SHUFFLED, 2, 0, 0}}) {
    Queue original({kI64}, settings), copy({kI64}, settings);
    run([&](DfOpsTask *task) {
      put(task, original, {5, 3, 9, 1, 7, 8, 2, 6, 4});
      EXPECT_EQ(get(task, original, 3).size(), 3U);
      Numbers first;
      whileParked(
          task,
          [&](DfOpsTask *self) { first = get(self, original, 8, kNever); },
          [&] {
            copy.load(original.save());
            put(task, original, {0, 10, 11, 12});
          });
      EXPECT_EQ(dfopsQueueSize(copy), 6);
      put(task, copy, {0, 10, 11, 12});
      EXPECT_EQ(first.size(), 8U);
      EXPECT_EQ(get(task, copy, 8), first);
    });
    damageEachPart(*copy.made);
  }
}

TEST_F(ContainerStateTest, ALoadServesAWaitingDequeueAndAnEmptyOneReopens) {
  Queue original({kI64}), copy({kI64});
  run([&](DfOpsTask *task) {
    put(task, original, {1, 2, 3});
    EXPECT_EQ(dfopsQueueClose(task, kSite, original, false, kNever), DFOPS_OK);
    whileParked(
        task,
        [&](DfOpsTask *self) {
          EXPECT_THAT(get(self, copy, 2, kNever), ElementsAre(1, 2));
        },
        [&] { copy.load(original.save()); });
  });
  EXPECT_TRUE(dfopsQueueIsClosed(copy));
  copy.load({});
  EXPECT_TRUE(copy.save().empty());
  EXPECT_THROW(Queue({kI64}, {DFOPS_BY_PRIORITY}).load(original.save()),
               Failure);
  EXPECT_THROW(Queue({kVector}).load(original.save()), Failure);
}

TEST_F(ContainerStateTest, StringsAndShapesOfAQueueAreKept) {
  const DfOpsType anyStrings = {DFOPS_STRING, kAnySize, nullptr};
  Queue original({kVector, anyStrings}), copy({kVector, anyStrings});
  const std::vector<Numbers> shapes = {{2, 1}, {0}, {}};
  auto spell = [](int64_t i) { return std::string(i + 1, 'x'); };
  run([&](DfOpsTask *task) {
    for (const Numbers &shape : shapes) {
      Tensor numbers = vectorOf(shape);
      TensorRef strings = makeStrings(shape, spell);
      DfOpsValue values[] = {{.tensor = numbers.get()},
                             {.tensor = strings.get()}};
      EXPECT_EQ(dfopsQueueEnqueue(task, kSite, original, kNever, values),
                DFOPS_OK);
    }
    damageEachPart(*original.made);
    copy.load(original.save());
    for (const Numbers &shape : shapes) {
      DfOpsValue values[2];
      ASSERT_EQ(dfopsQueueDequeue(task, kSite, copy, kPoll, values), DFOPS_OK);
      EXPECT_EQ(numbersIn(values[0]), shape);
      Tensor strings(values[1].tensor);
      ASSERT_TRUE(sameShape(shapeOf(*strings), shape));
      for (int64_t i = 0; i < numElements(shape); ++i)
        EXPECT_EQ(Strings(*strings)[i], spell(i));
    }
  });
  EXPECT_THROW(Queue({kVector}).load(original.save()), Failure);
}

TEST_F(ContainerStateTest, ABarrierKeepsItsOrderIndicesAndIncompleteKeys) {
  Barrier original({kI64, kI64, kI64}), copy({kI64, kI64, kI64});
  run([&](DfOpsTask *task) {
    auto expectTaken = [&](DfOpsTask *self, const std::vector<Numbers> &all) {
      DfOpsValue taken[4];
      ASSERT_EQ(dfopsBarrierTakeMany(self, kSite, copy, std::ssize(all[0]), 0,
                                     kNever, taken),
                DFOPS_OK);
      for (size_t i = 0; i < all.size(); ++i)
        EXPECT_EQ(numbersIn(taken[i]), all[i]);
    };
    // Key 7 completes late, and key 8 is both ready and incomplete.
    insert(task, original, 0, {7, 8}, {70, 80});
    insert(task, original, 1, {8, 7}, {81, 71});
    insert(task, original, 1, {8}, {83});
    damageEachPart(*original.made);
    whileParked(
        task,
        [&](DfOpsTask *self) {
          expectTaken(self,
                      {{INT64_MIN, INT64_MIN}, {7, 8}, {70, 80}, {71, 81}});
        },
        [&] { copy.load(original.save()); });
    insert(task, copy, 1, {9}, {91});
    insert(task, copy, 0, {9, 8}, {90, 82});
    expectTaken(task,
                {{INT64_MIN + 1, INT64_MIN + 2}, {8, 9}, {82, 90}, {83, 91}});
    EXPECT_EQ(dfopsBarrierClose(task, kSite, original, false), DFOPS_OK);
    copy.load(original.save());
    EXPECT_EQ(insert(task, copy, 0, {1}, {1}), DFOPS_CANCELLED);
  });
}

TEST_F(ContainerStateTest, AnAccumulatorKeepsItsStepAndTheCountOfEachRow) {
  const DfOpsType floats = {DFOPS_F64, 1, &kAnySize};
  Accumulator original({floats}, {1, 0}), copy({floats}, {1, 0});
  run([&](DfOpsTask *task) {
    auto add = [&](DfOpsAccumulator *to, int64_t step, const Numbers &indices,
                   std::vector<double> rows) {
      EXPECT_EQ(dfopsAccumulateRows(task, kSite, to, step,
                                    vectorOf(indices).get(),
                                    floatsOf(std::move(rows)).get(), nullptr),
                DFOPS_OK);
    };
    dfopsAccumulatorSetStep(original, 5);
    add(original, 5, {1, 4}, {1, 2});
    add(original, 5, {4}, {4});
    damageEachPart(*original.made);
    whileParked(
        task,
        [&](DfOpsTask *self) {
          DfOpsValue taken[3];
          ASSERT_EQ(dfopsAccumulatorTake(self, kSite, copy, 2, kNever, taken),
                    DFOPS_OK);
          EXPECT_THAT(numbersIn(taken[0]), ElementsAre(1, 4));
          EXPECT_EQ(numbersIn(taken[1]),
                    numbersIn({.tensor = floatsOf({1, 3}).release()}));
          EXPECT_THAT(numbersIn(taken[2]), ElementsAre(-1));
        },
        [&] { copy.load(original.save()); });
    add(copy, 5, {0}, {1});
    add(copy, 6, {0}, {1});
    EXPECT_EQ(dfopsAccumulatorSize(copy), 1);
  });
  EXPECT_THROW(Accumulator({floats}, {0, 0}).load(original.save()), Failure);
}

TEST_F(ContainerStateTest, ASavedSumDoesNotChangeWithTheAccumulator) {
  Accumulator dense({{DFOPS_F64, 1, &kAnySize}}, {0, 1});
  run([&](DfOpsTask *task) {
    EXPECT_EQ(dfopsAccumulate(task, kSite, dense, 0, floatsOf({2}).get()),
              DFOPS_OK);
    State saved = dense.save();
    EXPECT_EQ(dfopsAccumulate(task, kSite, dense, 0, floatsOf({3}).get()),
              DFOPS_OK);
    dense.load(saved);
    DfOpsValue sum;
    ASSERT_EQ(dfopsAccumulatorTake(task, kSite, dense, 1, kPoll, &sum),
              DFOPS_OK);
    EXPECT_EQ(elementsOf<double>(*Tensor(sum.tensor))[0], 2);
  });
}

TEST_F(ContainerStateTest, AStagingAreaKeepsPartsOfElementsAndItsBytes) {
  Staging original({kI64, kVector}, {40}), copy({kI64, kVector}, {40});
  run([&](DfOpsTask *task) {
    Tensor pair = vectorOf({1, 2});
    const DfOpsValue values[] = {{.bits = 9}, {.tensor = pair.get()}};
    auto stage = [&](DfOpsStaging *to, int64_t key, const char *components) {
      return dfopsStagingPut(task, kSite, to, DFOPS_BY_KEY, key, components,
                             kPoll, values + (*components == '0'));
    };
    EXPECT_EQ(stage(original, 3, "11"), DFOPS_OK);
    EXPECT_EQ(stage(original, 4, "01"), DFOPS_OK);
    damageEachPart(*original.made);
    whileParked(
        task,
        [&](DfOpsTask *self) {
          DfOpsValue seen[3];
          ASSERT_EQ(dfopsStagingGet(self, kSite, copy, DFOPS_BY_POSITION, 0,
                                    "11",
                                    /*removes=*/false, kNever, seen),
                    DFOPS_OK);
          EXPECT_EQ(seen[0].bits, 3);
          EXPECT_EQ(seen[1].bits, 9);
          EXPECT_THAT(numbersIn(seen[2]), ElementsAre(1, 2));
        },
        [&] { copy.load(original.save()); });
    EXPECT_EQ(dfopsStagingIncompleteSize(copy), 1);
    EXPECT_EQ(stage(copy, 4, "10"), DFOPS_DEADLINE_EXCEEDED);
  });
}

} // namespace
