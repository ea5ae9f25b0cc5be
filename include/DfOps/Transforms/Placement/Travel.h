//===- Travel.h - What `--dfops-distribute` leaves for the lowering -------===//

#ifndef DFOPS_TRANSFORMS_PLACEMENT_TRAVEL_H
#define DFOPS_TRANSFORMS_PLACEMENT_TRAVEL_H

#include "llvm/ADT/StringRef.h"

namespace mlir::dfops {

/// As in `DfOps/Runtime/Layouts.h`. Jobs count from 1.
inline constexpr int64_t kOwnHost = -1, kHostOfHandle = -1, kOwnJob = 0,
                         kUnnamedTask = INT64_MIN;

/// On a call that may run on another host: its job, or one of those. Its first
/// argument is the task, or the handle whose host it is.
inline constexpr llvm::StringLiteral kDestinationAttr = "dfops_rt.destination";
/// Beside that: the callee is brief, unless it waits.
inline constexpr llvm::StringLiteral kBriefAttr = "dfops_rt.brief";
/// On a call that does nothing, but fails unless its handle is of this host.
inline constexpr llvm::StringLiteral kStaysAttr = "dfops_rt.stays";
/// On a handle: the `job` and the `task` of its `DfOpsResource`.
inline constexpr llvm::StringLiteral kHomeAttr = "dfops_rt.home";
/// On the module: `DfOpsJob`s, and a hash of the program.
inline constexpr llvm::StringLiteral kJobsAttr = "dfops_rt.jobs",
                                     kFingerprintAttr = "dfops_rt.fingerprint";

} // namespace mlir::dfops

#endif // DFOPS_TRANSFORMS_PLACEMENT_TRAVEL_H
