//===- Cargo.h - Values on their way between hosts ------------------------===//

#ifndef DFOPS_LIB_RUNTIME_CLUSTER_CARGO_H
#define DFOPS_LIB_RUNTIME_CLUSTER_CARGO_H

#include "Cluster.h"

namespace dfops::runtime {

/// Values, with a `DfOpsCargo` for each.
struct Cargo {
  /// `isLent` says that the sender holds them until it has a reply.
  void pack(const Host &sender, HostId receiver, bool isLent,
            Message &message) const;
  /// Gives owned values. If it throws, all are null.
  void unpack(Task &receiver, Message &message) const;
  void release() const;

  std::string_view kinds;
  DfOpsValue *values;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CLUSTER_CARGO_H
