//===- Search.cpp - All distinct orders of a small program ----------------===//

#include "Search.h"

#include "../Support/Failure.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <numeric>

using namespace dfops::runtime;

void Footprint::add(const void *subject) {
  if (std::count(subjects.begin(), subjects.begin() + count, subject))
    return;
  if (subject && count < subjects.size())
    subjects[count++] = subject;
  else
    isEverything = true;
}

bool Footprint::conflictsWith(const Footprint &other) const {
  if (isEverything || other.isEverything)
    return true;
  const auto *end = subjects.begin() + count;
  return (changes || other.changes) &&
         std::find_first_of(subjects.begin(), end, other.subjects.begin(),
                            other.subjects.begin() + other.count) != end;
}

DfOpsSearch::DfOpsSearch() {
  // A run cannot allocate where it chooses.
  choices.reserve(kMostMoves);
  moves.reserve(kMostMoves);
}

void DfOpsSearch::reverse(size_t earlier, size_t later) {
  // The tasks that can begin the moves which do not depend on the earlier one.
  int racer = moves[earlier].task;
  TaskSet seen = 0, initials = 0;
  std::array<size_t, kMostSearchedTasks> firstMove;
  for (size_t at = earlier + 1; at <= later; ++at) {
    const Move &move = moves[at];
    TaskSet bit = TaskSet(1) << move.task;
    if (seen & bit || (at != later && move.clock[racer] > earlier))
      continue;
    bool isInitial = true;
    for (TaskSet others = seen; others; others &= others - 1)
      isInitial &= move.clock[std::countr_zero(others)] <=
                   firstMove[std::countr_zero(others)];
    seen |= bit;
    firstMove[move.task] = at;
    initials |= isInitial ? bit : 0;
  }
  Choice &choice = choices[earlier];
  if (initials & (choice.wanted | choice.asleep))
    return;
  TaskSet able = initials & choice.enabled, useful = able & ~choice.spinning;
  state.cutsSpins |= able && !useful;
  choice.wanted |= able ? useful & -useful : choice.enabled & ~choice.spinning;
}

DfOpsSearchState DfOpsSearch::advance() {
  choices.resize(std::min(choices.size(), moves.size()), {});
  moves.clear();
  for (; !choices.empty(); choices.pop_back()) {
    Choice &last = choices.back();
    if (++last.draw < last.numDraws)
      break;
    last.tried |= TaskSet(1) << last.task;
    if (TaskSet left = last.wanted & ~last.tried & ~last.asleep) {
      last.task = std::countr_zero(left);
      last.draw = 0;
      last.numDraws = 1;
      break;
    }
  }
  firstNew = choices.empty() ? 0 : choices.size() - 1;
  state.isOver = choices.empty() || state.problem;
  DfOpsSearchState ended = state;
  state.wasDistinct = true;
  return ended;
}

/// Breadth first. A task that gets the turn keeps it for as long as it can,
/// which never adds a switch.
std::vector<size_t> DfOpsSearch::findFewestSwitches() const {
  constexpr size_t kMostPrefixes = 64;
  std::array<std::vector<size_t>, kMostSearchedTasks> ofTask;
  for (size_t at = 0; at < moves.size(); ++at)
    ofTask[moves[at].task].push_back(at);
  struct Prefix {
    VectorClock done;
    std::vector<size_t> order;
  };
  auto extend = [&](Prefix prefix, int task) {
    auto &own = ofTask[task];
    for (auto at = std::ranges::lower_bound(own, prefix.done[task]);
         at != own.end(); ++at) {
      VectorClock next = prefix.done;
      next[task] = uint16_t(*at + 1);
      if (!std::ranges::equal(moves[*at].clock, next, std::less_equal()))
        break;
      prefix.done = next;
      prefix.order.push_back(*at);
    }
    return prefix;
  };
  std::vector<Prefix> level(1);
  while (level.front().order.size() < moves.size()) {
    std::vector<Prefix> longer;
    for (const Prefix &prefix : level)
      for (int task = 0; task < kMostSearchedTasks && !ofTask[task].empty();
           ++task)
        if (Prefix next = extend(prefix, task);
            next.order.size() > prefix.order.size() &&
            !std::ranges::count(longer, next.done, &Prefix::done))
          longer.push_back(std::move(next));
    if (longer.empty())
      return {};
    std::ranges::sort(longer, std::greater(),
                      [](const Prefix &prefix) { return prefix.order.size(); });
    longer.resize(std::min(longer.size(), kMostPrefixes));
    level = std::move(longer);
  }
  return level.front().order;
}

// An order is `t` and then runs, with dots between: a task, and then either `x`
// and a number of moves, or `c` and the draw of its one move.
std::string DfOpsSearch::getOrder(bool shrinks) const {
  std::vector<size_t> order =
      shrinks ? findFewestSwitches() : std::vector<size_t>();
  if (order.empty()) {
    order.resize(moves.size());
    std::iota(order.begin(), order.end(), 0);
  }
  std::array<int, kMostSearchedTasks> numbers;
  numbers.fill(-1);
  int numStarted = 0;
  std::string text = "t";
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    int task = moves[order[first]].task;
    uint32_t draw = choices[order[first]].draw;
    if (numbers[task] < 0)
      numbers[task] = numStarted++;
    do {
      for (int child = moves[order[end]].firstChild;
           child < moves[order[end]].endOfChildren; ++child)
        numbers[child] = numStarted++;
    } while (++end < order.size() && !draw && moves[order[end]].task == task &&
             !choices[order[end]].draw);
    append(text, first ? "." : "", int64_t(numbers[task]), draw ? "c" : "x",
           int64_t(draw ? draw : end - first));
  }
  return text;
}

void DfOpsSearch::setOrder(std::string_view order) {
  const char *at = order.data(), *end = at + order.size();
  auto read = [&](size_t limit, size_t &number) {
    auto [next, error] = std::from_chars(at, end, number);
    at = next;
    return error == std::errc() && number < limit;
  };
  for (char separator = 't'; at != end; separator = '.') {
    size_t task = 0, count = 0;
    char kind = 0;
    if (*at++ != separator || !read(kMostSearchedTasks, task) || at == end ||
        ((kind = *at++) != 'x' && kind != 'c') ||
        !read(kMostMoves + 1 - choices.size(), count))
      raise(DFOPS_INVALID_ARGUMENT, quoted(order),
            " is not a schedule that exploring gives");
    choices.insert(choices.end(), kind == 'x' ? count : 1,
                   {int(task), kind == 'c' ? uint32_t(count) : 0});
  }
  firstNew = kMostMoves;
}
