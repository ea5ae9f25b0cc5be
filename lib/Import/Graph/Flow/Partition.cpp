//===- Partition.cpp - Which items share a branch -------------------------===//

#include "Partition.h"

#include "llvm/ADT/IntEqClasses.h"

#include <queue>

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::flow;

static bool staysInBranch(const Item &from, const Item &to, size_t depth) {
  ArrayRef<Literal> before = from.place.literals, after = to.place.literals;
  if (before.size() == depth || after.size() == depth || joinsAt(from, depth))
    return false;
  return joinsAt(to, depth) ? before[depth].predicate == after[depth].predicate
                            : before[depth] == after[depth];
}

namespace {

class Partitioner {
public:
  Partitioner(ArrayRef<Item *> items, size_t depth)
      : items(items), states(items.size()), groupOf(items.size()) {
    DenseMap<const Item *, unsigned> numbers;
    for (auto [i, item] : llvm::enumerate(items)) {
      numbers[item] = i;
      for (const Item *before : getPredecessors(*item)) {
        auto found = numbers.find(before);
        if (found == numbers.end())
          continue;
        if (staysInBranch(*before, *item, depth)) {
          states[i].needsInside.push_back(found->second);
          groupOf.join(i, found->second);
        } else {
          states[found->second].usersOutside.push_back(i);
          ++states[i].numAwaited;
        }
      }
    }
    groupOf.compress();
    groups.resize(groupOf.getNumClasses());
    for (auto [i, state] : llvm::enumerate(states)) {
      groups[groupOf[i]].members.push_back(i);
      groups[groupOf[i]].numAwaited += state.numAwaited;
    }
    for (auto [i, group] : llvm::enumerate(groups))
      if (!group.numAwaited)
        ready.push(i);
  }

  std::vector<Part> run() {
    for (unsigned first = 0;; emit(cut(groups[groupOf[first]]))) {
      while (!ready.empty()) {
        Group &group = groups[ready.top()];
        ready.pop();
        emit(group.members);
      }
      // The first that another group waits for needs only its own group.
      while (first < states.size() &&
             (states[first].isEmitted || states[first].usersOutside.empty()))
        ++first;
      if (first == states.size())
        return std::move(parts);
    }
  }

private:
  struct State {
    SmallVector<unsigned, 2> needsInside, usersOutside;
    /// Its edges from outside its branch whose source is not yet emitted.
    unsigned numAwaited = 0;
    bool isEmitted = false;
  };

  struct Group {
    std::vector<unsigned> members;
    unsigned numAwaited = 0;
  };

  /// Takes out the members that can run now, and that others wait for.
  std::vector<unsigned> cut(Group &group) {
    DenseSet<unsigned> blocked, wanted;
    for (unsigned i : group.members)
      if (states[i].numAwaited ||
          llvm::any_of(states[i].needsInside,
                       [&](unsigned need) { return blocked.contains(need); }))
        blocked.insert(i);
    for (unsigned i : llvm::reverse(group.members))
      if (wanted.contains(i) ||
          (!blocked.contains(i) && !states[i].usersOutside.empty())) {
        wanted.insert(i);
        wanted.insert_range(states[i].needsInside);
      }
    auto isWanted = [&](unsigned i) { return wanted.contains(i); };
    std::vector<unsigned> members;
    llvm::copy_if(group.members, std::back_inserter(members), isWanted);
    llvm::erase_if(group.members, isWanted);
    return members;
  }

  void emit(const std::vector<unsigned> &members) {
    Part &part = parts.emplace_back();
    for (unsigned i : members) {
      part.push_back(items[i]);
      states[i].isEmitted = true;
      for (unsigned user : states[i].usersOutside) {
        --states[user].numAwaited;
        if (!--groups[groupOf[user]].numAwaited)
          ready.push(groupOf[user]);
      }
    }
  }

  ArrayRef<Item *> items;
  std::vector<State> states;
  llvm::IntEqClasses groupOf;
  std::vector<Group> groups;
  std::priority_queue<unsigned, std::vector<unsigned>, std::greater<>> ready;
  std::vector<Part> parts;
};

} // namespace

std::vector<Part> flow::partition(ArrayRef<Item *> items, size_t depth) {
  return Partitioner(items, depth).run();
}
