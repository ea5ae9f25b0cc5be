//===- Importer.cpp - From graphs to functions ----------------------------===//

#include "Importer.h"

#include "../Graph/Flow/Roles.h"
#include "../Graph/Temporaries.h"
#include "Feeds.h"

#include "DfOps/Dialect/DfOps/Families/Lists.h"

#include "llvm/ADT/ScopeExit.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

Importer::Importer(const tf::GraphDef &file, ModuleOp module)
    : FileContext(file, module.getContext()), context(module.getContext()),
      symbols(module) {}

/// Checks what a function takes or returns against its signature.
static LogicalResult
verifyTensors(Location loc, const Graph &function, StringRef verb,
              const google::protobuf::RepeatedPtrField<tf::OpDef::ArgDef> &args,
              ValueRange values) {
  auto refuse = [&] {
    return emitError(loc) << "'" << function.signature->name() << "' " << verb
                          << " ";
  };
  if (size_t(args.size()) != values.size())
    return refuse() << args.size() << " tensors, not " << values.size();
  for (auto [arg, value] : llvm::zip_equal(args, values))
    if (arg.type() != tf::DT_INVALID && isValueType(value.getType()) &&
        arg.type() != toDType(getElementType(value)) &&
        convertDType(arg.type(), loc.getContext()) != getElementType(value))
      return refuse() << getDTypeName(arg.type()) << " as '" << arg.name()
                      << "', not " << value.getType();
  return success();
}

static LogicalResult verifyArguments(Location loc, const Graph &function,
                                     ValueRange arguments) {
  return verifyTensors(loc, function, "takes", function.signature->input_arg(),
                       arguments);
}

FailureOr<Values> Importer::build(TensorBuilder &builder, const Graph &graph,
                                  ValueRange arguments) {
  if (!schedules.contains(&graph)) {
    if (failed(verifyTemporaries(graph, context)))
      return failure();
    schedules[&graph] = std::make_unique<Schedule>(graph, blocking);
  }
  FailureOr<Values> results =
      emitTasks(*this, builder, graph, *schedules[&graph], arguments);
  if (succeeded(results) && graph.signature && !isRegion(graph) &&
      failed(verifyTensors(builder.getLoc(), graph, "returns",
                           graph.signature->output_arg(), *results)))
    return failure();
  return results;
}

/// A handle of the first version is two strings, its container and its name.
/// Null for the output of any other node.
static Value spellHandle(TensorBuilder &builder, const Node &node,
                         const ResourceNames &resources) {
  if (node.isArgument || !node.signature ||
      !findAttrDef(*node.signature, "shared_name") ||
      node.signature->output_arg_size() != 1 ||
      node.signature->output_arg(0).type() != tf::DT_STRING)
    return nullptr;
  StringRef container = getGivenAttr(node.def->attr(), "container").s();
  return StringConstantOp::create(
      builder, RankedTensorType::get(2, builder.getType<StringType>()),
      builder.getStrArrayAttr({container.empty() ? "localhost" : container,
                               resources.getName(node)}));
}

LogicalResult Importer::addStep(StringRef name, const Graph &graph,
                                const GraphImportOptions &options) {
  if (symbols.lookup(name))
    return success();
  TensorBuilder builder(NameLoc::get(StringAttr::get(context, name)), context);
  auto function =
      func::FuncOp::create(builder, name, builder.getFunctionType({}, {}));
  symbols.insert(function);
  Block *body = function.addEntryBlock();
  builder.setInsertionPointToStart(body);
  for (const Node *argument : graph.arguments) {
    NodeBuilder feed(*this, *argument, builder, {});
    body->addArgument(getFeedType(feed, options), feed.getLoc());
    if (feed.isRefused())
      return failure();
  }
  FailureOr<Values> results = build(builder, graph, body->getArguments());
  if (failed(results))
    return failure();
  for (auto [result, output] : llvm::zip_equal(*results, graph.results))
    if (isHandleType(result.getType()))
      if (Value strings = spellHandle(builder, *output.node, resources))
        result = strings;
  // As in TensorFlow, the step runs first, and its own error comes first.
  for (Value &result : *results)
    if (isa<ListType>(result.getType()))
      result = RaiseOp::create(builder, result.getLoc(), builder.getI1Type(),
                               ErrorCode::Internal,
                               "cannot fetch a list; stack it first")
                   .getResult(0);
  for (auto [result, output] : llvm::zip_equal(*results, graph.results))
    if (!isValueType(result.getType()))
      return emitError(getLocation(*output.node, context))
             << "cannot fetch a " << getKindName(result.getType())
             << "; name the node without ':0' to only run it";
  for (auto [result, output] : llvm::zip_equal(*results, graph.results))
    if (getElementType(result) == getComplexType(context))
      return emitError(getLocation(*output.node, context))
             << "cannot fetch DT_COMPLEX64; fetch its Real and its Imag";
  func::ReturnOp::create(builder, *results);

  function.setType(builder.getFunctionType(body->getArgumentTypes(),
                                           ValueRange(*results).getTypes()));
  for (auto [i, argument] : llvm::enumerate(graph.arguments))
    function.setArgAttr(i, kFeedAttr, builder.getStringAttr(argument->name));
  unsigned numFetches = 0;
  for (StringRef item : llvm::split(name, ','))
    if (item.contains(':'))
      function.setResultAttr(numFetches++, kFetchAttr,
                             builder.getStringAttr(item.trim()));
  return success();
}

FailureOr<Values> Importer::inlineFunction(TensorBuilder &builder,
                                           const Graph &callee,
                                           ValueRange arguments) {
  if (isRegion(callee))
    return build(builder, callee, arguments);
  if (llvm::is_contained(active, &callee))
    return callFunction(builder, callee, arguments);
  if (failed(verifyArguments(builder.getLoc(), callee, arguments)))
    return failure();
  active.push_back(&callee);
  llvm::scope_exit leave([&] { active.pop_back(); });
  return build(builder, callee, arguments);
}

func::FuncOp
Importer::specialize(Location loc, const Graph &callee, TypeRange argumentTypes,
                     std::optional<SmallVector<Type>> resultTypes) {
  TensorBuilder builder(loc, context);
  StringRef name = callee.signature->name();
  std::pair<const Graph *, Type> key = {
      &callee, builder.getFunctionType(argumentTypes, {})};
  if (func::FuncOp known = specializations.lookup(key))
    return known;
  // No step has a space in its name.
  auto function = func::FuncOp::create(
      builder, ("function " + name).str(),
      builder.getFunctionType(argumentTypes,
                              resultTypes.value_or(SmallVector<Type>())));
  function.setPrivate();
  symbols.insert(function);
  if (resultTypes)
    specializations[key] = function;

  builder.setInsertionPointToStart(function.addEntryBlock());
  active.push_back(&callee);
  FailureOr<Values> results = build(builder, callee, function.getArguments());
  active.pop_back();
  if (failed(results))
    return nullptr;
  if (resultTypes) {
    for (auto [result, type] : llvm::zip_equal(*results, *resultTypes)) {
      if (!joinTypes(result.getType(), type)) {
        emitError(loc) << "'" << name << "' returns " << result.getType()
                       << ", unlike its signature";
        return nullptr;
      }
      result = builder.convert(result, type);
    }
  }
  func::ReturnOp::create(builder, *results);
  function.setType(
      builder.getFunctionType(argumentTypes, ValueRange(*results).getTypes()));
  return specializations[key] = function;
}

FailureOr<Values> Importer::callFunction(TensorBuilder &builder,
                                         const Graph &callee,
                                         ValueRange arguments) {
  if (failed(verifyArguments(builder.getLoc(), callee, arguments)))
    return failure();
  Values passed = arguments;
  std::optional<SmallVector<Type>> resultTypes;
  if (llvm::is_contained(active, &callee)) {
    // A recursive call forgets all shapes, so that specialisation ends.
    for (Value &argument : passed)
      if (isValueType(argument.getType()))
        argument = builder.convert(
            argument, UnrankedTensorType::get(getElementType(argument)));
    resultTypes.emplace();
    for (const auto &result : callee.signature->output_arg()) {
      Type element = convertDType(result.type(), context);
      if (!element)
        return emitError(builder.getLoc())
               << "the recursive function '" << callee.signature->name()
               << "' may return only tensors";
      resultTypes->push_back(UnrankedTensorType::get(element));
    }
  }
  func::FuncOp function = specialize(
      builder.getLoc(), callee, ValueRange(passed).getTypes(), resultTypes);
  if (!function)
    return failure();
  return Values(func::CallOp::create(builder, function, passed).getResults());
}
