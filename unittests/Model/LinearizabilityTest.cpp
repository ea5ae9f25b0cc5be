//===- LinearizabilityTest.cpp - Compiled ops against plain models --------===//

#include "Histories.h"

#include <array>
#include <map>
#include <optional>
#include <utility>

using namespace dfops::test;

namespace {

Outcome ok(int64_t value) { return {DFOPS_OK, value}; }

/// Removes the first numbers, and spells them as `digits` does.
Outcome removeFirst(std::vector<int64_t> &numbers, size_t count) {
  int64_t digits = 0;
  for (size_t i = 0; i < count; ++i)
    digits = digits * 1000 + numbers[i];
  numbers.erase(numbers.begin(), numbers.begin() + ptrdiff_t(count));
  return ok(digits);
}

using Variable = std::optional<int64_t>;

Outcome assign(Variable &v, int64_t a) { return ok(*(v = a)); }

const Operation<Variable> kAssign = {"assign", assign};
const Operation<Variable> kFetchAdd = {
    "fetch_add", [](Variable &v, int64_t a) {
      return v ? ok(*std::exchange(v, *v + a)) : Outcome{DFOPS_NOT_FOUND};
    }};

TEST(LinearizabilityTest, SearchRefusesALostUpdateAndAStaleOrder) {
  auto history = [](int64_t secondStart, int64_t first, int64_t second) {
    return History<Variable>{{{&kFetchAdd, 1, 0, 1, 3, ok(first)}},
                             {{&kFetchAdd, 1, 0, secondStart, 5, ok(second)}}};
  };
  EXPECT_TRUE(isLinearizable<Variable>(history(2, 1, 0), 0, {0, 0}));
  EXPECT_FALSE(isLinearizable<Variable>(history(2, 0, 0), 0, {0, 0}));
  EXPECT_FALSE(isLinearizable<Variable>(history(4, 1, 0), 0, {0, 0}));
}

TEST(LinearizabilityTest, ScalarsAndCounters) {
  checkHistories<Variable>(
      {kAssign,
       kFetchAdd,
       {"read",
        [](Variable &v, int64_t) {
          return v ? ok(*v) : Outcome{DFOPS_FAILED_PRECONDITION};
        }},
       {"count_up_to",
        [](Variable &v, int64_t limit) {
          return !v            ? Outcome{DFOPS_NOT_FOUND}
                 : *v >= limit ? Outcome{DFOPS_OUT_OF_RANGE}
                               : ok((*v)++);
        }},
       {"destroy", [](Variable &v, int64_t a) {
          return std::exchange(v, {}) ? ok(a) : Outcome{DFOPS_NOT_FOUND};
        }}});
}

TEST(LinearizabilityTest, Tensors) {
  checkHistories<Variable>(
      {{"assign_vector", assign},
       {"add_vector",
        [](Variable &v, int64_t a) {
          return v ? (*v += a, ok(a)) : Outcome{DFOPS_NOT_FOUND};
        }},
       {"read_vector", [](Variable &v, int64_t) {
          return v ? ok(*v * 1001) : Outcome{DFOPS_FAILED_PRECONDITION};
        }}});
}

struct Queue {
  Outcome add(size_t copies, int64_t value, size_t capacity) {
    if (closed)
      return {DFOPS_CANCELLED};
    if (elements.size() == capacity)
      return kWouldBlock;
    elements.insert(elements.end(), copies, value);
    return ok(value);
  }

  Outcome remove(size_t count, bool upTo) {
    if (elements.size() < count && !closed)
      return kWouldBlock;
    if (elements.size() < (upTo ? 1 : count))
      return {DFOPS_OUT_OF_RANGE};
    return removeFirst(elements, std::min(count, elements.size()));
  }

  static Outcome close(Queue &q, int64_t a) {
    return std::exchange(q.closed, true) ? Outcome{DFOPS_CANCELLED} : ok(a);
  }

  std::vector<int64_t> elements;
  bool closed = false;
};

TEST(LinearizabilityTest, BoundedQueues) {
  Operation<Queue> enqueue = {"enqueue",
                              [](Queue &q, int64_t a) {
                                return q.add(1, a, 2);
                              }},
                   dequeue = {"dequeue", [](Queue &q, int64_t) {
                                return q.remove(1, false);
                              }};
  checkHistories<Queue>(
      {enqueue,
       enqueue,
       enqueue,
       enqueue,
       enqueue,
       dequeue,
       dequeue,
       dequeue,
       dequeue,
       {"size", [](Queue &q, int64_t) { return ok(std::ssize(q.elements)); }},
       {"close", Queue::close, /*waitsInLine=*/true},
       {"close_cancelling",
        [](Queue &q, int64_t a) { return q.closed = true, ok(a); }}});
}

TEST(LinearizabilityTest, QueueBatches) {
  Operation<Queue> enqueue = {"enqueue_twice",
                              [](Queue &q, int64_t a) {
                                return q.add(2, a, SIZE_MAX);
                              }},
                   many = {"dequeue_many",
                           [](Queue &q, int64_t n) {
                             return q.remove(n, false);
                           },
                           /*waitsInLine=*/true},
                   upTo = {
                       "dequeue_up_to",
                       [](Queue &q, int64_t n) { return q.remove(n, true); },
                       /*waitsInLine=*/true};
  checkHistories<Queue>({enqueue,
                         enqueue,
                         enqueue,
                         enqueue,
                         many,
                         many,
                         upTo,
                         upTo,
                         {"close_unbounded", Queue::close}});
}

struct TwoSlots {
  template <int side>
  static Outcome put(TwoSlots &two, int64_t a) {
    return two.slots[side] ? kWouldBlock : (two.slots[side] = a, ok(side));
  }
  template <int side>
  static Outcome take(TwoSlots &two, int64_t) {
    Variable old = std::exchange(two.slots[side], {});
    return old ? ok(*old * 10 + side) : kWouldBlock;
  }

  std::array<Variable, 2> slots;
};

// A sleep that is over may win against any case.
TEST(LinearizabilityTest, Selects) {
  checkHistories<TwoSlots>({{"enqueue_either", TwoSlots::put<0>,
                             /*waitsInLine=*/true, TwoSlots::put<1>},
                            {"dequeue_either", TwoSlots::take<0>,
                             /*waitsInLine=*/true, TwoSlots::take<1>}});
}

TEST(LinearizabilityTest, SharedLocks) {
  Operation<Variable> read = {"read_pair",
                              [](Variable &v, int64_t) {
                                return v ? ok(*v * 11)
                                         : Outcome{DFOPS_FAILED_PRECONDITION};
                              },
                              /*waitsInLine=*/true};
  checkHistories<Variable>(
      {{"write_pair", assign, /*waitsInLine=*/true}, read, read});
}

struct Barrier {
  template <int component>
  static Outcome insert(Barrier &b, int64_t key) {
    auto found = b.incomplete.find(key);
    if (b.cancelled || (b.closed && found == b.incomplete.end()))
      return {DFOPS_CANCELLED};
    if (found == b.incomplete.end()) {
      b.incomplete[key] = {component, b.nextAge++};
      return ok(key);
    }
    if (found->second.component == component)
      return {DFOPS_INVALID_ARGUMENT};
    b.readyByAge[found->second.age] = key;
    b.incomplete.erase(found);
    return ok(key);
  }

  template <bool allowsSmallBatch>
  static Outcome take(Barrier &b, int64_t wanted) {
    int64_t ready = std::ssize(b.readyByAge);
    if (b.closed &&
        (allowsSmallBatch ? ready == 0
                          : ready + std::ssize(b.incomplete) < wanted))
      return {DFOPS_OUT_OF_RANGE};
    if (ready < wanted && !(b.closed && allowsSmallBatch))
      return kWouldBlock;
    std::vector<int64_t> keys;
    while (std::ssize(keys) < std::min(ready, wanted))
      keys.push_back(b.readyByAge.extract(b.readyByAge.begin()).mapped());
    return removeFirst(keys, keys.size());
  }

  template <bool cancels>
  static Outcome close(Barrier &b, int64_t a) {
    if (b.cancelled || (b.closed && !cancels))
      return {DFOPS_CANCELLED};
    b.closed = true;
    if ((b.cancelled = cancels))
      b.incomplete.clear();
    return ok(a);
  }

  struct Half {
    int component, age;
  };
  std::map<int64_t, Half> incomplete;
  std::map<int, int64_t> readyByAge;
  int nextAge = 0;
  bool closed = false, cancelled = false;
};

TEST(LinearizabilityTest, Barriers) {
  std::vector<Operation<Barrier>> operations = {
      {"take", Barrier::take<false>},
      {"take", Barrier::take<false>},
      {"take_small", Barrier::take<true>},
      {"incomplete",
       [](Barrier &b, int64_t) { return ok(std::ssize(b.incomplete)); }},
      {"close_barrier", Barrier::close<false>},
      {"cancel_barrier", Barrier::close<true>}};
  operations.insert(operations.end(), 7, {"insert0", Barrier::insert<0>});
  operations.insert(operations.end(), 7, {"insert1", Barrier::insert<1>});
  checkHistories(operations);
}

} // namespace
