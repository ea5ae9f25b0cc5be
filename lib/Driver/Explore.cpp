//===- Explore.cpp - Running a job under many schedules -------------------===//

#include "DfOps/Driver/Explore.h"

#include "DfOps/Driver/Describe.h"

#include "llvm/Support/SHA1.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr size_t kMostLines = 200;

void Interleaving::record(const DfOpsEvent &event) {
  if (event.kind != DFOPS_EVENT_STEP && event.kind != DFOPS_EVENT_WAIT_BEGIN)
    return;
  std::string text = toStringRef(event.action).str();
  if (event.kind == DFOPS_EVENT_WAIT_BEGIN) {
    text = ("  waits " + text + toStringRef(event.subject)).str();
  } else if (SMLoc loc = findLocation(event.location, sources); loc.isValid()) {
    StringRef line =
        StringRef(loc.getPointer(), strcspn(loc.getPointer(), "\r\n"));
    // The unlock of a critical section has the section's location.
    text = line.starts_with("dfops.critical_section") &&
                   text == "dfops.consume_mutex_lock"
               ? ("end of " + line.rtrim(" {")).str()
               : line.str();
  }
  lines.push_back({nameTask(event.task), event.location, text});
  if (lines.size() > kMostLines) {
    lines.pop_front();
    ++numDropped;
  }
}

/// Only a hash of an outcome is kept, since its values may be large.
static void addResult(llvm::SHA1 &hash, const StepResult &result) {
  for (const HostTensor &value : result.values)
    hash.update(value.format() + " : " + value.describeType() + "\n");
  // Messages number tasks, and so tell apart what is one fault.
  if (result.error)
    hash.update(
        (result.error->getCodeName() + result.error->location + "\n").str());
}

namespace {

struct Result {
  std::array<uint8_t, 20> hash;
  bool hasFailed;
};
using Outcomes = std::map<std::array<uint8_t, 20>, ScheduleOutcome>;

} // namespace

static llvm::Expected<Result> run(const Job &job, RunOptions options) {
  llvm::SHA1 hash;
  bool hasFailed = false;
  auto report = [&](const StepResult &result) {
    hasFailed |= result.error.has_value();
    addResult(hash, result);
  };
  options.dropsPrints = true;
  if (llvm::Error refusal = job.run(report, std::move(options)))
    return refusal;
  return Result{hash.final(), hasFailed};
}

static std::vector<ScheduleOutcome> sortOutcomes(const Outcomes &outcomes) {
  std::vector<ScheduleOutcome> sorted;
  llvm::append_range(sorted, llvm::make_second_range(outcomes));
  llvm::sort(
      sorted, [](const ScheduleOutcome &lhs, const ScheduleOutcome &rhs) {
        return std::tie(lhs.failed, lhs.numSchedules, lhs.seed, lhs.order) >
               std::tie(rhs.failed, rhs.numSchedules, rhs.seed, rhs.order);
      });
  return sorted;
}

llvm::Expected<std::vector<ScheduleOutcome>>
dfops::explore(const Job &job, uint32_t numSchedules,
               function_ref<void(uint32_t, size_t)> progress) {
  Outcomes outcomes;
  uint64_t numSteps = 0;
  auto countSteps = [&](const DfOpsEvent &event) {
    numSteps += event.kind == DFOPS_EVENT_STEP;
  };
  for (uint32_t i = 0; i < numSchedules; ++i) {
    // Each schedule expects as many steps as the last one took.
    uint64_t seed =
        std::min<uint64_t>(std::exchange(numSteps, 0), UINT32_MAX) << 32 | i;
    llvm::Expected<Result> result = run(job, {seed, countSteps});
    if (!result)
      return result.takeError();
    ScheduleOutcome &outcome = outcomes[result->hash];
    ++outcome.numSchedules;
    if (numSteps < outcome.numSteps)
      outcome = {result->hasFailed, outcome.numSchedules, seed, numSteps};
    if (progress)
      progress(i + 1, outcomes.size());
  }
  return sortOutcomes(outcomes);
}

/// Keeps the last run's order if it has fewer switches than the outcome's.
static llvm::Error offerOrder(const Job &job, const DfOpsSearch &search,
                              const Result &result, ScheduleOutcome &outcome) {
  for (bool shrinks : {result.hasFailed, false}) {
    std::string order;
    auto keep = [](void *text, DfOpsString given) {
      *static_cast<std::string *>(text) = toStringRef(given);
    };
    if (DfOpsError *error = dfopsSearchGetOrder(&search, shrinks, keep, &order))
      return llvm::make_error<RunError>(error);
    if (!outcome.order.empty() &&
        llvm::count(order, '.') >= llvm::count(outcome.order, '.'))
      break;
    // Tasks that race on memory depend on more than the search sees.
    llvm::Expected<Result> again =
        shrinks ? run(job, {.order = order}) : result;
    if (!again)
      return again.takeError();
    if (again->hash == result.hash) {
      outcome.order = std::move(order);
      break;
    }
  }
  return llvm::Error::success();
}

llvm::Expected<Exploration>
dfops::exploreAll(const Job &job, uint32_t mostSchedules,
                  function_ref<void(uint32_t, size_t)> progress) {
  // After a failure, more schedules can only give a simpler story.
  constexpr uint32_t kMostAfterFailure = 5000, kMostShrunk = 200;
  DfOpsSearch *search = nullptr;
  if (DfOpsError *error = dfopsSearchCreate(&search))
    return llvm::make_error<RunError>(error);
  std::unique_ptr<DfOpsSearch, decltype(&dfopsSearchDestroy)> owner(
      search, dfopsSearchDestroy);
  Exploration found;
  Outcomes outcomes;
  for (uint64_t numRuns = 1, mostRuns = mostSchedules;; ++numRuns) {
    llvm::Expected<Result> result = run(job, {.search = search});
    if (!result)
      return result.takeError();
    ScheduleOutcome outcome = outcomes.contains(result->hash)
                                  ? outcomes[result->hash]
                                  : ScheduleOutcome{result->hasFailed};
    if (outcome.order.empty() ||
        (outcome.failed && outcome.numSchedules < kMostShrunk))
      if (llvm::Error error = offerOrder(job, *search, *result, outcome))
        return error;
    DfOpsSearchState state = dfopsSearchAdvance(search);
    found.cutsSpins = state.cutsSpins;
    if (state.problem) {
      found.gap = state.problem;
      break;
    }
    if (state.wasDistinct) {
      ++outcome.numSchedules;
      ++found.numSchedules;
      if (outcome.failed)
        mostRuns = std::min(mostRuns, numRuns + kMostAfterFailure);
      outcomes[result->hash] = std::move(outcome);
    }
    if (state.isOver) {
      if (state.sharesMemory)
        found.gap = "several tasks use memory, and loads and stores are not "
                    "interleaved";
      break;
    }
    if (numRuns >= mostRuns) {
      found.gap = "there are more";
      break;
    }
    if (progress)
      progress(found.numSchedules, outcomes.size());
  }
  found.outcomes = sortOutcomes(outcomes);
  return found;
}
