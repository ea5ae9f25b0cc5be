//===- LockOrder.cpp - Which mutex is taken under which -------------------===//

#include "DfOps/Analysis/Queries/LockOrder.h"

#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace mlir::dfops;
using Direction = LockEdge::Direction;

static constexpr int64_t kSearchBudget = 5'000'000;
/// An edge is compared with this many of those before it in a cycle.
static constexpr unsigned kEdgesCompared = 16;

Direction LockEdge::getDirection() const {
  const Term *from = getFrom()->getIndex(), *to = getTo()->getIndex();
  if (!from || getFrom()->getResource() != getTo()->getResource())
    return Direction::Unknown;
  if (isAtMost(from, to, event->conditions))
    return Direction::Ascending;
  return isAtMost(to, from, event->conditions) ? Direction::Descending
                                               : Direction::Unknown;
}

void dfops::forEachLockEdge(const Event &event,
                            function_ref<void(LockEdge)> visit) {
  if (event.held->locks.empty() || !event.does(Access::Acquires) ||
      !event.mayWaitForEver() || event.subject->mayBeUnknown())
    return;
  for (const HeldLock &lock : event.held->locks)
    if (lock.mutex != event.subject && !lock.mutex->mayBeUnknown())
      visit({&event, &lock});
}

namespace {

/// A mutex, or a whole family if some edge has an unknown index in it.
struct Node {
  std::vector<Node *> successors;
  /// The positions of the edges that leave it and stay in its component.
  std::vector<unsigned> edges;
  unsigned component = 0;
};

} // namespace

template <>
struct llvm::GraphTraits<Node *> {
  using NodeRef = Node *;
  using ChildIteratorType = std::vector<Node *>::iterator;
  static Node *getEntryNode(Node *node) { return node; }
  static auto child_begin(Node *node) { return node->successors.begin(); }
  static auto child_end(Node *node) { return node->successors.end(); }
};

namespace {

/// Searches the edges of one phase.
class CycleSearch {
public:
  CycleSearch(ArrayRef<const Event *> events, LockCycles &result,
              DenseSet<Operation *> &reported, int64_t &budget)
      : result(result), reported(reported), budget(budget) {
    for (const Event *event : events)
      forEachLockEdge(*event, [&](LockEdge edge) { edges.push_back(edge); });
    for (const LockEdge &edge : edges)
      for (const Term *end : {edge.getFrom(), edge.getTo()})
        for (const Term *mutex : end->getAlternatives())
          if (mutex->newestLeaf)
            blurred.insert(mutex->getResource());
  }

  void run() {
    for (ArrayRef<unsigned> component : findComponents()) {
      if (isHarmless(component))
        continue;
      // Every cycle has an edge that does not ascend.
      for (unsigned start : llvm::reverse(component))
        if (!reported.contains(edges[start].event->op) &&
            edges[start].getDirection() != Direction::Ascending)
          searchFrom(start);
    }
  }

private:
  struct Step {
    unsigned edge;
    size_t previous;
    bool allDescend;
  };

  SmallVector<Node *, 2> getNodes(const Term *term) {
    return llvm::map_to_vector<2>(
        term->getAlternatives(), [&](const Term *mutex) {
          const Resource *family = mutex->getResource();
          Node *&node = byMutex[blurred.contains(family)
                                    ? static_cast<const void *>(family)
                                    : mutex];
          if (!node)
            root.successors.push_back(node = &nodes.emplace_back());
          return node;
        });
  }

  /// The edges within each strongly connected component.
  std::vector<std::vector<unsigned>> findComponents() {
    auto forEachLink = [&](auto visit) {
      for (auto [i, edge] : llvm::enumerate(edges))
        for (Node *from : getNodes(edge.getFrom()))
          for (Node *to : getNodes(edge.getTo()))
            visit(i, from, to);
    };
    forEachLink(
        [](size_t, Node *from, Node *to) { from->successors.push_back(to); });
    std::vector<std::vector<unsigned>> components;
    for (auto found = llvm::scc_begin(&root); !found.isAtEnd(); ++found) {
      for (Node *node : *found)
        node->component = components.size();
      components.emplace_back();
    }
    forEachLink([&](size_t i, Node *from, Node *to) {
      if (from->component != to->component)
        return;
      from->edges.push_back(i);
      components[from->component].push_back(i);
    });
    return components;
  }

  bool isHarmless(ArrayRef<unsigned> component) const {
    if (llvm::all_of(component, [&](unsigned i) {
          return edges[i].getDirection() == Direction::Descending;
        }))
      return true;
    const Event &first = *edges[component.front()].event;
    if (!mayRunAtOnce(first.moment, first.moment) &&
        llvm::all_of(component, [&](unsigned i) {
          return edges[i].event->moment.task == first.moment.task;
        }))
      return true;
    return llvm::any_of(first.held->locks, [&](const HeldLock &lock) {
      LockSet gate{{lock}};
      return llvm::all_of(component, [&](unsigned i) {
        return shareLock(gate, *edges[i].event->held);
      });
    });
  }

  bool mayWaitTogether(const LockEdge &lhs, const LockEdge &rhs) {
    --budget;
    return mayRunAtOnce(lhs.event->moment, rhs.event->moment) &&
           !shareLock(*lhs.event->held, *rhs.event->held);
  }

  bool mayExtend(ArrayRef<Step> steps, size_t last, const LockEdge &next) {
    for (unsigned i = 0; last != 0 && i < kEdgesCompared;
         ++i, last = steps[last].previous)
      if (!mayWaitTogether(edges[steps[last].edge], next))
        return false;
    return mayWaitTogether(edges[steps.front().edge], next);
  }

  /// Breadth first, so that the cycle is a shortest one.
  void searchFrom(unsigned start) {
    auto descends = [&](unsigned i) {
      return edges[i].getDirection() == Direction::Descending;
    };
    std::vector<Step> steps = {{start, 0, descends(start)}};
    DenseSet<std::pair<unsigned, unsigned>> seen;
    for (size_t last = 0; last < steps.size(); ++last) {
      const Term *wanted = edges[steps[last].edge].getTo();
      for (Node *node : getNodes(wanted)) {
        for (unsigned next : node->edges) {
          if (--budget < 0) {
            result.abandonedAt = edges[start].event;
            return;
          }
          bool allDescend = steps[last].allDescend && descends(next);
          if (seen.contains({next, allDescend}) ||
              !mayAlias(wanted, edges[next].getFrom()) ||
              !mayExtend(steps, last, edges[next]))
            continue;
          seen.insert({next, allDescend});
          steps.push_back({next, last, allDescend});
          if (!allDescend &&
              mayAlias(edges[next].getTo(), edges[start].getFrom()))
            return addCycle(steps);
        }
      }
    }
  }

  void addCycle(ArrayRef<Step> steps) {
    SmallVector<LockEdge, 2> &cycle = result.cycles.emplace_back();
    for (size_t i = steps.size() - 1; i != 0; i = steps[i].previous)
      cycle.push_back(edges[steps[i].edge]);
    cycle.push_back(edges[steps.front().edge]);
    std::ranges::reverse(cycle);
    for (const LockEdge &edge : cycle)
      reported.insert(edge.event->op);
  }

  LockCycles &result;
  DenseSet<Operation *> &reported;
  int64_t &budget;
  std::vector<LockEdge> edges;
  DenseSet<const Resource *> blurred;
  Node root;
  std::deque<Node> nodes;
  DenseMap<const void *, Node *> byMutex;
};

} // namespace

LockCycles::LockCycles(Operation *, AnalysisManager &analyses) {
  auto &analysis = analyses.getAnalysis<EventAnalysis>();
  EventAnalysis::Events nested;
  for (const Event &event : analysis.getEvents())
    if (event.does(Access::Acquires) && !event.held->locks.empty() &&
        (!event.sharesLock() || analysis.findWriter(event)))
      nested.push_back(&event);
  DenseSet<Operation *> reported;
  int64_t budget = kSearchBudget;
  for (ArrayRef<const Event *> phase : analysis.groupByPhase(nested))
    CycleSearch(phase, *this, reported, budget).run();
}
