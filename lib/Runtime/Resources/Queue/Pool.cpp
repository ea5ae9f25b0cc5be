//===- Pool.cpp - Elements that leave by priority or by chance ------------===//
//
// A shuffled order is that of TensorFlow only if each draw sees the same
// elements in the same places. So a waiting batch draws as elements come, the
// last element fills the gap, and a batch that a close leaves short goes back
// in reverse.
//
//===----------------------------------------------------------------------===//

#include "Pool.h"

#include "../../Support/Philox.h"
#include "../Packing.h"

#include "DfOps/Runtime/Families/Queues.h"

#include <random>

using namespace dfops::runtime;

Pool::Pool(const DfOpsResource &spec, size_t rowBytes)
    : shuffles(spec.settings[0] == DFOPS_SHUFFLED),
      slab(std::max(rowBytes, sizeof(RowId))) {
  if (!shuffles)
    return;
  numKept = spec.settings[1];
  seed = spec.settings[2];
  seed2 = spec.settings[3];
}

char *Pool::prepareBack() {
  if (size_t(size()) == others.capacity())
    others.reserve(2 * size() + 1);
  if (prepared == kNoRow)
    prepared = slab.allocate();
  return slab[prepared];
}

void Pool::commitBack() {
  Entry entry = {0, std::exchange(prepared, kNoRow)};
  if (!shuffles)
    std::memcpy(&entry.priority, slab[entry.row], sizeof(entry.priority));
  add(entry);
}

void Pool::add(Entry entry) {
  others.push_back(entry);
  if (!shuffles)
    std::push_heap(others.begin(), others.end());
}

void Pool::putChosenBack() {
  for (; !chosen.empty(); chosen.pop_back())
    add(chosen.back());
}

void Pool::seedIfNeeded(const Scheduler &scheduler) {
  if (!shuffles || seed != 0 || seed2 != 0)
    return;
  // An explored schedule must repeat.
  if (scheduler.takesTurns()) {
    seed = 1;
    return;
  }
  std::random_device device;
  std::uniform_int_distribution<uint64_t> bits(1);
  seed = bits(device);
  seed2 = bits(device);
}

int64_t Pool::offer(int64_t wanted, bool isClosed) {
  if (!shuffles || (isClosed && size() < wanted))
    putChosenBack();
  if (!shuffles || isClosed)
    return std::min(wanted, size());
  choose(std::min(wanted, size() - numKept));
  return countClaimed(wanted);
}

uint32_t Pool::peekDraw() const {
  constexpr uint64_t kDrawsInBlock = std::tuple_size_v<Philox::Block>;
  return Philox{seed, numDraws / kDrawsInBlock, seed2}
      .next()[numDraws % kDrawsInBlock];
}

void Pool::choose(int64_t count) {
  while (std::ssize(chosen) < count) {
    size_t position = shuffles ? peekDraw() % others.size() : 0;
    chosen.push_back(others[position]);
    if (shuffles) {
      others[position] = others.back();
      ++numDraws;
    } else {
      std::pop_heap(others.begin(), others.end());
    }
    others.pop_back();
  }
}

void Pool::popFront(int64_t count) {
  for (; count > 0; --count, chosen.pop_front())
    slab.free(chosen.front().row, slab[chosen.front().row]);
}

void Pool::freeIfEmpty() {
  if (size() > 0)
    return;
  slab.freeAll();
  prepared = kNoRow;
  others = std::vector<Entry>();
}

void Pool::save(State &state) const {
  if (!shuffles)
    return;
  state.addNumber("chosen", std::ssize(chosen));
  state.addNumber("seed", int64_t(seed));
  state.addNumber("seed2", int64_t(seed2));
  state.addNumber("draws", int64_t(numDraws));
}

void Pool::load(const State &state) {
  if (!shuffles)
    return;
  int64_t numChosen = state.getNumber("chosen");
  requireAgreement(numChosen >= 0 && numChosen <= size(), "chosen");
  chosen.assign(others.begin(), others.begin() + numChosen);
  others.erase(others.begin(), others.begin() + numChosen);
  seed = state.getNumber("seed");
  seed2 = state.getNumber("seed2");
  numDraws = state.getNumber("draws");
}

/// Member by member, since moving a deque may allocate.
void Pool::swap(Pool &other) noexcept {
  std::swap(seed, other.seed);
  std::swap(seed2, other.seed2);
  std::swap(numDraws, other.numDraws);
  std::swap(slab, other.slab);
  std::swap(prepared, other.prepared);
  chosen.swap(other.chosen);
  others.swap(other.others);
}
