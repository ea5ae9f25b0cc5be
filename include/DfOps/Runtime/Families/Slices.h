//===- Slices.h - The calls that write parts of a variable ------*- C -*-===//

#ifndef DFOPS_RUNTIME_FAMILIES_SLICES_H
#define DFOPS_RUNTIME_FAMILIES_SLICES_H

#include "DfOps/Runtime/ABI.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Indices are `int32_t` or `int64_t`, by their element size.
DFOPS_EXPORT DfOpsStatus dfopsVariableScatterNd(
    DfOpsTask *task, const DfOpsSite *site, DfOpsVariable *variable,
    int64_t combiner, DfOpsTensor *indices, DfOpsTensor *updates,
    int64_t ignoreBadIndices);
/// `starts` and `strides` are vectors of `int64_t`.
DFOPS_EXPORT DfOpsStatus dfopsVariableAssignSlice(
    DfOpsTask *task, const DfOpsSite *site, DfOpsVariable *variable,
    DfOpsTensor *starts, DfOpsTensor *strides, DfOpsTensor *slice);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_FAMILIES_SLICES_H
