//===- Explore.h - Running a job under many schedules ---------------------===//

#ifndef DFOPS_TOOLS_DFOPS_RUN_EXPLORE_H
#define DFOPS_TOOLS_DFOPS_RUN_EXPLORE_H

#include "Job.h"

#include <deque>

namespace mlir::dfops {

/// The last steps and waits of a run in which one task runs at a time.
class Interleaving {
public:
  explicit Interleaving(llvm::SourceMgr &sources) : sources(sources) {}

  void record(const DfOpsEvent &event);
  void print(raw_ostream &stream, uint64_t seed) const;

private:
  struct Line {
    std::string task, location, text;
  };

  llvm::SourceMgr &sources;
  std::deque<Line> lines;
  uint64_t numDropped = 0;
};

/// Prints the distinct outcomes, and an interleaving for each that fails.
ExitStatus explore(const Job &job, uint32_t numSchedules);

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_DFOPS_RUN_EXPLORE_H
