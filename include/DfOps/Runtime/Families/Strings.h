//===- Strings.h - The calls on strings ---------------------------*- C -*-===//
//
// They follow the conventions of ABI.h, and every result is a tensor. Operands
// that are taken element by element have one shape, or are scalars.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_RUNTIME_FAMILIES_STRINGS_H
#define DFOPS_RUNTIME_FAMILIES_STRINGS_H

#include "DfOps/Runtime/ABI.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum DfOpsStringHash {
  DFOPS_HASH_FARM,
  DFOPS_HASH_MURMUR,
  DFOPS_HASH_SIP,
} DfOpsStringHash;

DFOPS_EXPORT DfOpsStatus dfopsStringHash(DfOpsTask *task, const DfOpsSite *site,
                                         DfOpsTensor *strings, int64_t function,
                                         int64_t key0, int64_t key1,
                                         DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsFingerprint(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsTensor *rows, int64_t dtype,
                                          DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsStringIntern(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsTensor *strings,
                                           DfOpsValue *results);

DFOPS_EXPORT DfOpsStatus dfopsStringParse(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsTensor *strings, int64_t dtype,
                                          DfOpsValue *results);
/// `format` is one conversion of `printf`, with no length, that fits the dtype.
DFOPS_EXPORT DfOpsStatus dfopsStringFormat(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsTensor *input, int64_t dtype,
                                           const char *format,
                                           DfOpsValue *results);

DFOPS_EXPORT DfOpsStatus dfopsStringEqual(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsTensor *lhs, DfOpsTensor *rhs,
                                          DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsStringLength(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsTensor *strings, int64_t utf8,
                                           DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsStringChangeCase(DfOpsTask *task,
                                               const DfOpsSite *site,
                                               DfOpsTensor *strings,
                                               int64_t toUpper,
                                               DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsStringStrip(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsTensor *strings,
                                          DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsSubstring(DfOpsTask *task, const DfOpsSite *site,
                                        DfOpsTensor *strings,
                                        DfOpsTensor *starts,
                                        DfOpsTensor *lengths, int64_t utf8,
                                        DfOpsValue *results);

/// `values` has `count` tensors.
DFOPS_EXPORT DfOpsStatus dfopsStringJoin(DfOpsTask *task, const DfOpsSite *site,
                                         const char *separator,
                                         int64_t separatorSize, int64_t count,
                                         const DfOpsValue *values,
                                         DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus
dfopsStringReduce(DfOpsTask *task, const DfOpsSite *site, const char *separator,
                  int64_t separatorSize, DfOpsTensor *strings,
                  DfOpsTensor *axes, int64_t keepDims, DfOpsValue *results);
/// These two give the indices, the pieces and the shape of a sparse matrix.
DFOPS_EXPORT DfOpsStatus dfopsStringSplit(
    DfOpsTask *task, const DfOpsSite *site, DfOpsTensor *strings,
    DfOpsTensor *separator, int64_t maxSplits, DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsStringTokenize(
    DfOpsTask *task, const DfOpsSite *site, DfOpsTensor *strings,
    DfOpsTensor *delimiters, int64_t skipEmpty, DfOpsValue *results);

DFOPS_EXPORT DfOpsStatus dfopsStringJoinRuns(
    DfOpsTask *task, const DfOpsSite *site, const char *separator,
    int64_t separatorSize, DfOpsTensor *strings, DfOpsTensor *splits,
    DfOpsValue *results);

DFOPS_EXPORT DfOpsStatus dfopsStringReplace(DfOpsTask *task,
                                            const DfOpsSite *site,
                                            DfOpsTensor *strings,
                                            DfOpsTensor *pattern,
                                            DfOpsTensor *replacement,
                                            int64_t once, DfOpsValue *results);

/// Gives the codes and their splits.
DFOPS_EXPORT DfOpsStatus dfopsStringDecode(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsTensor *strings, int64_t utf8,
                                           DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsStringEncode(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsTensor *codes,
                                           DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsStringSummary(DfOpsTask *task,
                                            const DfOpsSite *site,
                                            DfOpsTensor *input, int64_t dtype,
                                            int64_t edge, DfOpsValue *results);

/// `values` has the dtypes of `count` features. Gives the counts, and then the
/// values of each.
DFOPS_EXPORT DfOpsStatus dfopsParseExamples(DfOpsTask *task,
                                            const DfOpsSite *site,
                                            DfOpsTensor *examples,
                                            DfOpsTensor *keys, int64_t count,
                                            const DfOpsValue *values,
                                            DfOpsValue *results);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_FAMILIES_STRINGS_H
