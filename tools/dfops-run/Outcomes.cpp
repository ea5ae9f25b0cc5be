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
    llvm::errs() << formatv("{0} of at most {1} schedules; outcomes: {2}", done,
                            total, numOutcomes)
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
  std::string schedule =
      outcome.order.empty() ? std::to_string(outcome.seed) : outcome.order;
  reporter.run(job, {outcome.seed, record, /*dropsPrints=*/true, outcome.order},
               stream, reporter.json ? llvm::nulls() : stream);
  SmallVector<StringRef> lines;
  StringRef(text).split(lines, '\n', -1, /*KeepEmpty=*/false);
  if (reporter.json) {
    llvm::outs() << "{\"schedules\":" << outcome.numSchedules << ",\"seed\":\""
                 << schedule << "\",\"steps\":[" << llvm::join(lines, ",")
                 << "]}\n";
  } else {
    llvm::outs() << "\n"
                 << count(outcome.numSchedules, "schedule")
                 << ", such as --schedule=" << schedule << ":\n";
    if (lines.empty())
      lines.push_back("no results");
    for (StringRef line : lines)
      llvm::outs() << "  " << line << "\n";
  }
  llvm::outs().flush();
  if (withInterleaving)
    printInterleaving(interleaving, schedule);
}

void printEach(const Job &job, const Reporter &reporter,
               ArrayRef<ScheduleOutcome> sorted) {
  size_t numShown = reporter.json ? sorted.size()
                                  : std::min(sorted.size(), kMostOutcomesShown);
  for (size_t i = 0; i < numShown; ++i)
    print(job, reporter, sorted[i], sorted[i].failed && i < kMostInterleavings);
  if (numShown < sorted.size())
    llvm::outs() << "\n--json lists the other "
                 << count(sorted.size() - numShown, "outcome") << ".\n";
}

template <typename Explore>
auto withProgress(Explore explore, const Job &job, uint32_t numSchedules) {
  ScheduleCounter progress;
  return explore(job, numSchedules, [&](uint32_t done, size_t numOutcomes) {
    progress.update(done, numSchedules, numOutcomes);
  });
}
} // namespace

ExitStatus dfops::printOutcomes(const Job &job, uint32_t numSchedules,
                                const Reporter &reporter) {
  auto outcomes = withProgress(explore, job, numSchedules);
  if (!outcomes)
    return reporter.refuseJob(outcomes.takeError());
  if (!reporter.json)
    llvm::outs() << count(numSchedules, "schedule") << " gave "
                 << count(outcomes->size(), "outcome") << ".\n";
  printEach(job, reporter, *outcomes);
  return outcomes->front().failed ? kFailedAtRunTime : kSucceeded;
}

ExitStatus dfops::printAllOutcomes(const Job &job, uint32_t mostSchedules,
                                   const Reporter &reporter) {
  auto found = withProgress(exploreAll, job, mostSchedules);
  if (!found)
    return reporter.refuseJob(found.takeError());
  bool hasFailed = !found->outcomes.empty() && found->outcomes.front().failed;
  raw_ostream &summary = reporter.json ? llvm::errs() : llvm::outs();
  std::string schedules = count(found->numSchedules, "distinct schedule"),
              outcomes = count(found->outcomes.size(), "outcome");
  if (hasFailed)
    summary << schedules << " gave " << outcomes << ", and not all pass.\n";
  else if (!found->gap.empty())
    summary << "Nothing is proven: " << schedules << " passed, but "
            << found->gap << ".\n";
  else
    summary
        << "all " << found->numSchedules << " distinct schedules pass, with "
        << outcomes
        << (found->cutsSpins
                ? "; a loop that only waits went round at most twice in a row"
                : "")
        << ".\n";
  printEach(job, reporter, found->outcomes);
  return hasFailed || !found->gap.empty() ? kFailedAtRunTime : kSucceeded;
}
