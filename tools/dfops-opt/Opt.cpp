//===- Opt.cpp - The optimiser driver -------------------------------------===//

#include "../Common/Progress.h"
#include "../Common/Tool.h"

#include "DfOps/Dialect/DfOps/DfOpsTypes.h"
#include "DfOps/Driver/DiagnosticPrinter.h"
#include "DfOps/Driver/Load.h"
#include "DfOps/InitAll.h"
#include "DfOps/Transforms/Passes.h"
#include "DfOps/Transforms/Upstream/Sound.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/ToolOutputFile.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::dfops;
namespace cl = llvm::cl;

namespace {

/// Promotes warnings for as long as its pass manager lives.
struct PromoteWarnings : PassInstrumentation {
  PromoteWarnings(MLIRContext *context, bool &sawWarning)
      : promoter(context, sawWarning) {}
  WarningsAsErrors promoter;
};

} // namespace

/// Converts a graph to bytecode, which upstream's driver can read.
static std::unique_ptr<llvm::MemoryBuffer>
importGraph(const llvm::MemoryBuffer &file, const GraphImportOptions &options,
            const DialectRegistry &registry) {
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  DiagnosticPrinter diagnostics(sources, &context);
  OwningOpRef<ModuleOp> module = importGraphDef(file, options, &context);
  std::string bytecode;
  llvm::raw_string_ostream stream(bytecode);
  if (!module || failed(writeBytecodeToFile(*module, stream)))
    return nullptr;
  // The locations are the names of the nodes, and so part of the program.
  for (StringRef name : {"mlir-print-debuginfo", "mlir-print-local-scope"})
    if (cl::Option *option = cl::getRegisteredOptions().lookup(name);
        option && !option->getNumOccurrences())
      option->addOccurrence(0, name, "true");
  return llvm::MemoryBuffer::getMemBufferCopy(bytecode,
                                              file.getBufferIdentifier());
}

int dfops::optMain(int argc, char **argv) {
  cl::list<std::string> steps(
      "step", cl::value_desc("a:0,b"),
      cl::desc(
          "For a .pb or .pbtxt graph: fetches and "
          "targets that become one function. For a SavedModel: a signature"));
  cl::list<std::string> feeds(
      "feed", cl::value_desc("tensor"),
      cl::desc("For a graph: a tensor, other than a placeholder, that becomes "
               "an argument"));
  cl::list<std::string> tags(
      "tags", cl::CommaSeparated, cl::value_desc("serve,gpu"),
      cl::desc("The graph of a SavedModel that has several"));
  cl::opt<bool> werror("werror",
                       cl::desc("Report the warnings of passes as errors"));

  DialectRegistry registry;
  registerDialects(registry);
  registerAllExtensions(registry);
  registerStandInsForUpstreamPasses();
  registerAllPasses();
  registerPasses();
  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv,
      "Checks, transforms and lowers DfOps programs and TensorFlow graphs\n",
      registry);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return asMainReturnCode(
        MlirOptMain(argc, argv, inputPath, outputPath, registry));

  ExitIfOutOfMemory whileCompiling;
  llvm::Expected<Source> source = readSource(inputPath);
  if (!source)
    return refuse(source.takeError());
  Source input = std::move(*source);
  if (isGraphFile(input->getBufferIdentifier())) {
    Progress progress("loading");
    GraphImportOptions options{steps, {}, tags};
    for (const std::string &feed : feeds)
      options.feeds[feed];
    input = importGraph(*input, options, registry);
  }
  if (!input)
    return kRefused;

  bool sawWarning = false;
  config.setPassPipelineSetupFn([&, given = config](PassManager &manager) {
    if (werror)
      manager.addInstrumentation(
          std::make_unique<PromoteWarnings>(manager.getContext(), sawWarning));
    return given.setupPassPipeline(manager);
  });

  std::string problem;
  std::unique_ptr<llvm::ToolOutputFile> output =
      openOutputFile(outputPath, &problem);
  if (!output) {
    llvm::WithColor::error() << problem << "\n";
    return kRefused;
  }
  if (failed(MlirOptMain(output->os(), std::move(input), registry, config)) ||
      sawWarning)
    return EXIT_FAILURE;
  output->keep();
  return kSucceeded;
}
