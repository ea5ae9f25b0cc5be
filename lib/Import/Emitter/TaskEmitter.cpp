//===- TaskEmitter.cpp - A scheduled graph as code and tasks --------------===//

#include "TaskEmitter.h"

#include "../Graph/Flow/Roles.h"
#include "../Ops/OpTable.h"
#include "../Ops/Regions.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

namespace {

class TaskEmitter {
public:
  TaskEmitter(FileContext &file, TensorBuilder &main, const Graph &graph,
              const Schedule &schedule)
      : file(file), main(main), graph(graph), schedule(schedule),
        nodes(graph.nodes.size()), tasks(schedule.tasks.size()) {
    for (const Node &node : graph.nodes)
      for (Output input : node.inputs)
        nodes[input.node->position].isNeededElsewhere |=
            schedule.getTask(node) != schedule.getTask(*input.node);
    for (Output result : graph.results)
      nodes[result.node->position].isNeededElsewhere = true;
    for (unsigned task = 1; task < tasks.size(); ++task)
      joinsBefore[schedule.tasks[task].joinAfter].push_back(task);
  }

  FailureOr<Values> run(ValueRange arguments) {
    mainEnds.push_back(main.index(0).getDefiningOp());
    for (auto [argument, value] : llvm::zip_equal(graph.arguments, arguments))
      nodes[argument->position].results = {value};
    for (const Node *node : schedule.order)
      if (failed(emit(*node)))
        return failure();
    emitJoins();
    for (Value temporary : sharedTemporaries)
      DestroyTemporaryVariableOp::create(main, temporary.getLoc(), temporary);

    Values results;
    for (Output output : graph.results) {
      Value value = getOutput(output, Schedule::kMainTask);
      if (!value)
        return failure();
      Location loc = getLocation(*output.node, main.getContext());
      if (isa<LockType>(value.getType()) && !graph.signature)
        return emitError(loc) << "a lock cannot be fetched; give it to a "
                                 "ConsumeMutexLock";
      if (isLinearType(value.getType()) && !isRef(output) &&
          !value.getParentRegion()->isAncestor(main.getBlock()->getParent()))
        return emitError(loc) << "a lock cannot leave its function or branch "
                                 "while an unordered op there may block";
      results.push_back(isRef(output) && !isRegion(graph)
                            ? ReadOp::create(main, loc, value)
                            : value);
    }
    return results;
  }

private:
  struct NodeState {
    Values results;
    /// Where its task is once it has run.
    Operation *end = nullptr;
    bool isNeededElsewhere = false;
    /// The results as the main task has them, from after this many of its
    /// nodes.
    Values inMain;
    size_t inMainAfter = SIZE_MAX;
    Value promise;
  };

  struct TaskState {
    SpawnOp spawn;
    SmallVector<const Node *> nodes;
    /// What it has awaited.
    DenseMap<const Node *, Values> received;
  };

  size_t countMainNodes() const { return mainEnds.size() - 1; }

  OpBuilder getBuilder(unsigned task) {
    return task == Schedule::kMainTask
               ? OpBuilder(main)
               : OpBuilder::atBlockTerminator(
                     &tasks[task].spawn.getBody().front());
  }

  OpBuilder after(Operation *op) {
    return {op->getBlock(), std::next(op->getIterator())};
  }

  void emitSpawn(unsigned task, Location loc) {
    OpBuilder builder = after(mainEnds[schedule.tasks[task].spawnAfter]);
    auto spawn =
        SpawnOp::create(builder, loc, TaskType::get(builder.getContext(), {}));
    builder.createBlock(&spawn.getBody());
    YieldOp::create(builder, loc);
    tasks[task].spawn = spawn;
  }

  static Values withoutLinear(ValueRange values) {
    return llvm::filter_to_vector(
        values, [](Value value) { return !isLinearType(value.getType()); });
  }

  /// Linear results stay put.
  static Values arrive(Values results, ValueRange moved) {
    auto next = moved.begin();
    for (Value &result : results)
      if (next != moved.end() && !isLinearType(result.getType()))
        result = *next++;
    return results;
  }

  void emitJoins() {
    for (unsigned task : joinsBefore.lookup(countMainNodes())) {
      SpawnOp spawn = tasks[task].spawn;
      auto getYields = [&](const NodeState &state) {
        return state.isNeededElsewhere ? withoutLinear(state.results)
                                       : Values();
      };
      Values yields;
      for (const Node *node : tasks[task].nodes)
        yields.append(getYields(nodes[node->position]));
      spawn.getBody().front().getTerminator()->setOperands(yields);
      spawn.getTask().setType(TaskType::get(
          main.getContext(), llvm::to_vector(ValueRange(yields).getTypes())));
      ValueRange joined = JoinOp::create(main, spawn.getLoc(), spawn.getTask(),
                                         Value(), IntegerAttr())
                              .getResults();
      for (const Node *node : tasks[task].nodes) {
        NodeState &state = nodes[node->position];
        size_t count = getYields(state).size();
        state.inMain = arrive(state.results, joined.take_front(count));
        state.inMainAfter = countMainNodes() + 1;
        joined = joined.drop_front(count);
      }
    }
  }

  /// Makes `task` wait for the node if it must. Returns the node's results
  /// there.
  const Values &receive(const Node &node, unsigned task) {
    NodeState &state = nodes[node.position];
    if (schedule.getTask(node) == task)
      return state.results;
    if (state.inMainAfter <= (task == Schedule::kMainTask
                                  ? countMainNodes() + 1
                                  : schedule.tasks[task].spawnAfter))
      return state.inMain;
    auto [entry, isNew] = tasks[task].received.try_emplace(&node);
    if (!isNew)
      return entry->second;
    Location loc = getLocation(node, main.getContext());
    if (!state.promise) {
      Values given =
          state.isNeededElsewhere ? withoutLinear(state.results) : Values();
      OpBuilder atStart(mainEnds.front()), atEnd = after(state.end);
      state.promise = PromiseOp::create(
          atStart, loc,
          PromiseType::get(main.getContext(),
                           llvm::to_vector(ValueRange(given).getTypes())));
      FulfillOp::create(atEnd, loc, state.promise, given);
    }
    OpBuilder builder = getBuilder(task);
    return entry->second = arrive(state.results,
                                  AwaitOp::create(builder, loc, state.promise,
                                                  Value(), IntegerAttr())
                                      .getResults());
  }

  Value getOutput(Output output, unsigned task) {
    const Values &results = receive(*output.node, task);
    if (output.index < results.size())
      return results[output.index];
    emitError(getLocation(*output.node, main.getContext()))
        << "output " << output.index << " is needed, but the node has "
        << results.size() << " outputs";
    return nullptr;
  }

  LogicalResult emit(const Node &node) {
    unsigned task = schedule.getTask(node);
    NodeState &state = nodes[node.position];
    if (task == Schedule::kMainTask)
      emitJoins();
    else if (!tasks[task].spawn)
      emitSpawn(task, getLocation(node, main.getContext()));
    if (!node.isArgument && failed(convert(node, task)))
      return failure();

    // A marker, since the node may have needed no op.
    OpBuilder builder = getBuilder(task);
    state.end = arith::ConstantIndexOp::create(builder, main.getLoc(), 0);
    tasks[task].nodes.push_back(&node);
    if (task == Schedule::kMainTask) {
      mainEnds.push_back(state.end);
      state.inMain = state.results;
      state.inMainAfter = countMainNodes();
    }
    return success();
  }

  LogicalResult convert(const Node &node, unsigned task) {
    for (const Node *control : node.controlInputs)
      receive(*control, task);
    Values inputs = llvm::map_to_vector(
        node.inputs, [&](Output input) { return getOutput(input, task); });
    if (llvm::is_contained(inputs, nullptr))
      return failure();
    // A temporary that tasks share lives from before the first to after the
    // last, and the node that destroys it only reads it.
    NodeState &state = nodes[node.position];
    bool isShared =
        node.getOp() == "TemporaryVariable" && state.isNeededElsewhere;
    OpBuilder at = isShared ? OpBuilder(mainEnds.front()) : getBuilder(task);
    Operation *before = arith::ConstantIndexOp::create(at, main.getLoc(), 0);
    NodeBuilder builder(file, node, at, inputs);
    if (getRole(node) != Role::Ordinary) {
      convertRaised(builder);
      state.results = builder.results;
      return failure(builder.isRefused());
    }
    if (failed(convertNode(builder)))
      return failure();
    state.results = builder.results;
    if (isShared)
      sharedTemporaries.insert(state.results.front());
    if (node.getOp() == "DestroyTemporaryVariable" &&
        sharedTemporaries.contains(inputs.front())) {
      state.results.front().getDefiningOp()->erase();
      state.results = {ReadOp::create(builder, inputs.front())};
    }
    return place(builder, before, state.results);
  }

  /// Wraps the ops of a node that asks for a device in `dfops.on`. An op on a
  /// resource runs where that is, whatever it asks for, as in TensorFlow; but
  /// to consume a lock elsewhere is a fault that the checks should see.
  LogicalResult place(NodeBuilder &builder, Operation *before,
                      Values &results) {
    const Node &node = builder.node;
    StringRef name = file.resources.getDevice(node);
    if (name.empty())
      return success();
    std::optional<Device> device = Device::parse(name);
    if (!device)
      return builder.refuse() << "asks for the unknown device '" << name << "'";
    auto isValue = [](Value value) { return isValueType(value.getType()); };
    if (node.getOp() == "ConsumeMutexLock") {
      if (Device::parse(file.resources.getDevice(*node.inputs.front().node)) ==
          device)
        return success();
    } else if (device == Device() || node.flags || !node.callees.empty() ||
               !llvm::all_of(builder.inputs, isValue) ||
               !llvm::all_of(results, isValue) ||
               llvm::all_of(results, hasVisibleElements) ||
               llvm::any_of(node.inputs, isRef)) {
      return success();
    }
    auto on = OnOp::create(builder, ValueRange(results).getTypes(),
                           DeviceName::parse(name)->str());
    Block *body = builder.createBlock(&on.getBody());
    body->getOperations().splice(body->end(), on->getBlock()->getOperations(),
                                 before->getIterator(), on->getIterator());
    YieldOp::create(builder, results);
    results = on.getResults();
    return success();
  }

  FileContext &file;
  TensorBuilder &main;
  const Graph &graph;
  const Schedule &schedule;
  std::vector<NodeState> nodes;
  std::vector<TaskState> tasks;
  /// The op after which the main task has run no node, one node, and so on.
  SmallVector<Operation *> mainEnds;
  DenseMap<size_t, SmallVector<unsigned>> joinsBefore;
  SetVector<Value> sharedTemporaries;
};

} // namespace

FailureOr<Values> graph::emitTasks(FileContext &file, TensorBuilder &builder,
                                   const Graph &graph, const Schedule &schedule,
                                   ValueRange arguments) {
  return TaskEmitter(file, builder, graph, schedule).run(arguments);
}
