//===- Tables.h - The calls on lookup tables ----------------------*- C -*-===//
//
// They follow the conventions of ABI.h. Every result but a size is a tensor.
//
// A table's types are its key and its value, and its first setting is its kind.
// A dense table goes on with its first number of buckets, the bits of its load
// factor as a `float`, and the elements of its empty and its deleted key. A
// string among those is its length and then a setting for each byte.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_RUNTIME_FAMILIES_TABLES_H
#define DFOPS_RUNTIME_FAMILIES_TABLES_H

#include "DfOps/Runtime/ABI.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum DfOpsTableKind {
  DFOPS_TABLE_STATIC,
  DFOPS_TABLE_MUTABLE,
  DFOPS_TABLE_DENSE,
} DfOpsTableKind;

/// In place of the number of a column.
#define DFOPS_WHOLE_LINE (-2)
#define DFOPS_LINE_NUMBER (-1)

typedef struct DfOpsTable {
  DfOpsObject object;
} DfOpsTable;

/// Gives a counted handle. `values` has the settings, and then the dtype, the
/// rank and the dimensions of a key and of a value.
DFOPS_EXPORT DfOpsStatus dfopsTableCreate(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          int64_t numSettings,
                                          const DfOpsValue *values,
                                          DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsTableFind(DfOpsTask *task, const DfOpsSite *site,
                                        DfOpsTable *table, DfOpsTensor *keys,
                                        DfOpsTensor *defaults,
                                        DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsTableInsert(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsTable *table, DfOpsTensor *keys,
                                          DfOpsTensor *batch);
DFOPS_EXPORT DfOpsStatus dfopsTableRemove(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsTable *table, DfOpsTensor *keys);
DFOPS_EXPORT int64_t dfopsTableSize(DfOpsTable *table);
/// Gives the keys and the values.
DFOPS_EXPORT DfOpsStatus dfopsTableExport(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsTable *table,
                                          DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsTableImport(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsTable *table, DfOpsTensor *keys,
                                          DfOpsTensor *batch);
/// A null `folder` confines nothing, and a `numLines` of -1 reads them all.
DFOPS_EXPORT DfOpsStatus dfopsTableLoad(DfOpsTask *task, const DfOpsSite *site,
                                        DfOpsTable *table, DfOpsTensor *path,
                                        DfOpsTensor *folder, int64_t keyColumn,
                                        int64_t valueColumn, int64_t delimiter,
                                        int64_t numLines, int64_t offset);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_FAMILIES_TABLES_H
