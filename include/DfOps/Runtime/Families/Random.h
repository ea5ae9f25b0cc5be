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
/// One `double` for each of the parameters.
DFOPS_EXPORT DfOpsStatus dfopsRandomGamma(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsTensor *stream,
                                          DfOpsTensor *alphas,
                                          DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsRandomPoisson(DfOpsTask *task,
                                            const DfOpsSite *site,
                                            DfOpsTensor *stream,
                                            DfOpsTensor *rates,
                                            DfOpsValue *results);
/// Gives the classes, and a tensor with the number of tries.
DFOPS_EXPORT DfOpsStatus dfopsRandomClasses(
    DfOpsTask *task, const DfOpsSite *site, DfOpsTensor *stream, int64_t count,
    int64_t range, int64_t isZipf, int64_t isUnique, DfOpsValue *results);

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
