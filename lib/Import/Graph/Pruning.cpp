//===- Pruning.cpp - Which nodes of a function run ------------------------===//

#include "Pruning.h"

#include "../Formats/Attributes.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static bool turnsGrapplerOff(const tf::NodeDef &call) {
  tf::ConfigProto config;
  tf::RewriterConfig rewriter;
  return (config.ParseFromString(
              getGivenAttr(call.attr(), "config_proto").s()) &&
          config.graph_options().rewrite_options().disable_meta_optimizer()) ||
         (rewriter.ParseFromString(getGivenAttr(call.attr(), "config").s()) &&
          rewriter.disable_meta_optimizer());
}

Pruning graph::getPruning(const tf::NodeDef &call, Pruning caller,
                          const tf::FunctionDef &callee) {
  StringRef op = call.op();
  bool isControlFlow = llvm::is_contained(
      {"If", "StatelessIf", "While", "StatelessWhile", "Case", "StatelessCase"},
      op);
  bool asksForInlining =
      getGivenAttr(call.attr(), isControlFlow
                                    ? "_lower_using_switch_merge"
                                    : "_lower_as_multi_device_function")
          .b();
  if (asksForInlining && caller != Pruning::InKernel)
    return caller;
  if (op != "PartitionedCall" && op != "StatefulPartitionedCall")
    return Pruning::InKernel;
  // Grappler leaves alone a function that gives it nothing to start from.
  bool hasRoots = !callee.ret().empty() || !callee.control_ret().empty();
  return hasRoots && !turnsGrapplerOff(call) ? Pruning::Needed
                                             : Pruning::Stateful;
}

SmallVector<StringRef> graph::getTargets(const tf::FunctionDef &function,
                                         Pruning pruning,
                                         const Catalog &catalog) {
  SmallVector<StringRef> targets;
  for (const auto &entry : function.control_ret())
    targets.push_back(entry.second);
  // Protobuf's maps have no fixed order.
  llvm::sort(targets);
  if (pruning == Pruning::Needed)
    return targets;
  for (const tf::NodeDef &def : function.node_def())
    // An op that is not known may be stateful.
    if (const tf::OpDef *op = catalog.findSignature(def.op());
        !op || op->is_stateful())
      targets.push_back(def.name());
  return targets;
}
