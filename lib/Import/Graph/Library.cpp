//===- Library.cpp - The steps and functions of a file --------------------===//

#include "Library.h"

#include "Flow/Raise.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <google/protobuf/util/message_differencer.h>

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

GraphLibrary::GraphLibrary(const tf::GraphDef &file,
                           std::vector<std::string> fed, FlagLookup lookup,
                           MLIRContext *context)
    : file(file), fed(std::move(fed)), catalog(file.library(), lookup),
      context(context) {
  for (const tf::NodeDef &def : file.node())
    mainNodes.try_emplace(def.name(), &def);
}

LogicalResult GraphLibrary::verify() const {
  for (const tf::NodeDef &def : file.node())
    if (mainNodes.lookup(def.name()) != &def)
      return emitError(locate(def.name(), context))
             << "two nodes have this name";
  for (const tf::FunctionDef &def : file.library().function())
    if (const tf::FunctionDef *first =
            catalog.findFunction(def.signature().name());
        first != &def &&
        !google::protobuf::util::MessageDifferencer::Equals(*first, def))
      return emitError(locate(def.signature().name(), context))
             << "two functions that differ have this name";
  for (const std::string &tensor : fed)
    if (!mainNodes.contains(getNodeName(tensor)))
      return emitError(UnknownLoc::get(context))
             << "cannot feed '" << tensor << "': there is no such node";
  return success();
}

std::vector<std::string> GraphLibrary::getDefaultSteps() const {
  llvm::StringSet<> needed;
  for (const tf::NodeDef &def : file.node())
    for (StringRef edge : def.input())
      needed.insert(getNodeName(edge));
  std::vector<std::string> steps;
  for (const tf::NodeDef &def : file.node())
    if (!needed.contains(def.name()))
      steps.push_back(def.name());
  return steps;
}

/// The functions that a node runs, each with the attributes that it is given.
static SmallVector<std::pair<StringRef, const AttrMap *>>
getCalls(const Node &node, const Catalog &catalog) {
  if (catalog.findFunction(node.getOp()))
    return {{node.getOp(), &node.def->attr()}};
  SmallVector<std::pair<StringRef, const AttrMap *>> calls;
  // A missing one is reported when the node is converted.
  for (const tf::OpDef::AttrDef &attr : node.signature->attr()) {
    const tf::AttrValue &value = getGivenAttr(node.def->attr(), attr.name());
    if (attr.type() == "func" && value.has_func())
      calls.emplace_back(value.func().name(), &value.func().attr());
    if (attr.type() == "list(func)")
      for (const tf::NameAttrList &function : value.list().func())
        calls.emplace_back(function.name(), &function.attr());
  }
  return calls;
}

LogicalResult GraphLibrary::link(Graph &graph, Pruning pruning) {
  for (Node &node : graph.nodes) {
    if (node.isArgument)
      continue;
    if (!catalog.findFlags(node.getOp())) {
      unsupported[node.getOp()].push_back(node.name);
      continue;
    }
    auto complain = [&] {
      return emitError(getLocation(node, context)) << node.getOp() << " ";
    };
    for (auto [name, attrs] : getCalls(node, catalog)) {
      const tf::FunctionDef *def = catalog.findFunction(name);
      if (!def)
        return complain() << "needs the function '" << name
                          << "', which is not in the library";
      def = instances.get(*def, *attrs, complain);
      if (!def)
        return failure();
      node.callees.push_back(
          loadFunction(*def, getPruning(*node.def, pruning, *def)));
      if (!node.callees.back())
        return failure();
    }
  }
  if (failed(raiseControlFlow(graph, graphs, context)))
    return failure();
  // Only now, since a ref is dead if the node that passes it on is.
  for (Output &result : graph.results)
    result = findSource(result);
  return success();
}

const Graph *GraphLibrary::loadFunction(const tf::FunctionDef &def,
                                        Pruning pruning) {
  auto [entry, isNew] = functions.try_emplace({&def, pruning});
  if (!isNew)
    return entry->second;
  Graph &graph = graphs.emplace_back();
  graph.signature = &def.signature();
  entry->second = &graph;

  const std::string &name = def.signature().name();
  std::string user = "function '" + name + "'";
  auto refuse = [&](Location loc, const Twine &problem) {
    emitError(loc) << problem;
    return entry->second = nullptr;
  };
  NodeIndex nodes;
  for (const tf::NodeDef &member : def.node_def())
    if (!nodes.try_emplace(member.name(), &member).second)
      return refuse(locate(name + "/" + member.name(), context),
                    "two nodes have this name");

  BodyLoader loader(graph, catalog, nodes, {}, context);
  for (const tf::OpDef::ArgDef &result : def.signature().output_arg()) {
    auto edge = def.ret().find(result.name());
    if (edge == def.ret().end() || edge->second.starts_with("^"))
      return refuse(UnknownLoc::get(context),
                    user + " has no tensor in 'ret' for '" + result.name() +
                        "'");
    if (failed(loader.addRoot(edge->second, user)))
      return entry->second = nullptr;
  }
  for (StringRef target : getTargets(def, pruning, catalog))
    if (failed(loader.addRoot(("^" + target).str(), user)))
      return entry->second = nullptr;
  return succeeded(link(graph, pruning)) ? &graph : entry->second = nullptr;
}

const Graph *GraphLibrary::loadStep(StringRef step) {
  Graph &graph = graphs.emplace_back();
  BodyLoader loader(graph, catalog, mainNodes, fed, context);
  for (StringRef item : llvm::split(step, ',')) {
    std::string edge =
        (item.contains(':') ? "" : "^") + item.trim().ltrim('^').str();
    if (failed(loader.addRoot(edge, "step '" + step + "'")))
      return nullptr;
  }
  return succeeded(link(graph, Pruning::Needed)) ? &graph : nullptr;
}

LogicalResult GraphLibrary::reportUnsupportedOps() const {
  constexpr size_t kMostNodesNamed = 5;
  for (const auto &[op, allNodes] : unsupported) {
    llvm::SetVector<StringRef> nodes(allNodes.begin(), allNodes.end());
    InFlightDiagnostic error = emitError(locate(nodes.front(), context))
                               << "the op " << op << " is not supported";
    for (StringRef other :
         nodes.getArrayRef().drop_front().take_front(kMostNodesNamed))
      error.attachNote(locate(other, context)) << "also used here";
    if (nodes.size() > kMostNodesNamed + 1)
      error.attachNote() << "and by " << nodes.size() - kMostNodesNamed - 1
                         << " more nodes";
  }
  return success(unsupported.empty());
}
