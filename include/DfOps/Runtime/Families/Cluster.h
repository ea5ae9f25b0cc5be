//===- Cluster.h - The calls of code for several hosts --------------------===//

#ifndef DFOPS_RUNTIME_FAMILIES_CLUSTER_H
#define DFOPS_RUNTIME_FAMILIES_CLUSTER_H

#include "DfOps/Runtime/ABI.h"

#ifdef __cplusplus
extern "C" {
#endif

// In place of a job, which counts from 1, and of a task.
#define DFOPS_HOST_OF_HANDLE (-1)
#define DFOPS_OWN_JOB 0
/// The caller's task if it is of that job, and otherwise 0.
#define DFOPS_UNNAMED_TASK INT64_MIN

/// Runs the module's trip of that number, and waits for its end even if it is
/// cancelled. The first value is the task of the job, or the handle.
DFOPS_EXPORT DfOpsStatus dfopsTravel(DfOpsTask *task, const DfOpsSite *site,
                                     int64_t trip, int64_t job,
                                     const DfOpsValue *values,
                                     DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsRequireThisHost(DfOpsTask *task,
                                              const DfOpsSite *site,
                                              DfOpsObject *handle);
/// As `dfopsFamilyMember`, for a family of any host.
DFOPS_EXPORT DfOpsStatus dfopsClusterMember(DfOpsTask *task,
                                            const DfOpsSite *site, void *family,
                                            int64_t index, DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsAllReduce(DfOpsTask *task, const DfOpsSite *site,
                                        int64_t combiner, int64_t dtype,
                                        DfOpsTensor *frozen,
                                        DfOpsValue *results);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_FAMILIES_CLUSTER_H
