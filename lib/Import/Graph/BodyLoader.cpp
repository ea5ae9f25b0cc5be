//===- BodyLoader.cpp - The nodes that some roots need --------------------===//

#include "BodyLoader.h"

#include "../Formats/Attributes.h"
#include "HandleLists.h"

#include "DfOps/Import/GraphDef.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

BodyLoader::BodyLoader(Graph &graph, const Catalog &catalog,
                       const NodeIndex &defs, ArrayRef<std::string> fed,
                       MLIRContext *context)
    : graph(graph), catalog(catalog), defs(defs), fed(fed), context(context) {
  if (!graph.signature)
    return;
  prefix = graph.signature->name() + "/";
  for (const tf::OpDef::ArgDef &argument : graph.signature->input_arg())
    addArgument(argument.name(), nullptr);
}

LogicalResult BodyLoader::addRoot(StringRef edge, const Twine &user) {
  auto complain = [&] {
    return emitError(UnknownLoc::get(context)) << user << " ";
  };
  FailureOr<const tf::NodeDef *> def = findUnloaded(edge, complain);
  if (failed(def) || (*def && failed(load(**def))) || failed(closeLoops()))
    return failure();
  if (edge.starts_with("^"))
    return success();
  FailureOr<SmallVector<Output, 1>> outputs = resolve(edge, complain);
  if (failed(outputs))
    return failure();
  if (outputs->size() != 1)
    return complain() << "needs '" << edge << "' to be one tensor";
  graph.results.push_back(outputs->front());
  return success();
}

Node &BodyLoader::addNode(const tf::NodeDef *def, StringRef name) {
  Node &node = graph.nodes.emplace_back();
  node.def = def;
  node.signature = def ? catalog.findSignature(def->op()) : nullptr;
  node.name = (prefix + name).str();
  node.position = graph.nodes.size() - 1;
  return node;
}

void BodyLoader::addArgument(StringRef name, const tf::NodeDef *def) {
  Node &node = addNode(def, name);
  node.isArgument = true;
  graph.arguments.push_back(&node);
  arguments[name] = &node;
}

/// The argument that stands for the edge, if any. A step gets one for each
/// placeholder or fed tensor, when it first needs it. Any other node that is
/// fed still runs for a control edge.
const Node *BodyLoader::findArgument(StringRef edge) {
  if (graph.signature)
    return arguments.lookup(getNodeName(edge));
  std::string tensor = getCanonicalTensorName(edge.ltrim('^'));
  const tf::NodeDef *def = defs.lookup(getNodeName(edge));
  bool isPlaceholder =
      def && (def->op() == "Placeholder" || def->op() == "PlaceholderV2") &&
      StringRef(tensor).ends_with(":0");
  if (!isPlaceholder &&
      (edge.starts_with("^") || !llvm::is_contained(fed, tensor)))
    return nullptr;
  if (!arguments.contains(tensor))
    addArgument(tensor, def);
  return arguments.lookup(tensor);
}

/// The node that must be loaded before the edge resolves, or null.
FailureOr<const tf::NodeDef *> BodyLoader::findUnloaded(StringRef edge,
                                                        Complain complain) {
  if (findArgument(edge))
    return static_cast<const tf::NodeDef *>(nullptr);
  const tf::NodeDef *def = defs.lookup(getNodeName(edge));
  if (!def)
    return complain() << "needs '" << edge.ltrim('^')
                      << "', but there is no such node";
  return loaded.contains(def) ? nullptr : def;
}

bool BodyLoader::hasRole(const tf::NodeDef *def, Role role) const {
  return def && getRoleOfOp(def->op()) == role &&
         !catalog.findFunction(def->op());
}

/// Whether the edge closes a version 1 loop.
bool BodyLoader::isBackEdge(const tf::NodeDef &user, StringRef edge) {
  return hasRole(&user, Role::Merge) && !edge.starts_with("^") &&
         !findArgument(edge) &&
         hasRole(defs.lookup(getNodeName(edge)), Role::NextIteration);
}

LogicalResult BodyLoader::closeLoops() {
  while (!backEdges.empty()) {
    BackEdge back = backEdges.pop_back_val();
    const tf::NodeDef *next = defs.lookup(getNodeName(back.edge));
    if (!loaded.contains(next) && failed(load(*next)))
      return failure();
    back.merge->inputs[back.position] = {loaded.lookup(next), 0};
  }
  return success();
}

/// A depth-first walk without recursion, since graphs are deep.
LogicalResult BodyLoader::load(const tf::NodeDef &root) {
  llvm::MapVector<const tf::NodeDef *, int> path;
  path[&root] = 0;
  while (!path.empty()) {
    const tf::NodeDef &def = *path.back().first;
    auto complain = [&] {
      return emitError(locate(prefix + def.name(), context)) << def.op() << " ";
    };
    int next = path.back().second++;
    if (next == def.input_size()) {
      if (failed(finish(def, complain)))
        return failure();
      path.pop_back();
      continue;
    }
    if (isBackEdge(def, def.input(next)))
      continue;
    FailureOr<const tf::NodeDef *> input =
        findUnloaded(def.input(next), complain);
    if (failed(input))
      return failure();
    if (!*input || path.insert({*input, 0}).second)
      continue;
    auto cycle =
        llvm::make_first_range(llvm::make_range(path.find(*input), path.end()));
    InFlightDiagnostic error = complain() << "is part of a cycle: ";
    for (const tf::NodeDef *member : cycle)
      error << "'" << member->name() << "' needs ";
    return error << "'" << (*input)->name() << "'";
  }
  return success();
}

LogicalResult BodyLoader::finish(const tf::NodeDef &def, Complain complain) {
  Node &node = addNode(&def, def.name());
  loaded[&def] = &node;
  node.flags = catalog.findFlags(def.op()).value_or(0);
  for (StringRef edge : def.input()) {
    if (isBackEdge(def, edge)) {
      backEdges.push_back({&node, node.inputs.size(), edge});
      node.inputs.push_back({&node, 0});
      continue;
    }
    const Node *from = findArgument(edge);
    if (!from)
      from = loaded.lookup(defs.lookup(getNodeName(edge)));
    if (edge.starts_with("^")) {
      node.controlInputs.push_back(from);
      continue;
    }
    FailureOr<SmallVector<Output, 1>> inputs = resolve(edge, complain);
    if (failed(inputs))
      return failure();
    // Which input of a Merge is alive depends on the node that gives it.
    if (hasRole(&def, Role::Merge)) {
      node.inputs.append(*inputs);
      continue;
    }
    for (Output input : *inputs)
      node.inputs.push_back(findSource(input));
    if (inputs->empty() || findSource(inputs->front()).node != from)
      node.controlInputs.push_back(from);
  }
  if (failed(unpackHandles(node)))
    return complain() << "uses a tensor of resources, which is supported only "
                         "from a Pack to a Gather";
  return success();
}

/// An edge is `node` or `node:1`. In a function it is `argument`,
/// `node:output_name:1`, or `node:output_name` for all tensors of that name.
FailureOr<SmallVector<Output, 1>> BodyLoader::resolve(StringRef edge,
                                                      Complain complain) {
  using Outputs = SmallVector<Output, 1>;
  auto refuse = [&] {
    return complain() << "needs '" << edge
                      << "', which is not the name of a tensor";
  };
  StringRef suffix = edge.split(':').second;
  if (const Node *argument = findArgument(edge)) {
    if (graph.signature && !suffix.empty() && suffix != "0")
      return refuse();
    return Outputs{{argument, 0}};
  }
  const Node *node = loaded.lookup(defs.lookup(getNodeName(edge)));
  auto [outputName, number] =
      graph.signature ? suffix.split(':') : std::pair(StringRef(), suffix);
  unsigned index = 0;
  if (!number.empty() && number.getAsInteger(10, index))
    return refuse();
  // An unsupported op is reported as such.
  if (!graph.signature || !catalog.findFlags(node->getOp()))
    return Outputs{{node, index}};

  unsigned first = 0;
  for (const tf::OpDef::ArgDef &output : node->signature->output_arg()) {
    std::optional<size_t> length = getArgLength(node->def->attr(), output);
    if (output.name() != outputName) {
      first += length.value_or(0);
      continue;
    }
    if (!number.empty() && index < length.value_or(SIZE_MAX))
      return Outputs{{node, first + index}};
    if (!number.empty() || !length || *length > kMostOutputs)
      break;
    return llvm::map_to_vector<1>(
        llvm::seq<unsigned>(*length),
        [&](unsigned i) { return Output{node, first + i}; });
  }
  return refuse();
}
