//===- Raise.cpp - From Switch and Merge to branches and loops ------------===//

#include "Raise.h"

#include "Partition.h"

#include <map>

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::flow;

namespace {

struct Nest;

/// A graph that is being filled. The body of a loop is inside its header.
struct Scope {
  bool isBody() const { return parent && parent->owner == owner; }

  Graph *graph;
  Scope *parent = nullptr;
  Nest *owner = nullptr;
  unsigned depth = 0;
  /// What it has received from other scopes.
  std::map<std::pair<const Item *, unsigned>, Output> received = {};
};

/// A `Branch` or `Loop`. It joins its graph when all its inputs have.
struct Nest {
  bool isLoop() const { return node.def == &getDefinition(Role::Loop); }

  Node node;
  const Node *added = nullptr;
  Scope *sides[2] = {};
};

Node makeNode(Role role, StringRef name) {
  Node node;
  node.def = &getDefinition(role);
  node.name = name;
  return node;
}

const Node *append(Scope &scope, Node node) {
  node.position = scope.graph->nodes.size();
  std::ranges::sort(node.controlInputs, {}, &Node::position);
  node.controlInputs.erase(llvm::unique(node.controlInputs),
                           node.controlInputs.end());
  const Node *added = &scope.graph->nodes.emplace_back(std::move(node));
  if (added->isArgument)
    scope.graph->arguments.push_back(added);
  return added;
}

Output addArgument(Scope &scope, const Item &source) {
  Node node;
  node.isArgument = true;
  node.name = source.origin->name;
  node.flags = source.isRef() ? source.flags & (kMakesRef | kObservesState) : 0;
  return {append(scope, std::move(node)), 0};
}

class Raiser {
public:
  Raiser(const Places &places, std::deque<Graph> &regions)
      : places(places), regions(regions), homes(places.items.size()) {}

  void run(Graph &graph) {
    Scope root{&graph};
    auto isArgument = [](const Item *item) {
      return item->role == Role::Ordinary && item->origin->isArgument;
    };
    // They keep their order.
    for (const Item &item : places.items)
      if (isArgument(&item))
        addNode(root, item);
    std::vector<Item *> items = places.frames.front().items;
    llvm::erase_if(items, isArgument);
    fill(root, items, 0);
    for (Port result : places.results)
      graph.results.push_back(resolve(root, result));
  }

private:
  /// Where an item has gone.
  struct Home {
    Scope *scope = nullptr;
    Output first = {};
  };

  void fill(Scope &scope, ArrayRef<Item *> items, size_t depth) {
    for (const Part &part : partition(items, depth)) {
      const Item &first = *part.front();
      if (first.place.literals.size() > depth)
        addBranch(scope, part, depth);
      else if (first.role == Role::Loop)
        addLoop(scope, first);
      else if (first.role != Role::Variable)
        addNode(scope, first);
    }
  }

  void addNode(Scope &scope, const Item &item) {
    Node node = item.role >= Role::Predicate
                    ? makeNode(item.role, item.origin->name)
                    : *item.origin;
    node.flags = item.flags;
    node.controlInputs.clear();
    node.inputs = llvm::map_to_vector<2>(
        item.inputs, [&](Port input) { return resolve(scope, input); });
    addControls(scope, item, node);
    homes[item.number] = {&scope, {append(scope, std::move(node)), 0}};
  }

  Nest &startNest(Scope &scope, Role role, StringRef name) {
    Nest &nest = nests.emplace_back(Nest{makeNode(role, name)});
    Scope *parent = &scope;
    for (Scope *&side : nest.sides) {
      Graph &region = regions.emplace_back();
      region.signature = &getRegionSignature();
      nest.node.callees.push_back(&region);
      side = &scopes.emplace_back(
          Scope{&region, parent, &nest, parent->depth + 1});
      if (role == Role::Loop)
        parent = side;
    }
    return nest;
  }

  void addBranch(Scope &scope, const Part &part, size_t depth) {
    Item *predicate = part.front()->place.literals[depth].predicate;
    Part sides[2], joins;
    for (Item *item : part)
      (joinsAt(*item, depth) ? joins : sides[item->place.literals[depth].value])
          .push_back(item);
    Nest &nest =
        startNest(scope, Role::Branch,
                  (joins.empty() ? predicate : joins.front())->origin->name);
    nest.node.inputs = {resolve(scope, {predicate, 0})};
    for (unsigned i : {0, 1}) {
      fill(*nest.sides[i], sides[i], depth + 1);
      for (const Item *join : joins)
        nest.sides[i]->graph->results.push_back(
            resolve(*nest.sides[i], join->inputs[i]));
    }
    nest.added = append(scope, nest.node);
    for (auto [i, join] : llvm::enumerate(joins))
      homes[join->number] = {&scope, {nest.added, unsigned(i)}};
  }

  void addLoop(Scope &scope, const Item &loop) {
    const Frame &frame = *loop.inner;
    Nest &nest = startNest(scope, Role::Loop, loop.origin->name);
    Scope &header = *nest.sides[0], &body = *nest.sides[1];
    for (const Frame::Variable &variable : frame.variables) {
      nest.node.inputs.push_back(resolve(scope, variable.item->inputs[0]));
      homes[variable.item->number] = {&header,
                                      addArgument(header, *variable.item)};
    }
    Part phases[2];
    for (Item *item : frame.items)
      phases[item->place.phase == Phase::Body].push_back(item);
    fill(header, phases[0], 0);
    header.graph->results = {resolve(header, {frame.condition, 0})};
    fill(body, phases[1], 0);
    for (const Frame::Variable &variable : frame.variables)
      body.graph->results.push_back(resolve(body, variable.next));
    addControls(scope, loop, nest.node);
    nest.added = append(scope, nest.node);
    homes[loop.number] = {&scope, {nest.added, 0}};
  }

  /// An edge between two scopes orders the nests that its ends are in.
  void addControls(Scope &scope, const Item &item, Node &node) {
    for (const Item *control : item.controls) {
      // A loop waits for all of its Enters.
      if (control->place.frame != item.place.frame)
        continue;
      Scope *from = homes[control->number].scope, *to = &scope;
      const Node *source = homes[control->number].first.node;
      Node *waiter = &node;
      // A body comes after its header.
      while (from != to && (from->depth > to->depth || !to->isBody())) {
        if (from->depth > to->depth) {
          source = from->owner->added;
          from = from->parent;
        } else {
          waiter = &to->owner->node;
          to = to->parent;
        }
      }
      if (from == to)
        waiter->controlInputs.push_back(source);
    }
  }

  /// The output as `scope` has it, by way of results and arguments.
  Output resolve(Scope &scope, Port port) {
    const Home &home = homes[port.item->number];
    if (home.scope == &scope)
      return {home.first.node, home.first.index + port.index};
    std::pair<const Item *, unsigned> key = {port.item, port.index};
    if (auto known = scope.received.find(key); known != scope.received.end())
      return known->second;
    Scope *child = home.scope;
    while (child && child->parent != &scope)
      child = child->parent;
    Output output = child ? bringOut(*child, port) : bringIn(scope, port);
    scope.received[key] = output;
    return output;
  }

  /// Returns the value's number among the loop's results.
  unsigned passToBody(Nest &loop, Port port) {
    Scope &header = *loop.sides[0];
    header.graph->results.push_back(resolve(header, port));
    addArgument(*loop.sides[1], *port.item);
    return loop.sides[1]->graph->arguments.size() - 1;
  }

  Output bringIn(Scope &scope, Port port) {
    Nest &nest = *scope.owner;
    if (scope.isBody()) {
      unsigned number = passToBody(nest, port);
      return {scope.graph->arguments[number], 0};
    }
    nest.node.inputs.push_back(resolve(*scope.parent, port));
    if (!nest.isLoop()) {
      Scope &other = *nest.sides[nest.sides[0] == &scope];
      other.received[{port.item, port.index}] = addArgument(other, *port.item);
    }
    return addArgument(scope, *port.item);
  }

  Output bringOut(Scope &child, Port port) {
    Nest &nest = *child.owner;
    StringRef name = port.item->origin->name;
    Output output = {nest.added, unsigned(child.graph->results.size())};
    if (nest.isLoop()) {
      output.index = passToBody(nest, port);
    } else {
      Scope &other = *nest.sides[nest.sides[0] == &child];
      child.graph->results.push_back(resolve(child, port));
      other.graph->results.push_back(
          {append(other, makeNode(Role::Absent, name)), 0});
    }
    if (!port.item->isRef())
      return output;
    // Only a whole node can be a ref.
    Node ref = makeNode(Role::Offer, name);
    ref.flags = port.item->flags & (kMakesRef | kObservesState);
    ref.inputs = {output};
    return {append(*child.parent, std::move(ref)), 0};
  }

  const Places &places;
  std::deque<Graph> &regions;
  /// By the item's number.
  std::vector<Home> homes;
  std::deque<Scope> scopes;
  std::deque<Nest> nests;
};

} // namespace

LogicalResult graph::raiseControlFlow(Graph &graph, std::deque<Graph> &regions,
                                      MLIRContext *context) {
  if (llvm::all_of(graph.nodes, [](const Node &node) {
        return getRole(node) == Role::Ordinary;
      }))
    return success();
  Places places;
  if (failed(findPlaces(graph, places, context)))
    return failure();
  // The items point into the old nodes.
  Graph flat = std::exchange(graph, Graph());
  graph.signature = flat.signature;
  Raiser(places, regions).run(graph);
  return success();
}
