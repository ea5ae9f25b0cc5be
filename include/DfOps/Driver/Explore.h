//===- Explore.h - Running a job under many schedules ---------------------===//

#ifndef DFOPS_DRIVER_EXPLORE_H
#define DFOPS_DRIVER_EXPLORE_H

#include "DfOps/Driver/Job.h"

#include "llvm/Support/SourceMgr.h"

#include <deque>

namespace mlir::dfops {

/// The schedules under which each step gave the same values, or failed at the
/// same place with the same code.
struct ScheduleOutcome {
  bool failed = false;
  uint32_t numSchedules = 0;
  /// Of the shortest one. `RunOptions::schedule` replays it.
  uint64_t seed = 0, numSteps = UINT64_MAX;
  /// From `exploreAll`, in place of the seed: `RunOptions::order` replays it.
  std::string order = {};
};

/// Runs a job that was compiled with `LoweringOptions::observe` under so many
/// schedules. Gives the outcomes that fail first, and then the commonest.
llvm::Expected<std::vector<ScheduleOutcome>>
explore(const Job &job, uint32_t numSchedules,
        function_ref<void(uint32_t numDone, size_t numOutcomes)> progress = {});

struct Exploration {
  /// As from `explore`. One that fails has an order with the fewest switches.
  std::vector<ScheduleOutcome> outcomes;
  uint32_t numSchedules = 0;
  /// Whether schedules were left out that only go round a waiting loop again.
  bool cutsSpins = false;
  /// Why others were left out; empty if none was.
  std::string gap = {};
};

/// Runs such a job under each schedule that differs from the others in more
/// than the order of independent steps, but under no more than so many.
llvm::Expected<Exploration> exploreAll(
    const Job &job, uint32_t mostSchedules,
    function_ref<void(uint32_t numDone, size_t numOutcomes)> progress = {});

/// The last steps and waits of a run under a schedule.
class Interleaving {
public:
  struct Line {
    std::string task, location, text;
  };

  /// A step's text is its line of `sources`, or else the name of its op.
  explicit Interleaving(llvm::SourceMgr &sources) : sources(sources) {}

  void record(const DfOpsEvent &event);

  const std::deque<Line> &getLines() const { return lines; }
  uint64_t getNumEarlierLines() const { return numDropped; }

private:
  llvm::SourceMgr &sources;
  std::deque<Line> lines;
  uint64_t numDropped = 0;
};

} // namespace mlir::dfops

#endif // DFOPS_DRIVER_EXPLORE_H
