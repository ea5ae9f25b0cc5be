//===- BarrierTest.cpp - The barrier against a plain model ----------------===//

#include "Harness.h"

#include <atomic>
#include <map>
#include <random>

using namespace dfops::test;

namespace {

constexpr DfOpsType kTypes[] = {kI64, kI64, kI64};

DfOpsStatus insert(DfOpsTask *task, int64_t component, const Numbers &keys) {
  Numbers values = keys;
  for (int64_t &value : values)
    value = 2 * value + component;
  return dfopsBarrierInsertMany(task, kSite, handle<DfOpsBarrier>(task),
                                component, vectorOf(keys).get(),
                                vectorOf(values).get());
}

/// Gives each key with its index, having checked its components.
DfOpsStatus take(DfOpsTask *task, int64_t count,
                 std::vector<std::pair<int64_t, int64_t>> &taken) {
  DfOpsValue results[4];
  if (DfOpsStatus status =
          dfopsBarrierTakeMany(task, kSite, handle<DfOpsBarrier>(task), count,
                               /*flags=*/0, kNever, results))
    return status;
  Numbers indices = numbersIn(results[0]), keys = numbersIn(results[1]),
          left = numbersIn(results[2]), right = numbersIn(results[3]);
  for (size_t i = 0; i < keys.size(); ++i) {
    EXPECT_EQ(left[i], 2 * keys[i]);
    EXPECT_EQ(right[i], 2 * keys[i] + 1);
    taken.emplace_back(keys[i], indices[i]);
  }
  return DFOPS_OK;
}

struct Model {
  struct Tuple {
    int64_t age, index, component;
  };

  bool insert(int64_t component, const Numbers &keys) {
    Model next = *this;
    for (int64_t key : keys) {
      auto [entry, isNew] =
          next.incomplete.try_emplace(key, Tuple{next.age++, index, component});
      if (isNew) {
        next.index = index + 1;
        continue;
      }
      if (entry->second.component == component)
        return false;
      next.ready[entry->second.age] = {key, entry->second.index};
      next.incomplete.erase(entry);
    }
    *this = next;
    return true;
  }

  int64_t age = 0, index = INT64_MIN;
  std::map<int64_t, Tuple> incomplete;
  std::map<int64_t, std::pair<int64_t, int64_t>> ready;
};

struct BarrierTest : testing::Test {
  Program program{{resource(DFOPS_BARRIER, "b", kTypes, 3)}};
};

TEST_F(BarrierTest, AgreesWithTheModelThroughFailedInserts) {
  std::mt19937 random(1);
  Model model;
  auto body = [&](DfOpsTask *task) {
    for (int step = 0; step < 5000 && !HasFailure(); ++step) {
      Numbers keys(random() % 5);
      std::ranges::generate(keys, [&] { return random() % 200; });
      int64_t component = int64_t(random() % 2);
      EXPECT_EQ(insert(task, component, keys), model.insert(component, keys)
                                                   ? DFOPS_OK
                                                   : DFOPS_INVALID_ARGUMENT);
      EXPECT_EQ(dfopsBarrierIncompleteSize(handle<DfOpsBarrier>(task)),
                std::ssize(model.incomplete));
      if (random() % 8)
        continue;
      std::vector<std::pair<int64_t, int64_t>> taken, expected;
      while (!model.ready.empty() && random() % 6)
        expected.push_back(model.ready.extract(model.ready.begin()).mapped());
      EXPECT_EQ(take(task, std::ssize(expected), taken), DFOPS_OK);
      EXPECT_EQ(taken, expected);
    }
    return DFOPS_OK;
  };
  EXPECT_EQ(program.run(body), DFOPS_OK);
}

TEST_F(BarrierTest, ConcurrentTakersGetEachKeyOnce) {
  constexpr int64_t kKeys = 3000;
  std::vector<std::atomic<int>> timesTaken(kKeys);
  auto work = [&](DfOpsTask *task, int64_t role) {
    DfOpsStatus status = DFOPS_OK;
    std::vector<std::pair<int64_t, int64_t>> taken;
    for (int64_t i = 0;
         i < (role < 2 ? kKeys : kKeys / 6) && status == DFOPS_OK; ++i)
      status = role < 2 ? insert(task, role, {i}) : take(task, 2, taken);
    for (auto [key, index] : taken)
      ++timesTaken[key];
    return status;
  };
  ASSERT_EQ(
      program.run([&](DfOpsTask *task) { return parallel(task, 5, work); }),
      DFOPS_OK)
      << program.message;
  EXPECT_EQ(std::count(timesTaken.begin(), timesTaken.end(), 1), kKeys);
}

} // namespace
