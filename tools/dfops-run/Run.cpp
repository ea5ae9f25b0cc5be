//===- Run.cpp - Check, compile and run a program -------------------------===//
//
// No signal handler is installed, so Ctrl-C ends the process wherever it is.
//
//===----------------------------------------------------------------------===//

#include "../Common/DiagnosticPrinter.h"
#include "../Common/Tool.h"
#include "Report.h"
#include "Steps.h"

#include "DfOps/Conversion/Passes.h"
#include "DfOps/ExecutionEngine/Jit.h"
#include "DfOps/Import/GraphDef.h"
#include "DfOps/InitAll.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::dfops;
namespace cl = llvm::cl;

static constexpr StringLiteral kOverview =
    R"(Checks a DfOps program (.mlir, .mlirbc) or a TensorFlow graph (.pb, .pbtxt),
compiles it for this machine and runs it.

Steps run in order, and resources persist from one to the next. Results go to
standard output, and all else to standard error.

  dfops-run examples/tickets.mlir
  dfops-run train.mlir --step=init --step=train --input=100 --input=@batch.npy
  dfops-run graph.pbtxt --step=init --step=loss:0,update --feed=x=batch.npy

Exit status: 0 success; 1 a run-time error; 2 refused before anything ran.
)";

namespace {

struct Options {
  cl::OptionCategory category{"dfops-run options"};
  cl::opt<std::string> file{cl::Positional, cl::Required, cl::desc("FILE"),
                            cl::cat(category)};
  cl::list<std::string> steps{
      "step", cl::value_desc("S"), cl::cat(category),
      cl::desc(
          "A function to run (default: main). For a graph: tensors to fetch "
          "(node:0) and nodes to run, with commas between. May be repeated")};
  cl::list<std::string> inputs{
      "input", cl::value_desc("42|@x.npy"), cl::cat(category),
      cl::desc("The next argument of the steps: a scalar, or a NumPy file")};
  cl::list<std::string> feeds{
      "feed", cl::value_desc("NAME=x.npy"), cl::cat(category),
      cl::desc(
          "The value of a graph's placeholder, for every step that needs it")};
  cl::opt<bool> json{"json", cl::cat(category),
                     cl::desc("Print one line of JSON for each step")};
  cl::opt<bool> keepGoing{"keep-going", cl::cat(category),
                          cl::desc("Run the remaining steps after one fails")};
  cl::opt<bool> werror{"werror", cl::cat(category),
                       cl::desc("Refuse a program that has warnings")};
  cl::opt<bool> noOptimize{
      "no-optimize", cl::cat(category),
      cl::desc("Leave out the passes of --dfops-optimize")};
};

class Runner {
public:
  explicit Runner(const Options &options)
      : options(options),
        stepNames(options.steps.begin(), options.steps.end()) {
    DialectRegistry registry;
    registerDialects(registry);
    context.appendDialectRegistry(registry);
    context.printOpOnDiagnostic(false);
  }

  ExitStatus run() {
    if (failed(load()) || failed(compile()))
      return kRefused;
    std::unique_ptr<DfOpsSession, decltype(&dfopsSessionDestroy)> session(
        dfopsSessionCreate(), dfopsSessionDestroy);
    StepError error{DFOPS_RESOURCE_EXHAUSTED, "", "out of memory"};
    if (!session ||
        (error.code = dfopsSessionLoad(session.get(), &jit->getModule(),
                                       &instance, recordError, &error))) {
      printError(error, sources);
      return kRefused;
    }
    ExitStatus status = kSucceeded;
    for (const Step &step : steps) {
      if (failed(runStep(step)))
        status = kFailedAtRunTime;
      llvm::outs().flush();
      if (status != kSucceeded && !options.keepGoing)
        break;
    }
    return status;
  }

private:
  static LogicalResult refuse(llvm::Error error) {
    llvm::WithColor::error() << llvm::toString(std::move(error)) << "\n";
    return failure();
  }

  static void recordError(void *error, const char *location,
                          const char *message) {
    static_cast<StepError *>(error)->location = location;
    static_cast<StepError *>(error)->message = message;
  }

  LogicalResult load() {
    std::unique_ptr<llvm::MemoryBuffer> file = readProgram(options.file);
    if (!file)
      return failure();
    llvm::Expected<Feeds> read = readFeeds(options.feeds);
    if (!read)
      return refuse(read.takeError());
    feeds = std::move(*read);
    if (!isGraphFile(options.file)) {
      sources.AddNewSourceBuffer(std::move(file), SMLoc());
      module = parseSourceFile<ModuleOp>(sources, &context);
      if (stepNames.empty())
        stepNames = {"main"};
      return success(bool(module));
    }
    if (stepNames.empty())
      return refuse(makeError("a graph needs a --step that lists tensors to "
                              "fetch (node:0) and nodes to run"));
    GraphImportOptions import{stepNames, {}};
    for (const auto &[name, value] : feeds)
      import.feeds[name] = value.getShape().vec();
    module = importGraphDef(*file, import, &context);
    return success(bool(module));
  }

  LogicalResult check() {
    bool sawWarning = false;
    std::optional<WarningsAsErrors> promoter;
    if (options.werror)
      promoter.emplace(&context, sawWarning);
    PassManager manager(&context);
    manager.enableVerifier(false);
    buildCheckPipeline(manager);
    return failure(failed(manager.run(*module)) || sawWarning);
  }

  LogicalResult compile() {
    if (failed(check()))
      return failure();
    llvm::Expected<std::vector<Step>> planned =
        planSteps(*module, stepNames, options.inputs, feeds);
    if (!planned)
      return refuse(planned.takeError());
    steps = std::move(*planned);

    // Only the steps are compiled, with what they call.
    llvm::StringSet<> wanted(llvm::from_range, stepNames);
    for (auto function : module->getOps<func::FuncOp>())
      wanted.contains(function.getName()) ? function.setPublic()
                                          : function.setPrivate();
    PassManager manager(&context);
    manager.enableVerifier(false);
    if (!options.noOptimize)
      buildOptimizationOfCheckedProgram(manager);
    buildLoweringOfCheckedProgram(manager);
    if (failed(manager.run(*module)))
      return failure();
    jit = Jit::create(*module);
    return success(bool(jit));
  }

  LogicalResult runStep(const Step &step) {
    const DfOpsFunction &function = *jit->lookup(step.function);
    auto arguments =
        llvm::map_to_vector(step.arguments, [](const HostTensor &argument) {
          return argument.get();
        });
    SmallVector<DfOpsTensor *> outputs(function.numResults);
    StepError error;
    error.code = dfopsInstanceCall(instance, &function, arguments.data(),
                                   outputs.data(), recordError, &error);
    if (error.code != DFOPS_OK) {
      printError(error, sources);
      if (options.json)
        printErrorAsJson(error);
      return failure();
    }
    std::vector<HostTensor> results;
    for (auto [i, output] : llvm::enumerate(outputs))
      results.emplace_back(DfOpsDType(function.resultTypes[i].dtype), output);
    options.json ? printResultsAsJson(results)
                 : printResults(results, step.resultNames);
    return success();
  }

  const Options &options;
  std::vector<std::string> stepNames;
  MLIRContext context{MLIRContext::Threading::DISABLED};
  llvm::SourceMgr sources;
  DiagnosticPrinter diagnostics{sources, &context};
  Feeds feeds;
  OwningOpRef<ModuleOp> module;
  std::vector<Step> steps;
  std::unique_ptr<Jit> jit;
  DfOpsInstance *instance = nullptr;
};

} // namespace

int dfops::runMain(int argc, char **argv) {
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::SetVersionPrinter(
      [](raw_ostream &os) { os << "DfOps " DFOPS_VERSION "\n"; });
  if (!cl::ParseCommandLineOptions(argc, argv, kOverview, &llvm::errs()))
    return kRefused;
  return Runner(options).run();
}
