//===- Graph.cpp - Nodes with their edges resolved ------------------------===//

#include "Graph.h"

#include "OpTable.h"

#include "DfOps/Import/GraphDef.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

const tf::AttrValue *Node::findAttr(StringRef attrName) const {
  if (!def)
    return nullptr;
  auto entry = def->attr().find(attrName.str());
  return entry == def->attr().end() ? nullptr : &entry->second;
}

Output graph::skipIdentities(Output output) {
  while (output.node->getOp() == "Identity" && !output.node->inputs.empty())
    output = output.node->inputs.front();
  return output;
}

static Location locate(const Twine &name, MLIRContext *context) {
  return NameLoc::get(StringAttr::get(context, name));
}

Location graph::getLocation(const Node &node, MLIRContext *context) {
  return locate(node.name, context);
}

std::string dfops::getCanonicalTensorName(StringRef name) {
  return name.contains(':') ? name.str() : (name + ":0").str();
}

static StringRef getNodeName(StringRef edge) {
  return edge.ltrim('^').split(':').first;
}

/// Copies into a graph the nodes that some roots depend on, in a valid order.
class GraphLibrary::Loader {
public:
  Loader(GraphLibrary &library, const NodeIndex &defs, std::string prefix)
      : graph(library.graphs.emplace_back()), library(library), defs(defs),
        prefix(std::move(prefix)) {}

  void addArgument(StringRef name, const tf::NodeDef *def) {
    Node &node = addNode(def, name);
    graph.arguments.push_back(&node);
    arguments[name] = &node;
  }

  /// Loads what `edge` names, for the step or function that `user` describes.
  LogicalResult addRoot(StringRef edge, bool isResult, const Twine &user) {
    auto complain = [&] {
      return emitError(UnknownLoc::get(library.context)) << user << " ";
    };
    FailureOr<const tf::NodeDef *> def = findUnloaded(edge, complain);
    if (failed(def) || (*def && failed(load(**def))))
      return failure();
    if (!isResult)
      return success();
    FailureOr<Output> output = resolve(edge, complain);
    if (failed(output))
      return failure();
    graph.results.push_back(findSource(*output));
    return success();
  }

  Graph &graph;

private:
  using Complain = function_ref<InFlightDiagnostic()>;

  Node &addNode(const tf::NodeDef *def, StringRef name) {
    Node &node = graph.nodes.emplace_back();
    node.def = def;
    node.name = (prefix + name).str();
    node.position = graph.nodes.size() - 1;
    return node;
  }

  /// The argument that stands for the edge, if any. A step gets one for each
  /// placeholder or fed tensor, when it first needs it.
  const Node *findArgument(StringRef edge) {
    if (!prefix.empty())
      return arguments.lookup(getNodeName(edge));
    std::string tensor = getCanonicalTensorName(edge.ltrim('^'));
    const tf::NodeDef *def = defs.lookup(getNodeName(edge));
    bool isPlaceholder =
        def && (def->op() == "Placeholder" || def->op() == "PlaceholderV2") &&
        StringRef(tensor).ends_with(":0");
    if (!arguments.contains(tensor) &&
        (isPlaceholder || llvm::is_contained(library.fed, tensor)))
      addArgument(tensor, def);
    return arguments.lookup(tensor);
  }

  /// The node that must be loaded before the edge resolves, or null.
  FailureOr<const tf::NodeDef *> findUnloaded(StringRef edge,
                                              Complain complain) {
    if (findArgument(edge))
      return static_cast<const tf::NodeDef *>(nullptr);
    const tf::NodeDef *def = defs.lookup(getNodeName(edge));
    if (!def)
      return complain() << "needs '" << edge.ltrim('^')
                        << "', but there is no such node";
    return loaded.contains(def) ? nullptr : def;
  }

  /// A depth-first walk without recursion, since graphs are deep.
  LogicalResult load(const tf::NodeDef &root) {
    llvm::MapVector<const tf::NodeDef *, int> path;
    path[&root] = 0;
    while (!path.empty()) {
      const tf::NodeDef &def = *path.back().first;
      auto complain = [&] {
        return emitError(locate(prefix + def.name(), library.context))
               << def.op() << " ";
      };
      int next = path.back().second++;
      if (next == def.input_size()) {
        if (failed(finish(def, complain)))
          return failure();
        path.pop_back();
        continue;
      }
      FailureOr<const tf::NodeDef *> input =
          findUnloaded(def.input(next), complain);
      if (failed(input))
        return failure();
      if (!*input || path.insert({*input, 0}).second)
        continue;
      // A version 1 loop is a cycle, but is better reported as unsupported.
      auto cycle = llvm::make_first_range(
          llvm::make_range(path.find(*input), path.end()));
      if (llvm::any_of(cycle, [&](const tf::NodeDef *member) {
            return !library.findOp(*member);
          }))
        continue;
      InFlightDiagnostic error = complain() << "is part of a cycle: ";
      for (const tf::NodeDef *member : cycle)
        error << "'" << member->name() << "' needs ";
      return error << "'" << (*input)->name() << "'";
    }
    return success();
  }

  LogicalResult finish(const tf::NodeDef &def, Complain complain) {
    Node &node = addNode(&def, def.name());
    loaded[&def] = &node;
    node.info = library.findOp(def);
    if (!node.info)
      library.unsupported[def.op()].push_back(node.name);
    for (StringRef edge : def.input()) {
      // A cycle through an unsupported op; the graph will be refused.
      if (!findArgument(edge) &&
          !loaded.contains(defs.lookup(getNodeName(edge))))
        continue;
      FailureOr<Output> input = resolve(edge, complain);
      if (failed(input))
        return failure();
      Output source = findSource(*input);
      if (edge.starts_with("^") || source.node != input->node)
        node.controlInputs.push_back(input->node);
      if (!edge.starts_with("^"))
        node.inputs.push_back(source);
    }
    return success();
  }

  /// An edge is `node` or `node:1`; in a function, `node:output_name:1`.
  FailureOr<Output> resolve(StringRef edge, Complain complain) {
    if (const Node *argument = findArgument(edge))
      return Output{argument, 0};
    Output output{loaded.lookup(defs.lookup(getNodeName(edge))), 0};
    StringRef outputName, number = edge.split(':').second;
    if (!prefix.empty())
      std::tie(outputName, number) = number.split(':');
    if (!number.empty() && number.getAsInteger(10, output.index))
      return complain() << "needs '" << edge
                        << "', which is not the name of a tensor";
    output.index += getFirstOutput(*output.node, outputName);
    return output;
  }

  unsigned getFirstOutput(const Node &node, StringRef outputName) const {
    SmallVector<StringRef> names;
    if (const tf::FunctionDef *callee = library.findFunctionDef(node.getOp()))
      for (const auto &output : callee->signature().output_arg())
        names.push_back(output.name());
    else if (node.info)
      llvm::append_range(names, node.info->outputNames);
    return llvm::is_contained(names, outputName)
               ? llvm::find(names, outputName) - names.begin()
               : 0;
  }

  /// Looks through a node that only passes on a ref or a lock.
  static Output findSource(Output output) {
    const Node &node = *output.node;
    if (!node.info || node.inputs.empty())
      return output;
    bool passesLock = node.getOp() == "Identity" &&
                      node.inputs.front().node->getOp() == "MutexLock";
    return output.index == 0 && (passesLock || node.info->has(kForwardsRef))
               ? node.inputs.front()
               : output;
  }

  GraphLibrary &library;
  const NodeIndex &defs;
  /// Empty for a step.
  std::string prefix;
  llvm::StringMap<const Node *> arguments;
  DenseMap<const tf::NodeDef *, const Node *> loaded;
};

GraphLibrary::GraphLibrary(const tf::GraphDef &file,
                           std::vector<std::string> fed, MLIRContext *context)
    : file(file), fed(std::move(fed)), context(context) {
  for (const tf::NodeDef &def : file.node())
    mainNodes.try_emplace(def.name(), &def);
  for (const tf::FunctionDef &def : file.library().function())
    functionDefs[def.signature().name()] = &def;
}

LogicalResult GraphLibrary::verify() const {
  for (const tf::NodeDef &def : file.node())
    if (mainNodes.lookup(def.name()) != &def)
      return emitError(locate(def.name(), context))
             << "two nodes have this name";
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

const OpInfo *GraphLibrary::findOp(const tf::NodeDef &def) const {
  auto entry = getOpTable().find(findFunctionDef(def.op()) ? "PartitionedCall"
                                                           : def.op());
  return entry == getOpTable().end() ? nullptr : &entry->second;
}

SmallVector<StringRef> GraphLibrary::getCallees(const Node &node) const {
  if (node.isArgument())
    return {};
  if (findFunctionDef(node.getOp()))
    return {node.getOp()};
  SmallVector<StringRef> callees;
  for (StringRef name : {"f", "cond", "body", "then_branch", "else_branch"})
    if (const tf::AttrValue *attr = node.findAttr(name);
        attr && attr->has_func())
      callees.push_back(attr->func().name());
  return callees;
}

/// Protobuf's maps have no fixed order.
static SmallVector<StringRef>
getSortedValues(const google::protobuf::Map<std::string, std::string> &map) {
  SmallVector<StringRef> values;
  for (const auto &entry : map)
    values.push_back(entry.second);
  llvm::sort(values);
  return values;
}

LogicalResult GraphLibrary::loadCallees(const Graph &graph) {
  for (const Node &node : graph.nodes) {
    for (StringRef name : getCallees(node)) {
      const tf::FunctionDef *def = findFunctionDef(name);
      if (!def)
        return emitError(getLocation(node, context))
               << node.getOp() << " needs the function '" << name
               << "', which is not in the library";
      if (functions.contains(name))
        continue;
      NodeIndex nodes;
      for (const tf::NodeDef &member : def->node_def())
        if (!nodes.try_emplace(member.name(), &member).second)
          return emitError(locate(name + "/" + member.name(), context))
                 << "two nodes have this name";
      Loader loader(*this, nodes, (name + "/").str());
      functions[name] = &loader.graph;
      for (const auto &argument : def->signature().input_arg())
        loader.addArgument(argument.name(), nullptr);
      std::string user = ("function '" + name + "'").str();
      for (const auto &result : def->signature().output_arg()) {
        auto edge = def->ret().find(result.name());
        if (failed(loader.addRoot(edge == def->ret().end() ? result.name()
                                                           : edge->second,
                                  /*isResult=*/true, user)))
          return failure();
      }
      for (StringRef target : getSortedValues(def->control_ret()))
        if (failed(loader.addRoot(target, /*isResult=*/false, user)))
          return failure();
      if (failed(loadCallees(loader.graph)))
        return failure();
    }
  }
  return success();
}

const Graph *GraphLibrary::loadStep(StringRef step) {
  Loader loader(*this, mainNodes, "");
  for (StringRef item : llvm::split(step, ','))
    if (failed(loader.addRoot(item.trim(), item.contains(':'),
                              "step '" + step + "'")))
      return nullptr;
  return succeeded(loadCallees(loader.graph)) ? &loader.graph : nullptr;
}

LogicalResult GraphLibrary::reportUnsupportedOps() const {
  constexpr size_t kMostNodesNamed = 5;
  for (const auto &[op, allNodes] : unsupported) {
    llvm::SetVector<StringRef> nodes(allNodes.begin(), allNodes.end());
    InFlightDiagnostic error = emitError(locate(nodes.front(), context))
                               << "the op " << op << " is not supported";
    StringRef plain = op;
    plain.consume_front("Ref");
    if (llvm::is_contained(
            {"Switch", "Merge", "Enter", "Exit", "NextIteration", "LoopCond"},
            plain))
      error << ": it is version 1 control flow; build the graph with "
               "tf.function or tf.compat.v1.enable_control_flow_v2()";
    for (StringRef other :
         nodes.getArrayRef().drop_front().take_front(kMostNodesNamed))
      error.attachNote(locate(other, context)) << "also used here";
    if (nodes.size() > kMostNodesNamed + 1)
      error.attachNote() << "and by " << nodes.size() - kMostNodesNamed - 1
                         << " more nodes";
  }
  return success(unsupported.empty());
}
