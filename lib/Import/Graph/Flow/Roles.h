//===- Roles.h - The nodes of version 1 control flow ----------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_FLOW_ROLES_H
#define DFOPS_LIB_IMPORT_GRAPH_FLOW_ROLES_H

#include "../Graph.h"

namespace mlir::dfops::graph {

/// A node with any role but `Ordinary` reads a ref that it is given, unless it
/// makes a ref itself.
enum class Role : uint8_t {
  Ordinary,

  // TensorFlow's ops, with their Ref twins. Once the graph is raised, they only
  // pass their input on.
  Switch,
  Merge,
  Enter,
  Exit,
  NextIteration,
  LoopCond,
  ControlTrigger,
  RefIdentity,

  // What raising adds.
  /// Its input as a scalar.
  Predicate,
  /// Its input, and true. Outside a branch that did not run, true is false.
  Offer,
  /// From the outputs of some offers: the first that was made, its number, and
  /// whether any was.
  Choose,
  /// From the outputs of an offer: its value, or an error if it was not made.
  Demand,
  /// The result of one side of a `Branch` that only the other side computes.
  Absent,
  /// Takes a predicate, and the arguments of both callees: the side for false,
  /// and the side for true.
  Branch,
  /// Takes the arguments of its first callee, the header: the variables, and
  /// then what stays the same. The header returns a predicate, and then the
  /// arguments of the body, which in the last round are the loop's results. The
  /// body returns the variables.
  Loop,

  // These exist only while a graph is being raised.
  /// The result of a `Branch`, from one input on each side.
  Join,
  /// The value of a loop's variable in this round.
  Variable,
};

/// `Ordinary` for any other op.
Role getRoleOfOp(StringRef op);
Role getRole(const Node &node);
/// What a node that raising adds has as its `def`.
const tf::NodeDef &getDefinition(Role role);

/// What a side of a `Branch` or `Loop` has as its `signature`.
const tf::OpDef &getRegionSignature();
inline bool isRegion(const Graph &graph) {
  return graph.signature == &getRegionSignature();
}

/// Looks through a node that only passes on a ref or a lock.
Output findSource(Output output);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_FLOW_ROLES_H
