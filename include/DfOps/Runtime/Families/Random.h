//===- Random.h - The calls for random numbers ------------------*- C -*-===//
//
// A stream is three `int64_t`: the low and high halves of a Philox counter, and
// its key.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_RUNTIME_FAMILIES_RANDOM_H
#define DFOPS_RUNTIME_FAMILIES_RANDOM_H

#include "DfOps/Runtime/ABI.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum DfOpsDistribution {
  DFOPS_UNIFORM,
  DFOPS_NORMAL,
  DFOPS_TRUNCATED_NORMAL,
} DfOpsDistribution;

/// A tensor whose dimensions are `values`. The dtype is a float, or for a
/// uniform draw an integer of 32 or 64 bits.
DFOPS_EXPORT DfOpsStatus dfopsRandomDraw(DfOpsTask *task, const DfOpsSite *site,
                                         int64_t distribution, int64_t dtype,
                                         DfOpsTensor *stream, int64_t rank,
                                         const DfOpsValue *values,
                                         DfOpsValue *results);
/// If `isSeeded`, `values` are the two seeds of a variable that has no value.
DFOPS_EXPORT DfOpsStatus dfopsRandomReserve(DfOpsTask *task,
                                            const DfOpsSite *site,
                                            DfOpsVariable *variable,
                                            int64_t blocks, int64_t isSeeded,
                                            const DfOpsValue *values,
                                            DfOpsValue *results);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_FAMILIES_RANDOM_H
