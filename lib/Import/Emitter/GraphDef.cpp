//===- GraphDef.cpp - TensorFlow graphs as DfOps programs -----------------===//

#include "DfOps/Import/GraphDef.h"

#include "../Graph/Library.h"
#include "../Ops/OpTable.h"
#include "Importer.h"
#include "Steps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

bool dfops::isGraphFile(StringRef path) {
  return path.ends_with_insensitive(".pb") ||
         path.ends_with_insensitive(".pbtxt");
}

void graph::loadDialects(MLIRContext *context) {
  context
      ->loadDialect<DfOpsDialect, arith::ArithDialect, cf::ControlFlowDialect,
                    func::FuncDialect, linalg::LinalgDialect, math::MathDialect,
                    scf::SCFDialect, tensor::TensorDialect>();
}

OwningOpRef<ModuleOp> graph::importSteps(const tf::GraphDef &graphDef,
                                         const GraphImportOptions &options,
                                         MLIRContext *context) {
  std::vector<std::string> fed;
  for (const auto &feed : options.feeds)
    fed.push_back(getCanonicalTensorName(feed.first));
  GraphLibrary library(graphDef, std::move(fed), findOpFlags, context);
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
  Importer importer(graphDef, *module);
  importer.folder = options.folder;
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
