//===- Outcomes.cpp - Printing what exploration finds ---------------------===//

#include "Outcomes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>

using namespace mlir;
using namespace mlir::dfops;
using llvm::formatv;

static constexpr size_t kMostOutcomesShown = 20, kMostInterleavings = 3;

namespace {
/// In place on a terminal, and otherwise a line now and then.
class ScheduleCounter {
public:
  ~ScheduleCounter() {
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
void print(const Job &job, const Reporter &reporter,
           const ScheduleOutcome &outcome, bool withInterleaving) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  Interleaving interleaving(reporter.sources);
  auto record = [&](const DfOpsEvent &event) { interleaving.record(event); };
  reporter.run(job, {outcome.seed, record, /*dropsPrints=*/true}, stream,
               reporter.json ? llvm::nulls() : stream);
  SmallVector<StringRef> lines;
  StringRef(text).split(lines, '\n', -1, /*KeepEmpty=*/false);
  if (reporter.json) {
    llvm::outs() << "{\"schedules\":" << outcome.numSchedules << ",\"seed\":\""
                 << outcome.seed << "\",\"steps\":[" << llvm::join(lines, ",")
                 << "]}\n";
  } else {
    llvm::outs() << "\n"
                 << count(outcome.numSchedules, "schedule")
                 << ", such as --schedule=" << outcome.seed << ":\n";
    if (lines.empty())
      lines.push_back("no results");
    for (StringRef line : lines)
      llvm::outs() << "  " << line << "\n";
  }
  llvm::outs().flush();
  if (withInterleaving)
    printInterleaving(interleaving, outcome.seed);
}
} // namespace

ExitStatus dfops::printOutcomes(const Job &job, uint32_t numSchedules,
                                const Reporter &reporter) {
  llvm::Expected<std::vector<ScheduleOutcome>> outcomes = [&] {
    ScheduleCounter progress;
    return explore(job, numSchedules, [&](uint32_t done, size_t numOutcomes) {
      progress.update(done, numSchedules, numOutcomes);
    });
  }();
  if (!outcomes)
    return reporter.refuseJob(outcomes.takeError());
  ArrayRef<ScheduleOutcome> sorted = *outcomes;
  size_t numShown = reporter.json ? sorted.size()
                                  : std::min(sorted.size(), kMostOutcomesShown);
  if (!reporter.json)
    llvm::outs() << count(numSchedules, "schedule") << " gave "
                 << count(sorted.size(), "outcome") << ".\n";
  for (size_t i = 0; i < numShown; ++i)
    print(job, reporter, sorted[i], sorted[i].failed && i < kMostInterleavings);
  if (numShown < sorted.size())
    llvm::outs() << "\n--json lists the other "
                 << count(sorted.size() - numShown, "outcome") << ".\n";
  return sorted.front().failed ? kFailedAtRunTime : kSucceeded;
}
