//===- Instances.cpp - Functions that take attributes from their call -----===//

#include "Instances.h"

#include "Graph.h"

#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

using ArgDef = tf::OpDef::ArgDef;
using ArgDefs = google::protobuf::RepeatedPtrField<ArgDef>;
/// By the name of the list.
using Lengths = llvm::StringMap<size_t>;

/// A placeholder that has no value is refused if its node is needed.
static void substitute(tf::AttrValue &value, const AttrMap &attrs) {
  if (value.has_placeholder() && attrs.contains(value.placeholder())) {
    value = attrs.at(value.placeholder());
    return;
  }
  SmallVector<tf::NameAttrList *> functions;
  if (value.has_func())
    functions.push_back(value.mutable_func());
  if (value.has_list())
    llvm::append_range(functions, llvm::make_pointer_range(
                                      *value.mutable_list()->mutable_func()));
  for (tf::NameAttrList *function : functions)
    for (auto &entry : *function->mutable_attr())
      substitute(entry.second, attrs);
}

static std::string getMemberName(StringRef list, size_t i) {
  return (list + "/" + Twine(i)).str();
}

static LogicalResult expandLists(ArgDefs &args, const AttrMap &attrs,
                                 Lengths &lengths, Complain complain) {
  ArgDefs expanded;
  for (const ArgDef &arg : args) {
    std::optional<size_t> length = getArgLength(attrs, arg);
    if (!length || *length > kMostOutputs)
      return complain() << "needs an attribute that gives the list '"
                        << arg.name() << "' a length of at most "
                        << kMostOutputs;
    bool isList = !arg.number_attr().empty() || !arg.type_list_attr().empty();
    if (isList)
      lengths[arg.name()] = *length;
    for (size_t i : llvm::seq(*length)) {
      ArgDef &one = *expanded.Add();
      one.set_name(isList ? getMemberName(arg.name(), i) : arg.name());
      one.set_type(!arg.type_list_attr().empty()
                       ? attrs.at(arg.type_list_attr()).list().type(int(i))
                   : !arg.type_attr().empty()
                       ? getGivenAttr(attrs, arg.type_attr()).type()
                       : arg.type());
    }
  }
  args = std::move(expanded);
  return success();
}

/// The edges that one stands for, now that the list arguments are gone.
static SmallVector<std::string> expandEdge(StringRef edge,
                                           const Lengths &lengths) {
  auto [name, number] = edge.split(':');
  auto list = lengths.find(name.ltrim('^'));
  if (list == lengths.end())
    return {edge.str()};
  if (!number.empty())
    return {(name + "/" + number).str()};
  return llvm::map_to_vector(
      llvm::seq(list->second),
      [&, name = name](size_t i) { return getMemberName(name, i); });
}

static LogicalResult instantiate(tf::FunctionDef &function,
                                 const AttrMap &attrs, Complain complain) {
  tf::OpDef &signature = *function.mutable_signature();
  Lengths arguments, results;
  if (failed(expandLists(*signature.mutable_input_arg(), attrs, arguments,
                         complain)) ||
      failed(expandLists(*signature.mutable_output_arg(), attrs, results,
                         complain)))
    return failure();
  for (tf::NodeDef &node : *function.mutable_node_def()) {
    // The name and shape of a variable are settled for the whole file.
    bool isVariable =
        llvm::is_contained({"VarHandleOp", "VariableV2", "TemporaryVariable"},
                           StringRef(node.op()));
    for (auto &entry : *node.mutable_attr())
      if (!isVariable || entry.first == "dtype")
        substitute(entry.second, attrs);
    for (const std::string &edge : std::exchange(*node.mutable_input(), {}))
      for (const std::string &one : expandEdge(edge, arguments))
        node.add_input(one);
  }
  auto &returned = *function.mutable_ret();
  for (const auto &entry : std::exchange(returned, {})) {
    SmallVector<std::string> edges = expandEdge(entry.second, arguments);
    auto list = results.find(entry.first);
    if (list == results.end()) {
      if (edges.size() == 1)
        returned[entry.first] = edges.front();
      continue;
    }
    // `node:output` is all the tensors of that name.
    bool isWhole = edges.size() == 1 && StringRef(edges[0]).count(':') == 1;
    for (size_t i : llvm::seq(isWhole ? list->second : edges.size()))
      returned[getMemberName(entry.first, i)] =
          isWhole ? edges[0] + ":" + std::to_string(i) : edges[i];
  }
  return success();
}

const tf::FunctionDef *FunctionInstances::get(const tf::FunctionDef &function,
                                              const AttrMap &given,
                                              Complain complain) {
  const tf::OpDef &signature = function.signature();
  auto isList = [](const ArgDef &arg) {
    return !arg.number_attr().empty() || !arg.type_list_attr().empty();
  };
  if (signature.attr().empty() &&
      llvm::none_of(signature.input_arg(), isList) &&
      llvm::none_of(signature.output_arg(), isList))
    return &function;
  AttrMap attrs;
  std::string key;
  for (const tf::OpDef::AttrDef &attr : signature.attr())
    if (const tf::AttrValue *value = findAttr(given, signature, attr.name())) {
      attrs[attr.name()] = *value;
      key += attr.name() + "{" + value->ShortDebugString() + "}";
    }
  auto &known = instances[&function];
  auto [entry, isNew] = known.try_emplace(key, function);
  // A recursive call may make ever new attributes.
  constexpr size_t kMostInstances = 256;
  if (known.size() > kMostInstances) {
    complain() << "calls '" << signature.name() << "' with more than "
               << kMostInstances << " sets of attributes";
  } else if (!isNew || succeeded(instantiate(entry->second, attrs, complain))) {
    return &entry->second;
  }
  if (isNew)
    known.erase(entry);
  return nullptr;
}
