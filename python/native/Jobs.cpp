//===- Jobs.cpp - Exploring, replaying and tracing ------------------------===//

#include "Calls.h"
#include "Tensors.h"

#include "DfOps/Driver/Explore.h"
#include "DfOps/Driver/Trace.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <mutex>

using namespace ::dfops::python;
namespace driver = mlir::dfops;

namespace {

/// Lets one thread end a job that another runs.
class Stopper {
public:
  struct Stopped {};

  /// For `Job::watchSession`.
  void operator()(DfOpsSession *given) {
    std::lock_guard guard(lock);
    if (given && isStopped)
      throw Stopped();
    session = given;
  }

  /// A step that has not begun needs another call.
  void stop() {
    std::lock_guard guard(lock);
    isStopped = true;
    dfopsSessionCancel(session);
  }

private:
  std::mutex lock;
  DfOpsSession *session = nullptr;
  bool isStopped = false;
};

/// The runtime checks these too, but its refusal would pass for an outcome.
void requireShapes(const DfOpsFunction &function, const Arguments &given) {
  for (int64_t i = 0; i < given.size(); ++i) {
    const DfOpsType &type = function.argumentTypes[i];
    if (type.rank == DFOPS_UNKNOWN_SIZE)
      continue;
    llvm::ArrayRef<int64_t> wanted(type.dims, type.rank),
        shape(given.data()[i].shape, given.data()[i].ndim);
    if (std::ranges::equal(wanted, shape, [](int64_t size, int64_t actual) {
          return size == DFOPS_UNKNOWN_SIZE || size == actual;
        }))
      continue;
    raiseError(DFOPS_INVALID_ARGUMENT,
               llvm::formatv("value {0} for step \"{1}\" cannot have the "
                             "shape [{2}]",
                             i, function.name,
                             llvm::make_range(shape.begin(), shape.end()))
                   .str());
  }
}

/// Steps with their arguments, for a program that was compiled to be observed.
class Job {
public:
  Job(Program compiled, const nb::list &calls, bool keepGoing)
      : program(std::move(compiled)), keepGoing(keepGoing) {
    for (nb::handle call : calls) {
      const DfOpsFunction &function =
          program.findStep(encode(nb::cast<nb::str>(call[0])));
      Arguments given(nb::cast<nb::tuple>(call[1]),
                      {function.argumentTypes, size_t(function.numArguments)},
                      "step", function.name);
      driver::Step &step = steps.emplace_back();
      step.function = function.name;
      requireShapes(function, given);
      for (int64_t i = 0; i < given.size(); ++i)
        step.arguments.emplace_back(
            DfOpsDType(function.argumentTypes[i].dtype),
            new DLManagedTensor{given.data()[i], nullptr,
                                [](DLManagedTensor *self) { delete self; }});
      arguments.push_back(std::move(given));
    }
  }
  Job(const Job &) = delete;

  nb::list explore(uint32_t numSchedules) const {
    std::vector<driver::ScheduleOutcome> outcomes;
    runJob([&](const driver::Job &job) {
      return driver::explore(job, numSchedules).moveInto(outcomes);
    });
    nb::list found;
    for (const driver::ScheduleOutcome &outcome : outcomes)
      found.append(
          nb::make_tuple(outcome.numSchedules, outcome.seed, outcome.failed));
    return found;
  }

  /// Gives the outcomes, and why schedules were left out.
  nb::tuple exploreAll(uint32_t mostSchedules) const {
    driver::Exploration all;
    runJob([&](const driver::Job &job) {
      return driver::exploreAll(job, mostSchedules).moveInto(all);
    });
    nb::list found;
    for (const driver::ScheduleOutcome &outcome : all.outcomes)
      found.append(nb::make_tuple(outcome.numSchedules,
                                  nb::str(outcome.order.c_str()),
                                  outcome.failed));
    return nb::make_tuple(found, nb::str(all.gap.c_str()));
  }

  /// Gives each step's arrays or error, the last lines of the interleaving and
  /// the number of lines before those. `source` is the name and the text of the
  /// program, which those lines quote.
  nb::tuple run(nb::handle schedule, nb::handle tracePath, bool dropsPrints,
                const nb::str &name, const nb::bytes &text) const {
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(
                                   {text.c_str(), text.size()}, encode(name)),
                               llvm::SMLoc());
    driver::Interleaving interleaving(sources);
    driver::RunOptions options{.dropsPrints = dropsPrints};
    if (nb::isinstance<nb::str>(schedule))
      options.order = encode(nb::cast<nb::str>(schedule));
    else if (!schedule.is_none())
      options.schedule = nb::cast<uint64_t>(schedule);
    std::optional<std::string> path;
    if (!tracePath.is_none())
      path = encode(nb::cast<nb::str>(tracePath));

    std::vector<driver::StepResult> results;
    runJob([&](const driver::Job &job) {
      return withTrace(path, [&](driver::Trace *trace) {
        auto record = [&](const DfOpsEvent &event) {
          if (trace)
            trace->record(event);
          if (options.schedule)
            interleaving.record(event);
        };
        options.observe = record;
        return job.run(
            [&](const driver::StepResult &result) {
              results.push_back(result);
            },
            options);
      });
    });

    nb::list given, lines;
    for (const driver::StepResult &result : results)
      given.append(convert(result));
    for (const driver::Interleaving::Line &line : interleaving.getLines())
      lines.append(nb::make_tuple(decode(line.task), decode(line.location),
                                  decode(line.text)));
    return nb::make_tuple(given, lines, interleaving.getNumEarlierLines());
  }

private:
  static nb::object convert(const driver::StepResult &result) {
    if (const std::optional<driver::RunError> &error = result.error)
      return createError(error->code, error->text, error->location);
    nb::list arrays;
    for (const driver::HostTensor &value : result.values)
      arrays.append(
          toArray(value.get(), std::make_shared<driver::HostTensor>(value)));
    return arrays;
  }

  static llvm::Error
  withTrace(const std::optional<std::string> &path,
            llvm::function_ref<llvm::Error(driver::Trace *)> run) {
    if (!path)
      return run(nullptr);
    auto refuse = [&](std::error_code code) {
      return llvm::make_error<driver::RunError>(dfopsErrorCreate(
          DFOPS_INVALID_ARGUMENT, "",
          ("cannot write " + *path + ": " + code.message()).c_str()));
    };
    // By its descriptor, or `-` would be standard output.
    int descriptor = -1;
    if (std::error_code code =
            llvm::sys::fs::openFileForWrite(*path, descriptor))
      return refuse(code);
    llvm::raw_fd_ostream file(descriptor, /*shouldClose=*/true);
    std::error_code failure;
    llvm::Error refusal = [&] {
      // A stream that is destroyed with an error ends the process.
      llvm::scope_exit close([&] {
        file.close();
        failure = file.error();
        file.clear_error();
      });
      driver::Trace trace(file);
      return run(&trace);
    }();
    return refusal || !failure ? std::move(refusal) : refuse(failure);
  }

  /// Under a schedule, an interrupt would change what the seed means.
  void runJob(llvm::function_ref<llvm::Error(const driver::Job &)> run) const {
    Stopper stopper;
    driver::Job job{*program.getModule(), steps, keepGoing};
    if (const char *folder = program.getModelFolder())
      job.model = folder;
    job.watchSession = stopper;
    std::optional<driver::RunError> refusal;
    auto keep = [&](const driver::RunError &error) { refusal = error; };
    runStoppably([&] { llvm::handleAllErrors(run(job), keep); },
                 [&] { stopper.stop(); });
    if (refusal)
      raiseError(refusal->code, refusal->text, refusal->location);
  }

  Program program;
  bool keepGoing;
  std::vector<Arguments> arguments;
  std::vector<driver::Step> steps;
};

} // namespace

void dfops::python::bindJobs(nb::module_ &module) {
  auto optional = nb::arg().none();
  nb::class_<Job>(module, "Job")
      .def(nb::init<Program, const nb::list &, bool>())
      .def("explore", &Job::explore)
      .def("explore_all", &Job::exploreAll)
      .def("run", &Job::run, optional, optional, nb::arg(), nb::arg(),
           nb::arg());
}
