//===- Deaths.h - Naming the host that has died ---------------------------===//

#ifndef DFOPS_TOOLS_DFOPS_RUN_DEATHS_H
#define DFOPS_TOOLS_DFOPS_RUN_DEATHS_H

#include "DfOps/Runtime/Session.h"

namespace mlir::dfops {

/// When a process dies, `mpirun` sends the others SIGTERM, and a second later
/// kills them. Meanwhile the first of them finds and names it. Null ends the
/// watch.
void watchForDeaths(DfOpsSession *session);

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_DFOPS_RUN_DEATHS_H
