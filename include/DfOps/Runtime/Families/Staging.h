//===- Staging.h - The calls on staging areas ---------------------*- C -*-===//

#ifndef DFOPS_RUNTIME_FAMILIES_STAGING_H
#define DFOPS_RUNTIME_FAMILIES_STAGING_H

#include "DfOps/Runtime/ABI.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Its one setting is its limit in bytes, or `DFOPS_UNKNOWN_SIZE`.
typedef struct DfOpsStaging {
  DfOpsObject object;
} DfOpsStaging;

/// What the `key` of a call is.
typedef enum DfOpsStagingChoice {
  DFOPS_BY_KEY,
  /// It counts from the lowest key. A put ignores it, and goes last.
  DFOPS_BY_POSITION,
} DfOpsStagingChoice;

// `components` has a character for each: `1` if the call is about it, else `0`.

/// Tensors must be frozen.
DFOPS_EXPORT DfOpsStatus dfopsStagingPut(DfOpsTask *task, const DfOpsSite *site,
                                         DfOpsStaging *area, int64_t choice,
                                         int64_t key, const char *components,
                                         int64_t deadline,
                                         const DfOpsValue *values);
/// Gives the key and then the components.
DFOPS_EXPORT DfOpsStatus dfopsStagingGet(DfOpsTask *task, const DfOpsSite *site,
                                         DfOpsStaging *area, int64_t choice,
                                         int64_t key, const char *components,
                                         int64_t removes, int64_t deadline,
                                         DfOpsValue *results);
DFOPS_EXPORT void dfopsStagingClear(DfOpsStaging *area);
DFOPS_EXPORT int64_t dfopsStagingSize(DfOpsStaging *area);
DFOPS_EXPORT int64_t dfopsStagingIncompleteSize(DfOpsStaging *area);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_FAMILIES_STAGING_H
