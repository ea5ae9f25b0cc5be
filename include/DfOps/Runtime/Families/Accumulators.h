//===- Accumulators.h - The calls on accumulators -----------------*- C -*-===//

#ifndef DFOPS_RUNTIME_FAMILIES_ACCUMULATORS_H
#define DFOPS_RUNTIME_FAMILIES_ACCUMULATORS_H

#include "DfOps/Runtime/ABI.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DfOpsAccumulator {
  DfOpsObject object;
} DfOpsAccumulator;

/// The positions of an accumulator's settings.
typedef enum DfOpsAccumulatorSetting {
  DFOPS_ACCUMULATOR_IS_SPARSE,
  DFOPS_ACCUMULATOR_GIVES_SUM,
  /// All from here on.
  DFOPS_ACCUMULATOR_LEADING_DIMS,
} DfOpsAccumulatorSetting;

DFOPS_EXPORT DfOpsStatus dfopsAccumulate(DfOpsTask *task, const DfOpsSite *site,
                                         DfOpsAccumulator *accumulator,
                                         int64_t step, DfOpsTensor *value);
/// `shape` may be null.
DFOPS_EXPORT DfOpsStatus dfopsAccumulateRows(
    DfOpsTask *task, const DfOpsSite *site, DfOpsAccumulator *accumulator,
    int64_t step, DfOpsTensor *indices, DfOpsTensor *rows, DfOpsTensor *shape);
/// Gives the value, or if it is sparse the indices, the rows and the shape.
DFOPS_EXPORT DfOpsStatus dfopsAccumulatorTake(DfOpsTask *task,
                                              const DfOpsSite *site,
                                              DfOpsAccumulator *accumulator,
                                              int64_t count, int64_t deadline,
                                              DfOpsValue *results);
DFOPS_EXPORT void dfopsAccumulatorSetStep(DfOpsAccumulator *accumulator,
                                          int64_t step);
DFOPS_EXPORT int64_t dfopsAccumulatorSize(DfOpsAccumulator *accumulator);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_FAMILIES_ACCUMULATORS_H
