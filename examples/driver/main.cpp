// Explores a program's `main`, replays each outcome and traces one that fails.
// Usage: hunt PROGRAM TRACE.json [INPUT]...

#include "DfOps/Driver/Compile.h"
#include "DfOps/Driver/DiagnosticPrinter.h"
#include "DfOps/Driver/Explore.h"
#include "DfOps/Driver/Load.h"
#include "DfOps/Driver/Trace.h"
#include "DfOps/InitAll.h"

using namespace mlir;

static llvm::ExitOnError check("error: ");

static void print(const dfops::StepResult &result) {
  if (result.error)
    llvm::outs() << result.error->message() << "\n";
  for (const dfops::HostTensor &value : result.values)
    llvm::outs() << value.format() << " : " << value.describeType() << "\n";
}

static void replayWithTrace(const dfops::Job &job, uint64_t seed,
                            StringRef path) {
  check(llvm::writeToOutput(path, [&](raw_ostream &file) {
    dfops::Trace trace(file);
    auto record = [&](const DfOpsEvent &event) { trace.record(event); };
    return job.run(print, {.schedule = seed, .observe = record});
  }));
}

int main(int argc, char **argv) {
  if (argc < 3) {
    llvm::errs() << "usage: hunt PROGRAM TRACE.json [INPUT]...\n";
    return 2;
  }
  DialectRegistry registry;
  dfops::registerDialects(registry);
  MLIRContext context(registry);
  llvm::SourceMgr sources;
  dfops::DiagnosticPrinter diagnostics(sources, &context);
  OwningOpRef<ModuleOp> module = dfops::parseProgram(
      check(dfops::readSource(argv[1])), {}, sources, &context);
  if (!module)
    return 1;

  std::vector<std::string> inputs(argv + 3, argv + argc);
  std::vector<dfops::Step> steps =
      check(dfops::planSteps(*module, {"main"}, inputs));
  dfops::CompileOptions options;
  options.entryPoints = {"main"};
  options.lowering.observe = true;
  std::unique_ptr<dfops::Jit> jit = dfops::compileProgram(*module, options);
  if (!jit)
    return 1;

  dfops::Job job{jit->getModule(), steps};
  for (const dfops::ScheduleOutcome &outcome :
       check(dfops::explore(job, /*numSchedules=*/100))) {
    if (outcome.failed)
      replayWithTrace(job, outcome.seed, argv[2]);
    else
      check(job.run(print, {.schedule = outcome.seed}));
  }
}
