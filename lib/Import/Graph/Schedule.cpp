//===- Schedule.cpp - From a partial order to tasks -----------------------===//

#include "Schedule.h"

using namespace mlir;
using namespace mlir::dfops::graph;

/// The callee of a node that does nothing but call it, or null.
static const Graph *getCallee(const Node &node, unsigned depth) {
  // A recursive function would have no end.
  constexpr unsigned kDeepestCall = 16;
  return node.callees.size() == 1 && depth < kDeepestCall ? node.callees.front()
                                                          : nullptr;
}

/// Whether it is a lock that its node has taken, itself or in a call.
static bool isNewLock(Output output, unsigned depth = 0) {
  const Graph *callee = getCallee(*output.node, depth);
  return output.node->getOp() == "MutexLock" ||
         (callee && output.index < callee->results.size() &&
          isNewLock(skipIdentities(callee->results[output.index]), depth + 1));
}

/// Whether the node releases the lock that is this input, itself or in a call.
static bool releases(const Node &node, size_t position, unsigned depth = 0) {
  const Graph *callee = getCallee(node, depth);
  if (!callee || position >= callee->arguments.size())
    return node.getOp() == "ConsumeMutexLock";
  for (const Node &user : callee->nodes)
    for (auto [i, input] : llvm::enumerate(user.inputs))
      if (skipIdentities(input).node == callee->arguments[position] &&
          releases(user, i, depth + 1))
        return true;
  return false;
}

namespace {

/// A set of blocking nodes, as ranges of their numbers. Nodes are numbered
/// depth first, so that a long chain is one range.
class Waits {
public:
  size_t size() const { return count; }

  void add(unsigned number) { merge({{number, number + 1}}); }
  void add(const Waits &other) {
    if (!contains(other))
      merge(other.ranges);
  }

  bool contains(const Waits &other) const {
    return other.count <= count && llvm::all_of(other.ranges, [&](Range range) {
             const Range *holder = llvm::partition_point(
                 ranges, [&](Range own) { return own.second < range.second; });
             return holder != ranges.end() && holder->first <= range.first;
           });
  }

private:
  using Range = std::pair<unsigned, unsigned>;

  void merge(ArrayRef<Range> others) {
    SmallVector<Range> all;
    std::merge(ranges.begin(), ranges.end(), others.begin(), others.end(),
               std::back_inserter(all));
    ranges.clear();
    for (Range range : all) {
      if (ranges.empty() || ranges.back().second < range.first)
        ranges.push_back(range);
      ranges.back().second = std::max(ranges.back().second, range.second);
    }
    count = 0;
    for (Range range : ranges)
      count += range.second - range.first;
  }

  SmallVector<Range, 1> ranges;
  size_t count = 0;
};

class Scheduler {
public:
  Scheduler(Schedule &schedule, const Graph &graph, BlockingAnalysis &blocking)
      : schedule(schedule), waits(graph.nodes.size()) {
    unsigned numBlocking = 0;
    for (const Node &node : graph.nodes) {
      forEachPredecessor(node, [&](const Node &before) {
        waits[node.position].add(waitsOf(before));
      });
      if (blocking.mayBlock(node))
        waits[node.position].add(numBlocking++);
      if (const Node *lock = getConsumedLock(node))
        consumers.try_emplace(lock, &node);
      schedule.order.push_back(&node);
    }
    std::ranges::sort(schedule.order, {}, [&](const Node *node) {
      return std::pair(waitsOf(*node).size(), node->position);
    });
    schedule.taskOfNode.resize(graph.nodes.size());
    schedule.tasks.emplace_back();
    tasks.emplace_back();
  }

  void run() {
    for (const Node *node : schedule.order)
      append(*node, chooseTask(*node));
    planJoins();
  }

private:
  struct TaskState {
    std::vector<const Node *> nodes;
    /// The consumers of the locks that it holds, which it must reach.
    SmallVector<const Node *, 2> owedReleases;
  };

  const Waits &waitsOf(const Node &node) const { return waits[node.position]; }

  static const Node *getConsumedLock(const Node &node) {
    if (node.getOp() != "ConsumeMutexLock" && node.callees.empty())
      return nullptr;
    for (auto [i, input] : llvm::enumerate(node.inputs))
      if (Output lock = skipIdentities(input);
          isNewLock(lock) && releases(node, i))
        return lock.node;
    return nullptr;
  }

  bool mayAppend(const Node &node, unsigned number) const {
    const TaskState &task = tasks[number];
    if (!task.nodes.empty() &&
        !waitsOf(node).contains(waitsOf(*task.nodes.back())))
      return false;
    const Node *ownRelease = consumers.lookup(&node);
    return llvm::all_of(task.owedReleases, [&](const Node *release) {
      const Waits &owed = waitsOf(*release);
      return owed.contains(waitsOf(node)) &&
             (!ownRelease || owed.contains(waitsOf(*ownRelease)) ||
              waitsOf(*ownRelease).contains(owed));
    });
  }

  unsigned chooseTask(const Node &node) {
    // A lock never leaves its task.
    if (const Node *lock = getConsumedLock(node))
      return schedule.getTask(*lock);
    if (mayAppend(node, Schedule::kMainTask))
      return Schedule::kMainTask;
    std::optional<unsigned> chosen;
    forEachPredecessor(node, [&](const Node &before) {
      if (!chosen && mayAppend(node, schedule.getTask(before)))
        chosen = schedule.getTask(before);
    });
    if (chosen)
      return *chosen;
    // As late as possible, to keep few threads alive.
    const auto &main = tasks[Schedule::kMainTask].nodes;
    auto start = llvm::partition_point(main, [&](const Node *earlier) {
      return waitsOf(node).contains(waitsOf(*earlier));
    });
    schedule.tasks.push_back({size_t(start - main.begin())});
    tasks.emplace_back();
    return tasks.size() - 1;
  }

  void append(const Node &node, unsigned number) {
    schedule.taskOfNode[node.position] = number;
    TaskState &task = tasks[number];
    task.nodes.push_back(&node);
    llvm::erase(task.owedReleases, &node);
    if (const Node *release = consumers.lookup(&node))
      task.owedReleases.push_back(release);
  }

  /// The main task joins a task when it first needs one of its nodes and has
  /// all of its waits anyway. Other edges between tasks become promises.
  void planJoins() {
    std::vector<bool> hasEnded(tasks.size());
    size_t numMainNodes = 0;
    for (const Node *node : schedule.order) {
      unsigned own = schedule.getTask(*node);
      hasEnded[own] = node == tasks[own].nodes.back();
      if (own != Schedule::kMainTask)
        continue;
      forEachPredecessor(*node, [&](const Node &before) {
        unsigned other = schedule.getTask(before);
        if (other != own && hasEnded[other] &&
            waitsOf(*node).contains(waitsOf(*tasks[other].nodes.back())))
          schedule.tasks[other].joinAfter =
              std::min(schedule.tasks[other].joinAfter, numMainNodes);
      });
      ++numMainNodes;
    }
    for (Schedule::Task &task : schedule.tasks)
      task.joinAfter = std::min(task.joinAfter, numMainNodes);
  }

  Schedule &schedule;
  std::vector<Waits> waits;
  /// By lock.
  DenseMap<const Node *, const Node *> consumers;
  std::vector<TaskState> tasks;
};

} // namespace

Schedule::Schedule(const Graph &graph, BlockingAnalysis &blocking) {
  Scheduler(*this, graph, blocking).run();
}
