//===- Cluster.h - One program on several hosts ---------------------------===//

#ifndef DFOPS_RUNTIME_CLUSTER_H
#define DFOPS_RUNTIME_CLUSTER_H

#include "DfOps/Runtime/Session.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Names the jobs and their sizes, as `ps:1,worker:2`, for the next module that
/// is loaded. A session has one module with hosts. Under `mpirun`, all
/// processes load it at once, and each is one host.
DFOPS_EXPORT DfOpsError *dfopsSessionSetCluster(DfOpsSession *session,
                                                const char *cluster);

/// The rank that `mpirun` has given this process, or -1.
DFOPS_EXPORT int64_t dfopsGetLauncherRank(void);
/// False only in the processes of a cluster after the first.
DFOPS_EXPORT int dfopsSessionIsFirstHost(const DfOpsSession *session);

/// In those processes: returns once the first has ended its session. They serve
/// it from the load until then, with or without this call.
DFOPS_EXPORT DfOpsError *dfopsSessionServe(DfOpsSession *session);

/// Fails with `DFOPS_UNAVAILABLE` and the names of the hosts that do not answer
/// in so many milliseconds. Only the first three processes that are alive fail,
/// each half that time after the one before, so that one is likely to be heard.
DFOPS_EXPORT DfOpsError *dfopsSessionCheckHosts(DfOpsSession *session,
                                                int64_t timeout);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_CLUSTER_H
