//===- Outcomes.h - Printing what exploration finds -----------------------===//

#ifndef DFOPS_TOOLS_DFOPS_RUN_OUTCOMES_H
#define DFOPS_TOOLS_DFOPS_RUN_OUTCOMES_H

#include "Report.h"

namespace mlir::dfops {

/// Prints the distinct outcomes, and an interleaving for the first that fail.
ExitStatus printOutcomes(const Job &job, uint32_t numSchedules,
                         const Reporter &reporter);

/// The same for all distinct schedules, up to so many. It fails unless all
/// pass.
ExitStatus printAllOutcomes(const Job &job, uint32_t mostSchedules,
                            const Reporter &reporter);

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_DFOPS_RUN_OUTCOMES_H
