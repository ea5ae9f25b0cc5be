//===- Roles.cpp - The nodes of version 1 control flow --------------------===//

#include "Roles.h"

#include "../../Formats/OpRegistry.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

Role graph::getRoleOfOp(StringRef op) {
  return llvm::StringSwitch<Role>(op)
      .Cases({"Switch", "RefSwitch"}, Role::Switch)
      .Cases({"Merge", "RefMerge"}, Role::Merge)
      .Cases({"Enter", "RefEnter"}, Role::Enter)
      .Cases({"Exit", "RefExit"}, Role::Exit)
      .Cases({"NextIteration", "RefNextIteration"}, Role::NextIteration)
      .Case("LoopCond", Role::LoopCond)
      .Case("ControlTrigger", Role::ControlTrigger)
      .Case("RefIdentity", Role::RefIdentity)
      .Default(Role::Ordinary);
}

/// An error names the op of the node that one of these was added for.
static constexpr std::pair<Role, StringLiteral> kAdded[] = {
    {Role::Predicate, "Switch"}, {Role::Offer, "Merge"},
    {Role::Choose, "Merge"},     {Role::Demand, "Merge"},
    {Role::Absent, "Merge"},     {Role::Branch, "Merge"},
    {Role::Loop, "Enter"}};

const tf::NodeDef &graph::getDefinition(Role role) {
  static const auto definitions = [] {
    std::array<tf::NodeDef, size_t(Role::Loop) + 1> all;
    for (auto [added, op] : kAdded)
      all[size_t(added)].set_op(op.str());
    return all;
  }();
  return definitions[size_t(role)];
}

Role graph::getRole(const Node &node) {
  Role role = node.isArgument ? Role::Ordinary : getRoleOfOp(node.getOp());
  if (role == Role::Ordinary)
    return role;
  for (Role added : llvm::make_first_range(kAdded))
    if (node.def == &getDefinition(added))
      return added;
  // A function may have the name of an op.
  return node.signature == findRegisteredOp(node.getOp()) ? role
                                                          : Role::Ordinary;
}

const tf::OpDef &graph::getRegionSignature() {
  return tf::OpDef::default_instance();
}

Output graph::findSource(Output output) {
  const Node &node = *output.node;
  if (node.inputs.empty())
    return output;
  bool passesLock = node.getOp() == "Identity" &&
                    node.inputs.front().node->getOp() == "MutexLock";
  return output.index == 0 && (passesLock || node.has(kForwardsRef))
             ? node.inputs.front()
             : output;
}
