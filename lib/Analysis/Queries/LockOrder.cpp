//===- LockOrder.cpp - Which mutex is taken under which -------------------===//

#include "DfOps/Analysis/Queries/LockOrder.h"

#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace mlir::dfops;
using Direction = LockEdge::Direction;

static constexpr int64_t kSearchBudget = 5'000'000;
/// An edge is compared with this many of those before it in a cycle.
static constexpr unsigned kEdgesCompared = 16;

/// A loop that passes its lock on, hand over hand, is taken to keep to one way
/// through the family, unless it goes round.
static Direction getWayOfWalk(const Term *index) {
  auto [base, offset] = index->splitOffset();
  if (!base || base->getOpName().starts_with("rem") ||
      base->getOpName().starts_with("and") || base->is(Term::Kind::Select))
    return Direction::Unknown;
  bool goesDown = base->getOpName().starts_with("sub") ||
                  (offset < 0 && !base->is(Term::Kind::Induction));
  return goesDown ? Direction::Descending : Direction::Ascending;
}

Direction LockEdge::getDirection() const {
  const Term *from = getFrom()->getIndex(), *to = getTo()->getIndex();
  if (!from || getFrom()->getResource() != getTo()->getResource())
    return Direction::Unknown;
  if (held->isCarried && !waiter)
    return getWayOfWalk(to);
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
  CycleSearch(std::vector<LockEdge> all, LockCycles &result,
              DenseSet<Operation *> &reported, int64_t &budget)
      : result(result), reported(reported), budget(budget),
        edges(std::move(all)) {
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
    return llvm::any_of(edges[component.front()].getAllHeld().locks,
                        [&](const HeldLock &lock) {
                          LockSet gate{{lock}};
                          return llvm::all_of(component, [&](unsigned i) {
                            return shareLock(gate, edges[i].getAllHeld());
                          });
                        });
  }

  bool mayWaitTogether(const LockEdge &lhs, const LockEdge &rhs) {
    --budget;
    for (const Event *left : {lhs.event, lhs.waiter})
      for (const Event *right : {rhs.event, rhs.waiter})
        if (left && right &&
            (!mayRunAtOnce(left->moment, right->moment) ||
             shareLock(*left->held, *right->held)))
          return false;
    return true;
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

/// The one op that can end the wait, or null.
static const Event *findOnlyHelper(const EventAnalysis &analysis,
                                   const Event &wait) {
  ArrayRef<const Event *> uses = analysis.getUses(wait.subject);
  auto helps = [](const Event *use) {
    return use->does(Access::Supplies | Access::Closes);
  };
  if (!wait.does(Access::Takes) || uses.size() > kEdgesCompared ||
      llvm::count_if(uses, helps) != 1)
    return nullptr;
  return *llvm::find_if(uses, helps);
}

/// For each lock of a task: the waits for that task under other locks.
static DenseMap<const Event *, EventAnalysis::Events>
findWaiters(const EventAnalysis &analysis) {
  // With the position in the run up to which they wait.
  DenseMap<const Task *, SmallVector<std::pair<const Event *, unsigned>, 1>>
      awaited;
  for (const Event &wait : analysis.getEvents()) {
    if (wait.held->locks.empty() || !wait.mayWaitForEver())
      continue;
    if (wait.joins()) {
      for (const Term *task : wait.subject->getAlternatives())
        if (task->is(Term::Kind::Instance))
          awaited[task->task].emplace_back(&wait, UINT_MAX);
    } else if (const Event *helper = findOnlyHelper(analysis, wait);
               helper && helper->moment.task != wait.moment.task) {
      awaited[helper->moment.task].emplace_back(&wait, helper->number);
    }
  }
  DenseMap<const Event *, EventAnalysis::Events> waiters;
  for (const Event &lock : analysis.getEvents()) {
    if (!lock.does(Access::Acquires) || !lock.mayWaitForEver() ||
        lock.subject->mayBeUnknown())
      continue;
    for (const Task *task = lock.moment.task; task; task = task->getParent())
      if (auto found = awaited.find(task); found != awaited.end())
        for (auto [wait, end] :
             ArrayRef(found->second).take_front(kEdgesCompared))
          if (lock.number < end &&
              (wait->joins() || task == lock.moment.task) &&
              mayRunAtOnce(wait->moment, lock.moment))
            waiters[&lock].push_back(wait);
  }
  return waiters;
}

LockCycles::LockCycles(const EventAnalysis &analysis) {
  DenseMap<const Event *, EventAnalysis::Events> waiters =
      findWaiters(analysis);
  EventAnalysis::Events nested;
  for (const Event &event : analysis.getEvents())
    if (event.does(Access::Acquires) &&
        (!event.held->locks.empty() || waiters.contains(&event)) &&
        (!event.sharesLock() || analysis.findWriter(event)))
      nested.push_back(&event);
  DenseSet<Operation *> reported;
  int64_t budget = kSearchBudget;
  for (ArrayRef<const Event *> phase : analysis.groupByPhase(nested)) {
    std::vector<LockEdge> edges;
    for (const Event *event : phase) {
      forEachLockEdge(*event, [&](LockEdge edge) { edges.push_back(edge); });
      for (const Event *waiter : waiters.lookup(event))
        for (const HeldLock &lock : waiter->held->locks)
          if (!mayAlias(lock.mutex, event->subject))
            edges.push_back({event, &lock, waiter});
    }
    CycleSearch(std::move(edges), *this, reported, budget).run();
  }
}
