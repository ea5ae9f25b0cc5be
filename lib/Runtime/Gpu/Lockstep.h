//===- Lockstep.h - Emulated threads that wait for each other -------------===//

#ifndef DFOPS_LIB_RUNTIME_GPU_LOCKSTEP_H
#define DFOPS_LIB_RUNTIME_GPU_LOCKSTEP_H

#include "DfOps/Runtime/ABI.h"

namespace dfops::runtime {

/// Runs a kernel that cooperates, a block at a time, with a fiber for each
/// thread. All threads of a block must meet the same barriers and shuffles.
void runInLockstep(const DfOpsKernel &kernel, const DfOpsValue *parameters);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_GPU_LOCKSTEP_H
