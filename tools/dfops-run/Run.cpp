//===- Run.cpp - Check, compile and run a program -------------------------===//
//
// No handler is installed for Ctrl-C, so it ends the process wherever it is.
//
//===----------------------------------------------------------------------===//

#include "../Common/Progress.h"
#include "Deaths.h"
#include "Outcomes.h"

#include "DfOps/Driver/Compile.h"
#include "DfOps/Driver/DiagnosticPrinter.h"
#include "DfOps/Driver/Emit.h"
#include "DfOps/Driver/Load.h"
#include "DfOps/Driver/Trace.h"
#include "DfOps/InitAll.h"
#include "DfOps/Runtime/Cluster.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::dfops;
using llvm::createStringError;
namespace cl = llvm::cl;

static constexpr StringLiteral kOverview =
    R"(Checks a DfOps program (.mlir, .mlirbc), a TensorFlow graph (.pb, .pbtxt) or the
folder of a SavedModel, compiles it for this machine and runs it.

Steps run in order, and resources persist from one to the next. Results go to
standard output, and all else to standard error.

  dfops-run examples/tickets.mlir
  dfops-run train.mlir --step=init --step=train --input=100 --input=@batch.npy
  dfops-run graph.pbtxt --step=init --step=loss:0,update --feed=x=batch.npy
  dfops-run export/1 --step=train --feed=x=batch.npy --save=run/step-1

Exit status: 0 success; 1 a run-time error; 2 refused before anything ran.
)";

namespace {

enum GpuMode : uint8_t { kCuda, kEmulated };

struct Options {
  /// Under `mpirun`, or else -1.
  int64_t getRank() const {
    return cluster.empty() ? -1 : dfopsGetLauncherRank();
  }
  bool onlyCompiles() const { return !object.empty() || !ptx.empty(); }
  cl::OptionCategory category{"dfops-run options"};
  cl::opt<std::string> file{cl::Positional, cl::Required, cl::desc("FILE"),
                            cl::cat(category)};
  cl::list<std::string> steps{
      "step", cl::value_desc("S"), cl::cat(category),
      cl::desc(
          "A function or signature to run (default: main, or serving_default). "
          "For a graph: tensors to fetch "
          "(node:0) and nodes to run, with commas between. May be repeated")};
  cl::list<std::string> inputs{
      "input", cl::value_desc("42|@x.npy"), cl::cat(category),
      cl::desc("The next argument of the steps: a scalar, or a NumPy file")};
  cl::list<std::string> feeds{
      "feed", cl::value_desc("NAME=x.npy"), cl::cat(category),
      cl::desc("The value of a graph's placeholder or a signature's input, for "
               "every step that needs it")};
  cl::list<std::string> tags{
      "tags", cl::CommaSeparated, cl::value_desc("serve,gpu"),
      cl::cat(category),
      cl::desc("The graph of a SavedModel that has several")};
  cl::opt<bool> list{
      "list", cl::cat(category),
      cl::desc("Run nothing, but list the steps, with their names and types")};
  cl::opt<std::string> restore{"restore", cl::value_desc("PREFIX"),
                               cl::cat(category),
                               cl::desc("Read a checkpoint before the steps")};
  cl::opt<std::string> save{"save", cl::value_desc("PREFIX"), cl::cat(category),
                            cl::desc("Write a checkpoint after the steps")};
  cl::list<std::string> sharedLibraries{
      "shared-libs", cl::CommaSeparated, cl::value_desc("a.so,b.so"),
      cl::cat(category),
      cl::desc("Libraries with the functions that have no body")};
  cl::opt<std::string> cluster{
      "cluster", cl::value_desc("ps:1,worker:2"), cl::cat(category),
      cl::desc("The jobs and their sizes: all in this process, or under mpirun "
               "a process for each host")};
  cl::opt<bool> json{"json", cl::cat(category),
                     cl::desc("Print one line of JSON for each step")};
  cl::opt<bool> keepGoing{"keep-going", cl::cat(category),
                          cl::desc("Run the remaining steps after one fails")};
  cl::opt<bool> werror{"werror", cl::cat(category),
                       cl::desc("Refuse a program that has warnings")};
  cl::opt<bool> noOptimize{
      "no-optimize", cl::cat(category),
      cl::desc("Leave out the passes of --dfops-optimize")};
  cl::opt<bool> noCache{"no-cache", cl::cat(category),
                        cl::desc("Neither read nor write the cache of code")};
  cl::opt<GpuMode> gpu{
      "gpu", cl::init(kCuda), cl::cat(category),
      cl::desc("Where GPU kernels run"),
      cl::values(clEnumValN(kCuda, "cuda", "On a GPU (default)"),
                 clEnumValN(kEmulated, "emulated", "On CPU threads"))};
  cl::opt<std::string> defaultDevice{
      "default-device", cl::value_desc("gpu:0"), cl::cat(category),
      cl::desc("The device of variables and maths that name none")};
  cl::opt<std::string> ptx{"emit-ptx", cl::value_desc("out.ptx"),
                           cl::cat(category),
                           cl::desc("Run nothing, but write the GPU kernels")};
  cl::opt<std::string> object{
      "emit-object", cl::value_desc("out.o"), cl::cat(category),
      cl::desc(
          "Run nothing, but write an object file and, beside it, a C header")};
  cl::opt<std::string> cpu{"target-cpu", cl::value_desc("NAME"),
                           cl::init("generic"), cl::cat(category),
                           cl::desc("For --emit-object: generic (default), "
                                    "native or LLVM's name of a CPU")};
  cl::opt<std::string> trace{"trace", cl::value_desc("out.json"),
                             cl::cat(category),
                             cl::desc("Write a timeline that Perfetto opens")};
  cl::opt<std::string> explore{
      "explore", cl::value_desc("N|all"), cl::cat(category),
      cl::desc("Run under N seeded schedules, or under all that are distinct, "
               "and report the outcomes")};
  cl::opt<unsigned> mostSchedules{"max-schedules", cl::value_desc("N"),
                                  cl::init(1'000'000), cl::cat(category),
                                  cl::desc("Where --explore=all gives up")};
  cl::opt<std::string> schedule{"schedule", cl::value_desc("SEED"),
                                cl::cat(category),
                                cl::desc("Replay one schedule of --explore")};
  cl::list<std::string> concurrent{
      "concurrent", cl::value_desc("S"), cl::cat(category),
      cl::desc("For --emit-object: let the calls of this function or signature "
               "overlap")};

  /// Zero unless the flag is a number.
  uint32_t getNumSchedules() const {
    uint32_t count = 0;
    return llvm::to_integer(explore, count, 10) ? count : 0;
  }
  std::optional<uint64_t> getSeed() const {
    uint64_t seed = 0;
    return llvm::to_integer(schedule, seed, 10) ? std::optional(seed)
                                                : std::nullopt;
  }

  llvm::Error validate() const {
    auto given = [](const cl::Option &option) {
      return option.getNumOccurrences() > 0;
    };
    const std::pair<const cl::Option &, const cl::Option &> conflicts[] = {
        {explore, schedule}, {explore, trace}, {object, explore},
        {object, schedule},  {object, trace},  {object, inputs},
        {ptx, explore},      {ptx, schedule},  {ptx, trace},
        {ptx, inputs},       {explore, save},  {object, save},
        {object, restore},   {ptx, save},      {ptx, restore},
        {list, save},        {list, object},   {list, ptx},
        {object, cluster},   {ptx, cluster}};
    for (auto [first, second] : conflicts)
      if (given(first) && given(second))
        return createStringError("--" + first.ArgStr +
                                 " cannot be combined with --" + second.ArgStr);
    if (given(explore) && explore != "all" && getNumSchedules() == 0)
      return createStringError("--explore needs at least 1 schedule, or 'all'");
    if (given(mostSchedules) && (explore != "all" || mostSchedules == 0))
      return createStringError(
          "--max-schedules needs --explore=all, and at least 1 schedule");
    if (given(schedule) && !getSeed() && !schedule.starts_with('t'))
      return createStringError(
          "--schedule needs what --explore has printed, not '" + schedule +
          "'");
    if (given(cluster) && cluster.empty())
      return createStringError("--cluster needs a list such as ps:1,worker:2");
    if (given(cpu) && !given(object))
      return createStringError("--target-cpu needs --emit-object");
    for (const auto *path : {&object, &ptx, &trace})
      if (given(*path) && (path->empty() || *path == "-" ||
                           llvm::sys::fs::equivalent(*path, file)))
        return createStringError(
            "--" + path->ArgStr +
            " needs the name of a file other than the program");
    if (llvm::sys::path::extension(object) == ".h")
      return createStringError(
          "--emit-object needs a name other than that of its "
          "header, such as out.o");
    for (const auto *prefix : {&restore, &save})
      if (given(*prefix) && (prefix->empty() || prefix->back() == '/'))
        return createStringError(
            "--" + prefix->ArgStr +
            " needs the name of a checkpoint, such as run/step-100");
    return llvm::Error::success();
  }
};

class Runner {
public:
  explicit Runner(const Options &options) : options(options) {
    DialectRegistry registry;
    registerDialects(registry);
    context.appendDialectRegistry(registry);
    context.printOpOnDiagnostic(false);
    compilation.warningsAreErrors = options.werror;
    compilation.optimize = !options.noOptimize;
    compilation.usesCache = !options.noCache;
    compilation.entryPoints.assign(options.steps.begin(), options.steps.end());
    compilation.sharedLibraries = {options.sharedLibraries.begin(),
                                   options.sharedLibraries.end()};
    compilation.lowering.defaultDevice = options.defaultDevice;
    compilation.lowering.gpu = {options.gpu == kEmulated,
                                /*cubins=*/!options.object.empty(),
                                options.ptx};
    compilation.lowering.observe = !options.explore.empty() ||
                                   !options.schedule.empty() ||
                                   !options.trace.empty();
    compilation.callsOverlap = !options.object.empty();
    compilation.concurrent = {options.concurrent.begin(),
                              options.concurrent.end()};
  }

  // Freeing a large module takes seconds, just before the exit.
  ~Runner() { llvm::BuryPointer(module.release().getOperation()); }

  ExitStatus run() {
    {
      ExitIfOutOfMemory whileCompiling;
      Progress progress("loading");
      if (load() != kSucceeded)
        return kRefused;
      if (options.list) {
        progress.end();
        listSteps(*module, llvm::outs());
        return kSucceeded;
      }
      progress.begin("checking");
      if (failed(checkProgram(*module, compilation)))
        return kRefused;
      progress.begin("compiling");
      if (options.onlyCompiles())
        return emit();
      if (compile() != kSucceeded)
        return kRefused;
    }
    Job job{jit->getModule(), steps,       options.keepGoing, model,
            options.restore,  options.save};
    job.cluster = options.cluster;
    if (options.getRank() >= 0)
      job.watchCluster = watchForDeaths;
    if (options.explore == "all")
      return printAllOutcomes(job, options.mostSchedules, reporter);
    return options.explore.empty()
               ? runOnce(job)
               : printOutcomes(job, options.getNumSchedules(), reporter);
  }

private:
  ExitStatus load() {
    llvm::Expected<Source> source = readSource(options.file);
    if (!source)
      return refuse(source.takeError());
    llvm::Expected<Feeds> read = readFeeds(options.feeds);
    if (!read)
      return refuse(read.takeError());
    feeds = std::move(*read);
    GraphImportOptions import{{options.steps.begin(), options.steps.end()},
                              {},
                              {options.tags.begin(), options.tags.end()}};
    if (options.steps.empty() && isGraphDef(**source) && !options.list)
      return refuse(
          createStringError("a graph needs a --step that lists tensors to "
                            "fetch (node:0) and nodes to run"));
    for (const auto &[name, value] : feeds)
      import.feeds[name] = value.getShape().vec();
    module = parseProgram(std::move(*source), import, sources, &context);
    if (!module)
      return kRefused;
    model = getModelFolder(*module);
    if (!options.restore.empty())
      expectRestore(*module);
    if (options.steps.empty() && !options.onlyCompiles())
      compilation.entryPoints = {model.empty() ? "main" : "serving_default"};
    return kSucceeded;
  }

  ExitStatus emit() {
    bool isDone = options.object.empty()
                      ? succeeded(selectEntryPoints(*module, compilation)) &&
                            succeeded(lowerProgram(*module, compilation))
                      : succeeded(writeObjectAndHeader(
                            *module, compilation, options.object, options.cpu));
    return isDone ? kSucceeded : kRefused;
  }

  ExitStatus compile() {
    llvm::Expected<std::vector<Step>> planned =
        planSteps(*module, compilation.entryPoints, options.inputs, feeds);
    if (!planned)
      return refuse(planned.takeError());
    steps = std::move(*planned);
    jit = compileCheckedProgram(*module, compilation);
    return jit ? kSucceeded : kRefused;
  }

  ExitStatus runOnce(const Job &job) {
    std::optional<llvm::raw_fd_ostream> file;
    std::optional<Trace> trace;
    auto refuseTrace = [&](std::error_code code) {
      return refuse(createStringError("cannot write " + options.trace + ": " +
                                      code.message()));
    };
    if (std::error_code code;
        !options.trace.empty() && options.getRank() <= 0) {
      file.emplace(options.trace, code);
      if (code)
        return refuseTrace(code);
      trace.emplace(*file);
    }
    Interleaving interleaving(sources);
    auto record = [&](const DfOpsEvent &event) {
      if (trace)
        trace->record(event);
      if (!options.schedule.empty())
        interleaving.record(event);
    };
    RunOptions settings{options.getSeed()};
    if (!settings.schedule)
      settings.order = options.schedule;
    if (compilation.lowering.observe)
      settings.observe = record;
    ExitStatus status = reporter.run(job, settings, llvm::outs(), llvm::errs());
    if (!options.schedule.empty() && status != kRefused)
      printInterleaving(interleaving, options.schedule);
    if (!trace)
      return status;
    trace.reset();
    file->close();
    if (!file->has_error())
      return status;
    refuseTrace(file->error());
    file->clear_error();
    return kFailedAtRunTime;
  }

  const Options &options;
  CompileOptions compilation;
  MLIRContext context{MLIRContext::Threading::DISABLED};
  llvm::SourceMgr sources;
  DiagnosticPrinter diagnostics{sources, &context};
  /// The first process has shown them.
  ScopedDiagnosticHandler warningsOnce{
      &context, [this](Diagnostic &diagnostic) {
        return success(options.getRank() > 0 &&
                       diagnostic.getSeverity() != DiagnosticSeverity::Error);
      }};
  Reporter reporter{sources, options.json};
  Feeds feeds;
  std::string model;
  OwningOpRef<ModuleOp> module;
  std::vector<Step> steps;
  std::unique_ptr<Jit> jit;
};
} // namespace

int dfops::runMain(int argc, char **argv) {
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::SetVersionPrinter(
      [](raw_ostream &os) { os << "DfOps " DFOPS_VERSION "\n"; });
  if (!cl::ParseCommandLineOptions(argc, argv, kOverview, &llvm::errs()))
    return kRefused;
  if (llvm::Error error = options.validate())
    return refuse(std::move(error));
  return Runner(options).run();
}
