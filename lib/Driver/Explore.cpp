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

llvm::Expected<std::vector<ScheduleOutcome>>
dfops::explore(const Job &job, uint32_t numSchedules,
               function_ref<void(uint32_t, size_t)> progress) {
  std::map<std::array<uint8_t, 20>, ScheduleOutcome> outcomes;
  uint64_t numSteps = 0;
  auto countSteps = [&](const DfOpsEvent &event) {
    numSteps += event.kind == DFOPS_EVENT_STEP;
  };
  for (uint32_t i = 0; i < numSchedules; ++i) {
    // Each schedule expects as many steps as the last one took.
    uint64_t seed =
        std::min<uint64_t>(std::exchange(numSteps, 0), UINT32_MAX) << 32 | i;
    llvm::SHA1 hash;
    bool hasFailed = false;
    auto report = [&](const StepResult &result) {
      hasFailed |= result.error.has_value();
      addResult(hash, result);
    };
    if (llvm::Error refusal =
            job.run(report, {seed, countSteps, /*dropsPrints=*/true}))
      return refusal;
    ScheduleOutcome &outcome = outcomes[hash.final()];
    ++outcome.numSchedules;
    if (numSteps < outcome.numSteps)
      outcome = {hasFailed, outcome.numSchedules, seed, numSteps};
    if (progress)
      progress(i + 1, outcomes.size());
  }

  std::vector<ScheduleOutcome> sorted;
  llvm::append_range(sorted, llvm::make_second_range(outcomes));
  llvm::sort(sorted,
             [](const ScheduleOutcome &lhs, const ScheduleOutcome &rhs) {
               return std::tie(lhs.failed, lhs.numSchedules, lhs.seed) >
                      std::tie(rhs.failed, rhs.numSchedules, rhs.seed);
             });
  return sorted;
}
