//===- Importer.cpp - From graphs to functions ----------------------------===//

#include "Importer.h"

#include "NodeBuilder.h"
#include "Temporaries.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/ADT/ScopeExit.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

Importer::Importer(GraphLibrary &library, ModuleOp module)
    : library(library), resources(library.getFile(), module.getContext()),
      context(module.getContext()), symbols(module), blocking(library) {}

FailureOr<Values> Importer::build(TensorBuilder &builder, const Graph &graph,
                                  ValueRange arguments) {
  if (!schedules.contains(&graph)) {
    if (failed(verifyTemporaries(graph, context)))
      return failure();
    schedules[&graph] = std::make_unique<Schedule>(graph, blocking);
  }
  return emitTasks(*this, builder, graph, *schedules[&graph], arguments);
}

/// The type of a placeholder, or of another tensor that is fed.
static Type getFeedType(NodeBuilder &builder,
                        const GraphImportOptions &options) {
  const Node &node = builder.node;
  bool isPlaceholder = node.getOp().starts_with("Placeholder");
  std::initializer_list<StringRef> names = {"dtype", "DstT", "out_type", "T"};
  const StringRef *attr =
      llvm::find_if(names, [&](StringRef name) { return node.findAttr(name); });
  Type element = builder.getDType(attr == names.end() ? "dtype" : *attr);
  const tf::AttrValue *shape = isPlaceholder ? node.findAttr("shape") : nullptr;
  Type declared = shape && shape->has_shape()
                      ? getValueType(shape->shape(), element)
                      : UnrankedTensorType::get(element);
  auto feed = llvm::find_if(options.feeds, [&](const auto &entry) {
    return getCanonicalTensorName(entry.first) == node.name;
  });
  if (feed == options.feeds.end() || !feed->second)
    return declared;
  // A value that does not fit is refused when it is bound.
  Type given = getValueType(*feed->second, element);
  return succeeded(
             verifyCompatibleShape(asTensorType(given), asTensorType(declared)))
             ? given
             : declared;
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
    if (!isValueType(result.getType()))
      return emitError(getLocation(*output.node, context))
             << "cannot fetch a " << getKindName(result.getType())
             << "; name the node without ':0' to only run it";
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

LogicalResult Importer::verifyArguments(Location loc, StringRef name,
                                        ValueRange arguments) const {
  const auto &parameters =
      library.findFunctionDef(name)->signature().input_arg();
  if (size_t(parameters.size()) != arguments.size())
    return emitError(loc) << "passes " << arguments.size() << " arguments to '"
                          << name << "', which takes " << parameters.size();
  for (auto [parameter, argument] : llvm::zip_equal(parameters, arguments))
    if (Type wanted = convertDType(parameter.type(), context);
        wanted && isValueType(argument.getType()) &&
        wanted != getElementType(argument))
      return emitError(loc)
             << "passes " << argument.getType() << " as '" << parameter.name()
             << "' of '" << name << "', which takes " << wanted;
  return success();
}

FailureOr<Values> Importer::inlineFunction(TensorBuilder &builder,
                                           StringRef name,
                                           ValueRange arguments) {
  if (llvm::is_contained(active, name))
    return callFunction(builder, name, arguments);
  if (failed(verifyArguments(builder.getLoc(), name, arguments)))
    return failure();
  active.push_back(name);
  llvm::scope_exit leave([&] { active.pop_back(); });
  return build(builder, library.getFunction(name), arguments);
}

func::FuncOp
Importer::specialize(Location loc, StringRef name, TypeRange argumentTypes,
                     std::optional<SmallVector<Type>> resultTypes) {
  TensorBuilder builder(loc, context);
  std::pair<StringRef, Type> key = {name,
                                    builder.getFunctionType(argumentTypes, {})};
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
  active.push_back(name);
  FailureOr<Values> results =
      build(builder, library.getFunction(name), function.getArguments());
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

FailureOr<Values> Importer::callFunction(TensorBuilder &builder, StringRef name,
                                         ValueRange arguments) {
  if (failed(verifyArguments(builder.getLoc(), name, arguments)))
    return failure();
  Values passed = arguments;
  std::optional<SmallVector<Type>> resultTypes;
  if (llvm::is_contained(active, name)) {
    // A recursive call forgets all shapes, so that specialisation ends.
    for (Value &argument : passed)
      if (isValueType(argument.getType()))
        argument = builder.convert(
            argument, UnrankedTensorType::get(getElementType(argument)));
    resultTypes.emplace();
    for (const auto &result :
         library.findFunctionDef(name)->signature().output_arg()) {
      Type element = convertDType(result.type(), context);
      if (!element)
        return emitError(builder.getLoc()) << "the recursive function '" << name
                                           << "' may return only tensors";
      resultTypes->push_back(UnrankedTensorType::get(element));
    }
  }
  func::FuncOp function = specialize(
      builder.getLoc(), name, ValueRange(passed).getTypes(), resultTypes);
  if (!function)
    return failure();
  return Values(func::CallOp::create(builder, function, passed).getResults());
}

bool dfops::isGraphFile(StringRef path) {
  return path.ends_with_insensitive(".pb") ||
         path.ends_with_insensitive(".pbtxt");
}

OwningOpRef<ModuleOp> dfops::importGraphDef(llvm::MemoryBufferRef file,
                                            const GraphImportOptions &options,
                                            MLIRContext *context) {
  context
      ->loadDialect<DfOpsDialect, arith::ArithDialect, cf::ControlFlowDialect,
                    func::FuncDialect, linalg::LinalgDialect, math::MathDialect,
                    scf::SCFDialect, tensor::TensorDialect>();
  tf::GraphDef graphDef;
  if (failed(parseGraphDef(file, graphDef, context)))
    return nullptr;
  std::vector<std::string> fed;
  for (const auto &feed : options.feeds)
    fed.push_back(getCanonicalTensorName(feed.first));
  GraphLibrary library(graphDef, std::move(fed), context);
  if (failed(library.verify()))
    return nullptr;

  std::vector<std::string> steps =
      options.steps.empty() ? library.getDefaultSteps() : options.steps;
  // With no sink, the graph has a cycle, which loading any node of it reports.
  if (steps.empty())
    steps = {graphDef.node(0).name()};
  if (llvm::is_contained(steps, "")) {
    emitError(UnknownLoc::get(context))
        << (options.steps.empty() ? "a node" : "a step") << " has no name";
    return nullptr;
  }
  auto graphs = llvm::map_to_vector(
      steps, [&](StringRef step) { return library.loadStep(step); });
  if (failed(library.reportUnsupportedOps()) ||
      llvm::is_contained(graphs, nullptr))
    return nullptr;

  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(context));
  Importer importer(library, *module);
  for (auto [step, graph] : llvm::zip_equal(steps, graphs))
    if (failed(importer.addStep(step, *graph, options)))
      return nullptr;

  // Folding leaves constants behind, and inference leaves functions.
  PassManager cleanup(context);
  cleanup.enableVerifier(false);
  cleanup.addPass(createSymbolDCEPass());
  module->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isOpTriviallyDead(op))
      op->erase();
  });
  if (failed(verify(*module)) || failed(cleanup.run(*module)))
    return nullptr;
  return module;
}
