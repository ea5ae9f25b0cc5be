//===- Places.h - When each node of a graph is alive ----------------------===//
//
// A Switch gives its data on one output, and the other is dead. A node with a
// dead input does not run, and its outputs are dead, up to a Merge. So a node
// runs if each of a set of predicates has a certain value: in its loop, if any,
// and in each of the rounds of that.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_FLOW_PLACES_H
#define DFOPS_LIB_IMPORT_GRAPH_FLOW_PLACES_H

#include "Roles.h"

namespace mlir::dfops::graph::flow {

struct Frame;
struct Item;

/// One output of an item.
struct Port {
  Item *item;
  unsigned index;
};

/// That a predicate has a value.
struct Literal {
  bool operator==(const Literal &) const = default;

  Item *predicate;
  bool value;
};

enum class Phase : uint8_t {
  /// In every round, with the last, in which the loop's condition is false. All
  /// that is in no loop has this phase too.
  Header,
  Body,
  /// In the last round alone.
  End,
};

struct Place {
  Frame *frame = nullptr;
  Phase phase = Phase::Header;
  /// From the outermost: a predicate comes after those that it is alive under.
  SmallVector<Literal, 2> literals = {};
};

/// A node of the graph, or one that raising adds.
struct Item {
  bool isRef() const { return flags & kMakesRef; }

  /// The node that it is, or is added for.
  const Node *origin;
  Role role;
  unsigned flags;
  /// Rises in the order in which items are made.
  unsigned number;
  Place place = {};
  SmallVector<Port, 2> inputs = {};
  SmallVector<Item *, 2> controls = {};
  /// The frame of a `Loop`, or that an `Enter` leads into.
  Frame *inner = nullptr;
};

/// A loop, or all that is outside the loops.
struct Frame {
  struct Variable {
    Item *item;
    Port next;
  };

  /// Stands for it in the frame around it, if any.
  Item *loop = nullptr;
  Item *condition = nullptr;
  SmallVector<Variable> variables;
  /// Each comes after those of them that it depends on.
  std::vector<Item *> items;
};

struct Places {
  std::deque<Item> items;
  /// The outermost comes first.
  std::deque<Frame> frames;
  SmallVector<Port> results;
};

/// Refuses control flow that is malformed, or has no structure.
LogicalResult findPlaces(const Graph &graph, Places &places,
                         MLIRContext *context);

/// The items of its own frame that it directly depends on.
SmallVector<Item *> getPredecessors(const Item &item);

} // namespace mlir::dfops::graph::flow

#endif // DFOPS_LIB_IMPORT_GRAPH_FLOW_PLACES_H
