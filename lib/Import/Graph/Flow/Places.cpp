//===- Places.cpp - When each node of a graph is alive --------------------===//

#include "Places.h"

#include "../../Formats/Attributes.h"

#include "llvm/ADT/MapVector.h"

#include <map>

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::flow;

/// Emitting is recursive.
static constexpr size_t kDeepestNesting = 200;

static void addLiteral(Place &place, Literal literal) {
  auto *position = std::ranges::lower_bound(
      place.literals, std::pair(literal.predicate->number, literal.value), {},
      [](Literal other) {
        return std::pair(other.predicate->number, other.value);
      });
  if (position == place.literals.end() || *position != literal)
    place.literals.insert(position, literal);
}

/// Where a control edge from the item is alive.
static Place getPlaceAfter(const Item &item) {
  return item.role == Role::Enter ? Place{item.inner} : item.place;
}

static Place getPlace(Port port) {
  Place place = getPlaceAfter(*port.item);
  if (port.item->role != Role::Switch)
    return place;
  Item *predicate = port.item->inputs[1].item;
  if (predicate == place.frame->condition && place.phase == Phase::Header)
    place.phase = port.index ? Phase::Body : Phase::End;
  else
    addLiteral(place, {predicate, port.index != 0});
  return place;
}

static bool isSame(const Place &lhs, const Place &rhs) {
  return lhs.frame == rhs.frame && lhs.phase == rhs.phase &&
         lhs.literals == rhs.literals;
}

/// Whether they are the two sides of one branch.
static bool areOpposite(const Place &lhs, Place rhs) {
  if (rhs.literals.empty())
    return false;
  rhs.literals.back().value ^= true;
  return isSame(lhs, rhs);
}

static bool startsVariable(const Node &node) {
  return getRole(node) == Role::Enter &&
         !getGivenAttr(node.def->attr(), "is_constant").b();
}

static bool isBackEdge(Output output) {
  return getRole(*output.node) == Role::NextIteration;
}

static size_t getDepth(const Place &place) {
  const Item *loop = place.frame->loop;
  return place.literals.size() + (loop ? 1 + getDepth(loop->place) : 0);
}

namespace {

class PlaceFinder {
public:
  PlaceFinder(const Graph &graph, Places &places, MLIRContext *context)
      : graph(graph), places(places), context(context),
        root(&places.frames.emplace_back()), itemOf(graph.nodes.size()) {
    for (Output result : graph.results)
      noteUse(result, /*asRef=*/false);
    for (const Node &node : graph.nodes) {
      bool takesRef =
          node.signature &&
          llvm::any_of(node.signature->input_arg(),
                       [](const auto &arg) { return arg.is_ref(); });
      for (Output input : node.inputs)
        noteUse(input, takesRef);
    }
  }

  LogicalResult run() {
    for (const Node &node : graph.nodes)
      if (failed(visit(node)))
        return failure();
    if (failed(addResults()) || failed(closeLoops()))
      return failure();
    return sortFrames();
  }

private:
  InFlightDiagnostic refuse(const Node &node) const {
    return emitError(getLocation(node, context)) << node.getOp() << " ";
  }

  static std::string describe(const Frame *frame) {
    return frame->loop ? "the loop '" +
                             getGivenAttr(frame->loop->origin->def->attr(),
                                          "frame_name")
                                 .s() +
                             "'"
                       : "no loop";
  }

  void noteUse(Output output, bool asRef) {
    if (output.index)
      numbersUsed.insert(output.node);
    else if (asRef)
      refsUsed.insert(output.node);
  }

  Port getPort(Output output) const {
    return {itemOf[output.node->position], output.index};
  }

  Item &add(const Node &origin, Role role, Place place,
            ArrayRef<Port> inputs = {}) {
    Item &item = places.items.emplace_back(Item{
        &origin, role, 0, unsigned(places.items.size()), std::move(place)});
    item.inputs.assign(inputs);
    return item;
  }

  /// Narrows `place` to where `other` is alive too.
  LogicalResult meet(const Node &node, Place &place, const Place &other) const {
    if (!place.frame)
      place.frame = other.frame;
    if (place.frame != other.frame)
      return refuse(node) << "has inputs from both " << describe(place.frame)
                          << " and " << describe(other.frame);
    place.phase = std::max(place.phase, other.phase);
    for (Literal literal : other.literals)
      addLiteral(place, literal);
    return success();
  }

  LogicalResult verifyEdges(const Node &node, Role role, bool isLoopMerge) {
    size_t count = node.inputs.size();
    if (role != Role::Ordinary &&
        (role == Role::Merge ? count == 0
                             : count != (role == Role::Switch           ? 2
                                         : role == Role::ControlTrigger ? 0
                                                                        : 1)))
      return refuse(node) << "cannot have " << count << " inputs";
    SmallVector<const Node *, 2> sources = node.controlInputs;
    if (!isLoopMerge)
      for (Output input : node.inputs)
        sources.push_back(input.node);
    for (const Node *source : sources)
      if (startsVariable(*source) || isBackEdge({source, 0}))
        return refuse(node)
               << "depends on the " << source->getOp() << " '" << source->name
               << "', which only the Merge of a loop's variable "
                  "may take";
    return success();
  }

  LogicalResult visit(const Node &node) {
    Role role = getRole(node);
    bool isLoopMerge =
        role == Role::Merge && llvm::any_of(node.inputs, isBackEdge);
    if (failed(verifyEdges(node, role, isLoopMerge)))
      return failure();
    Item &item = add(node, role, {});
    itemOf[node.position] = &item;
    item.flags = node.flags;
    if (role == Role::Merge &&
        failed(isLoopMerge ? visitVariable(item) : visitMerge(item)))
      return failure();
    if (role != Role::Merge)
      for (Output input : node.inputs) {
        item.inputs.push_back(getPort(input));
        if (failed(meet(node, item.place, getPlace(item.inputs.back()))))
          return failure();
      }
    for (const Node *control : node.controlInputs) {
      item.controls.push_back(itemOf[control->position]);
      Place after = getPlaceAfter(*item.controls.back());
      // These wait for their control inputs, dead or alive.
      if (role == Role::Merge || role == Role::ControlTrigger)
        after.literals.clear();
      if (failed(meet(node, item.place, after)))
        return failure();
    }
    if (!item.place.frame)
      item.place.frame = root;
    if (getDepth(item.place) > kDeepestNesting)
      return refuse(node) << "is inside more than " << kDeepestNesting
                          << " branches and loops";
    if (role != Role::Ordinary && role != Role::Merge &&
        node.getOp().starts_with("Ref"))
      forwardRef(item, item.inputs.front());

    if (role == Role::Exit)
      return visitExit(item);
    if (item.place.phase == Phase::End)
      return refuse(node) << "takes the last value of a loop's variable, "
                             "which only an Exit may";
    if (role == Role::Switch)
      visitSwitch(item);
    return role == Role::Enter      ? visitEnter(item)
           : role == Role::LoopCond ? visitLoopCond(item)
                                    : success();
  }

  /// The input may also be a handle that TensorFlow holds in a ref.
  static void forwardRef(Item &item, Port input) {
    if (input.item->isRef())
      item.flags = input.item->flags & (kMakesRef | kObservesState);
  }

  Item *getPredicate(const Node &user, Port port) {
    while (port.item->origin->getOp() == "Identity" &&
           port.item->role == Role::Ordinary && port.index == 0 &&
           port.item->inputs.size() == 1 &&
           !port.item->inputs[0].item->isRef() &&
           isSame(port.item->place, getPlace(port.item->inputs[0])))
      port = port.item->inputs[0];
    Item *&known = predicates[{port.item, port.index}];
    if (!known)
      known = &add(user, Role::Predicate, getPlace(port), port);
    return known;
  }

  void visitSwitch(Item &item) {
    Port &given = item.inputs[1];
    item.controls.push_back(given.item);
    if (!given.item->isRef()) {
      given = {getPredicate(*item.origin, given), 0};
      return;
    }
    // Each Switch reads the variable for itself.
    Item &predicate = add(*item.origin, Role::Predicate, item.place, given);
    predicate.controls = item.controls;
    given = {&predicate, 0};
  }

  LogicalResult visitLoopCond(Item &item) {
    const Node &node = *item.origin;
    Frame *frame = item.place.frame;
    if (frame == root)
      return refuse(node) << "is in no loop";
    if (frame->condition)
      return refuse(node) << "is a second one in " << describe(frame);
    if (!item.place.literals.empty())
      return refuse(node) << "is inside a branch";
    frame->condition = getPredicate(node, {&item, 0});
    return success();
  }

  /// A loop runs where all that its condition needs is alive.
  LogicalResult visitEnter(Item &item) {
    const Node &node = *item.origin;
    Frame *&frame = frames[{item.place.frame,
                            getGivenAttr(node.def->attr(), "frame_name").s()}];
    if (!frame) {
      frame = &places.frames.emplace_back();
      frame->loop = &add(node, Role::Loop, item.place);
      frame->loop->inner = frame;
    }
    item.inner = frame;
    frame->loop->controls.push_back(&item);
    Place place = frame->loop->place;
    (void)meet(node, place, item.place);
    if (frame->condition && !isSame(place, frame->loop->place))
      return refuse(node) << "may be dead while " << describe(frame) << " runs";
    frame->loop->place = place;
    return success();
  }

  LogicalResult visitExit(Item &item) {
    if (item.place.phase != Phase::End || !item.place.literals.empty())
      return refuse(*item.origin)
             << "needs output 0 of a Switch on the LoopCond of its loop";
    exited.insert(item.place.frame);
    item.controls = {item.place.frame->loop};
    item.place = item.controls.front()->place;
    return success();
  }

  LogicalResult visitVariable(Item &merge) {
    const Node &node = *merge.origin;
    const Output *enter = llvm::find_if(
        node.inputs, [](Output input) { return startsVariable(*input.node); });
    if (node.inputs.size() != 2 || enter == node.inputs.end())
      return refuse(node) << "needs one NextIteration, and one Enter that is "
                             "not constant";
    if (numbersUsed.contains(&node))
      return refuse(node) << "does not support 'value_index' in a loop";
    Port initial = getPort(*enter);
    merge.place = getPlace(initial);
    Item &variable = add(node, Role::Variable, merge.place, initial);
    forwardRef(variable, initial);
    merge.inputs = {{&variable, 0}};
    if (node.getOp() == "RefMerge")
      forwardRef(merge, initial);
    merge.place.frame->variables.push_back({&variable, {}});
    return success();
  }

  Item &offer(const Node &user, Output output, bool keepsRef) {
    Port given = getPort(output), source = getPort(findSource(output));
    Item &item = add(user, Role::Offer, getPlace(given), source);
    item.controls = {given.item};
    if (keepsRef)
      forwardRef(item, source);
    return item;
  }

  LogicalResult visitMerge(Item &merge) {
    const Node &node = *merge.origin;
    bool keepsRef = node.getOp() == "RefMerge" && refsUsed.contains(&node);
    SmallVector<Item *> offers;
    Place &place = merge.place;
    for (Output input : node.inputs) {
      offers.push_back(&offer(node, input, keepsRef));
      if (failed(meet(node, place, offers.back()->place)))
        return failure();
    }
    for (const Item *other : offers) {
      if (other->place.phase != place.phase)
        return refuse(node) << "has inputs from both before and after the "
                               "Switch of a loop";
      llvm::erase_if(place.literals, [&](Literal literal) {
        return !llvm::is_contained(other->place.literals, literal);
      });
    }
    forwardRef(merge, {offers.front(), 0});

    bool isBranch =
        offers.size() == 2 && areOpposite(offers[0]->place, offers[1]->place);
    if (isBranch && !numbersUsed.contains(&node)) {
      if (offers[0]->place.literals.back().value)
        std::swap(offers[0], offers[1]);
      merge.inputs = {{&add(node, Role::Join, offers[0]->place,
                            {{offers[0], 0}, {offers[1], 0}}),
                       0}};
      return success();
    }
    Item &choice = add(node, Role::Choose, place);
    for (Item *one : offers)
      choice.inputs.append({{one, 0}, {one, 1}});
    merge.inputs = {{&choice, 0}, {&choice, 1}};
    if (isBranch || llvm::any_of(offers, [&](const Item *one) {
          return isSame(one->place, place);
        }))
      return success();
    Item *isAlive = getPredicate(node, {&choice, 2});
    merge.controls.push_back(isAlive);
    addLiteral(place, {isAlive, true});
    return success();
  }

  /// For an output that may be dead where a value is needed.
  Item &demand(Output output) {
    Item &offered = offer(*output.node, output, /*keepsRef=*/false);
    return add(*output.node, Role::Demand,
               {offered.place.frame, offered.place.phase},
               {{&offered, 0}, {&offered, 1}});
  }

  LogicalResult addResults() {
    Item *end = nullptr;
    for (Output result : graph.results) {
      Place place = getPlace(getPort(result));
      if (place.frame != root)
        return refuse(*result.node)
               << "cannot be fetched: it is inside " << describe(place.frame);
      if (place.literals.empty()) {
        places.results.push_back(getPort(result));
        continue;
      }
      // TensorFlow misses a result only when all else has run.
      if (!end) {
        end = &add(*result.node, Role::Offer, {root});
        for (Item *item : itemOf)
          if (item->place.frame == root)
            end->controls.push_back(item);
      }
      places.results.push_back({&demand(result), 0});
      places.results.back().item->controls = {end};
    }
    return success();
  }

  LogicalResult closeLoops() {
    for (const Item *item : llvm::reverse(itemOf))
      if (Frame *frame = getPlaceAfter(*item).frame;
          frame != root && !exited.contains(frame))
        return refuse(*item->origin) << "is inside " << describe(frame)
                                     << ", of which no Exit is needed";
    for (Frame &frame : places.frames) {
      for (Frame::Variable &variable : frame.variables) {
        Output next = *llvm::find_if(variable.item->origin->inputs, isBackEdge);
        Place place = getPlace(getPort(next));
        if (place.frame != &frame || place.phase != Phase::Body)
          return refuse(*next.node) << "does not depend on output 1 of a "
                                       "Switch on the LoopCond of "
                                    << describe(&frame);
        variable.next =
            place.literals.empty() ? getPort(next) : Port{&demand(next), 0};
      }
    }
    return success();
  }

  /// With a loop as one item, the graph's own order no longer holds.
  LogicalResult sortFrames() {
    std::vector<bool> isSorted(places.items.size());
    llvm::MapVector<Item *, SmallVector<Item *>> path;
    auto enter = [&](Item *item) {
      SmallVector<Item *> before = getPredecessors(*item);
      std::ranges::reverse(before);
      return path.insert({item, std::move(before)}).second;
    };
    for (Item &start : places.items) {
      if (!isSorted[start.number])
        enter(&start);
      while (!path.empty()) {
        auto &[item, before] = path.back();
        if (before.empty()) {
          isSorted[item->number] = true;
          item->place.frame->items.push_back(item);
          path.pop_back();
        } else if (Item *next = before.pop_back_val();
                   !isSorted[next->number] && !enter(next)) {
          return refuse(*next->origin)
                 << "is part of a cycle: an Enter depends on an Exit of its "
                    "own loop";
        }
      }
    }
    return success();
  }

  const Graph &graph;
  Places &places;
  MLIRContext *context;
  Frame *root;
  /// By the node's position.
  std::vector<Item *> itemOf;
  /// By the frame around it, and its name.
  std::map<std::pair<Frame *, StringRef>, Frame *> frames;
  DenseMap<std::pair<Item *, unsigned>, Item *> predicates;
  /// The nodes whose second output is used, and whose first is used as a ref.
  DenseSet<const Node *> numbersUsed, refsUsed;
  DenseSet<const Frame *> exited;
};

} // namespace

SmallVector<Item *> flow::getPredecessors(const Item &item) {
  SmallVector<Item *> all =
      llvm::map_to_vector(item.inputs, [](Port input) { return input.item; });
  all.append(item.controls);
  llvm::erase_if(all, [&](const Item *other) {
    return other->place.frame != item.place.frame;
  });
  return all;
}

LogicalResult flow::findPlaces(const Graph &graph, Places &places,
                               MLIRContext *context) {
  return PlaceFinder(graph, places, context).run();
}
