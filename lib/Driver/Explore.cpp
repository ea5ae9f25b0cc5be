//===- Explore.cpp - Running a job under many schedules -------------------===//

#include "Explore.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SHA1.h"

#include <chrono>

using namespace mlir;
using namespace mlir::dfops;
using llvm::formatv;

static constexpr size_t kMostLines = 200, kMostOutcomesShown = 20,
                        kMostInterleavings = 3;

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

void Interleaving::print(raw_ostream &stream, uint64_t seed) const {
  stream << "The interleaving of --schedule=" << seed << ":\n";
  if (numDropped)
    stream << "  (" << numDropped
           << " earlier lines; --trace shows the whole run)\n";
  size_t taskWidth = 0, locationWidth = 0;
  for (const Line &line : lines) {
    taskWidth = std::max(taskWidth, line.task.size());
    locationWidth = std::max(locationWidth, line.location.size());
  }
  for (const Line &line : lines)
    stream << "  " << llvm::left_justify(line.task, taskWidth + 2)
           << llvm::left_justify(line.location, locationWidth + 2) << line.text
           << "\n";
}

namespace {
struct Outcome {
  bool failed = false;
  uint32_t count = 0;
  /// Of its shortest schedule.
  uint64_t seed = 0, numSteps = UINT64_MAX;
};

/// In place on a terminal, and otherwise a line now and then.
class Progress {
public:
  ~Progress() {
    if (isTerminal)
      llvm::errs() << "\r\033[K";
  }

  void update(uint32_t done, uint32_t total, size_t numOutcomes) {
    auto now = std::chrono::steady_clock::now();
    if (now - shown < std::chrono::milliseconds(isTerminal ? 100 : 5000))
      return;
    shown = now;
    llvm::errs() << formatv("{0} of {1} schedules; outcomes: {2}", done, total,
                            numOutcomes)
                 << (isTerminal ? "\r" : "\n");
  }

private:
  bool isTerminal = llvm::errs().is_displayed();
  std::chrono::steady_clock::time_point shown =
      std::chrono::steady_clock::now();
};

std::string count(size_t number, StringRef noun) {
  return formatv("{0} {1}{2}", number, noun, number == 1 ? "" : "s");
}

/// Runs the outcome's schedule again, since only a hash of its text was kept.
void print(const Job &job, const Outcome &outcome, bool withInterleaving) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  Interleaving interleaving(job.sources);
  auto record = [&](const DfOpsEvent &event) { interleaving.record(event); };
  job.run({.results = stream,
           .errors = job.json ? llvm::nulls() : stream,
           .schedule = outcome.seed,
           .observe = record,
           .dropsPrints = true});
  SmallVector<StringRef> lines;
  StringRef(text).split(lines, '\n', -1, /*KeepEmpty=*/false);
  if (job.json) {
    llvm::outs() << "{\"schedules\":" << outcome.count << ",\"seed\":\""
                 << outcome.seed << "\",\"steps\":[" << llvm::join(lines, ",")
                 << "]}\n";
  } else {
    llvm::outs() << "\n"
                 << count(outcome.count, "schedule")
                 << ", such as --schedule=" << outcome.seed << ":\n";
    if (lines.empty())
      lines.push_back("no results");
    for (StringRef line : lines)
      llvm::outs() << "  " << line << "\n";
  }
  llvm::outs().flush();
  if (withInterleaving)
    interleaving.print(llvm::errs(), outcome.seed);
}
} // namespace

ExitStatus dfops::explore(const Job &job, uint32_t numSchedules) {
  llvm::MapVector<std::array<uint8_t, 20>, Outcome,
                  std::map<std::array<uint8_t, 20>, unsigned>>
      outcomes;
  Job plain = job;
  plain.json = false;
  {
    Progress progress;
    uint64_t numSteps = 0;
    for (uint32_t i = 0; i < numSchedules; ++i) {
      // Each schedule expects as many steps as the last one took.
      uint64_t seed =
          std::min<uint64_t>(std::exchange(numSteps, 0), UINT32_MAX) << 32 | i;
      std::string text;
      llvm::raw_string_ostream stream(text);
      auto countSteps = [&](const DfOpsEvent &event) {
        numSteps += event.kind == DFOPS_EVENT_STEP;
      };
      // Messages number tasks, and so tell apart what is one fault.
      auto addError = [&](const StepError &error) {
        stream << error.getCodeName() << error.location << "\n";
      };
      ExitStatus status = plain.run({stream, llvm::nulls(), seed, countSteps,
                                     addError, /*dropsPrints=*/true});
      if (status == kRefused)
        return status;
      Outcome &outcome =
          outcomes[llvm::SHA1::hash(llvm::arrayRefFromStringRef(text))];
      ++outcome.count;
      if (numSteps < outcome.numSteps)
        outcome = {status != kSucceeded, outcome.count, seed, numSteps};
      progress.update(i + 1, numSchedules, outcomes.size());
    }
  }

  auto sorted = llvm::to_vector(llvm::make_second_range(outcomes));
  llvm::sort(sorted, [](const Outcome &lhs, const Outcome &rhs) {
    return std::tie(lhs.failed, lhs.count, lhs.seed) >
           std::tie(rhs.failed, rhs.count, rhs.seed);
  });
  size_t numShown =
      job.json ? sorted.size() : std::min(sorted.size(), kMostOutcomesShown);
  if (!job.json)
    llvm::outs() << count(numSchedules, "schedule") << " gave "
                 << count(sorted.size(), "outcome") << ".\n";
  for (size_t i = 0; i < numShown; ++i)
    print(job, sorted[i], sorted[i].failed && i < kMostInterleavings);
  if (numShown < sorted.size())
    llvm::outs() << "\n--json lists the other "
                 << count(sorted.size() - numShown, "outcome") << ".\n";
  return sorted.front().failed ? kFailedAtRunTime : kSucceeded;
}
