//===- Trips.h - The code that may run on another host --------------------===//

#ifndef DFOPS_LIB_TRANSFORMS_HOSTS_TRIPS_H
#define DFOPS_LIB_TRANSFORMS_HOSTS_TRIPS_H

#include "DfOps/Analysis/Facts/Placement.h"

namespace mlir::dfops {

/// Neighbouring ops that travel as one message.
struct Trip {
  Operation *first, *last;
  /// The `on` that names the host, or else a handle of that host.
  OnOp region;
  Value anchor;
  /// If the compiler knows it.
  std::optional<Host> host;
};

/// A task holds a resource itself only if that is of its own host, and else a
/// proxy. So each op on a resource travels, unless its host is certain to be
/// the task's. A trip that turns out to stay is a plain call.
struct TripPlan {
  /// Emits an error for what would have to cross, and cannot.
  static FailureOr<TripPlan> make(ModuleOp module, const Placement &placement);

  /// Inner ones first.
  SmallVector<Trip, 0> trips;
  /// The handles of ops that cannot travel, which must be of their host.
  SmallVector<std::pair<Operation *, Value>> stays;
};

/// Whether a trip makes the value again, and need not carry it.
bool isRemadeOnTrip(Value value);

} // namespace mlir::dfops

#endif // DFOPS_LIB_TRANSFORMS_HOSTS_TRIPS_H
