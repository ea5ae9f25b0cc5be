//===- Lists.h - The calls for lists, arrays and stacks ---------*- C -*-===//
//
// With the conventions of ABI.h, and these:
//  - Lists, arrays and stacks are counted objects.
//  - A function that gives an updated list consumes `list`, even if it fails.
//  - An `item` is a frozen tensor or, in a list, another list.
//  - Indices, lengths and shapes are tensors of `int32_t` or `int64_t`. One
//    that the op may leave out is then null.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_RUNTIME_FAMILIES_LISTS_H
#define DFOPS_RUNTIME_FAMILIES_LISTS_H

#include "DfOps/Runtime/ABI.h"

/// In place of the dtype of a list whose items are no tensors.
#define DFOPS_ITEMS_ARE_LISTS (-1)

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DfOpsList DfOpsList;
typedef struct DfOpsArray DfOpsArray;
typedef struct DfOpsStack DfOpsStack;

typedef enum DfOpsArrayFlags {
  DFOPS_ARRAY_GROWS = 1,
  DFOPS_ARRAY_READS_ONCE = 2,
  DFOPS_ARRAY_SAME_SHAPES = 4,
} DfOpsArrayFlags;

/// Its items fit both `shape` and the partial shape `values`.
DFOPS_EXPORT DfOpsStatus dfopsListNew(DfOpsTask *task, const DfOpsSite *site,
                                      int64_t size, DfOpsTensor *shape,
                                      int64_t limit, int64_t dtype,
                                      int64_t rank, const DfOpsValue *values,
                                      DfOpsValue *results);
DFOPS_EXPORT int64_t dfopsListSize(DfOpsList *list);
DFOPS_EXPORT DfOpsStatus dfopsListShape(DfOpsTask *task, const DfOpsSite *site,
                                        DfOpsList *list, DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsListResize(DfOpsTask *task, const DfOpsSite *site,
                                         int64_t size, DfOpsList *list,
                                         DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsListAdd(DfOpsTask *task, const DfOpsSite *site,
                                      DfOpsList *other, DfOpsList *list,
                                      DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsListZerosLike(DfOpsTask *task,
                                            const DfOpsSite *site,
                                            DfOpsList *list,
                                            DfOpsValue *results);

/// These fail unless the list was made with `dtype`.
DFOPS_EXPORT DfOpsStatus dfopsListGet(DfOpsTask *task, const DfOpsSite *site,
                                      int64_t dtype, int64_t index,
                                      DfOpsTensor *shape, DfOpsList *list,
                                      DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsListSet(DfOpsTask *task, const DfOpsSite *site,
                                      int64_t dtype, int64_t index,
                                      DfOpsObject *item, int64_t grows,
                                      DfOpsList *list, DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsListPush(DfOpsTask *task, const DfOpsSite *site,
                                       int64_t dtype, DfOpsObject *item,
                                       DfOpsList *list, DfOpsValue *results);
/// Gives the list and then the item.
DFOPS_EXPORT DfOpsStatus dfopsListPop(DfOpsTask *task, const DfOpsSite *site,
                                      int64_t dtype, DfOpsTensor *shape,
                                      DfOpsList *list, DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsListGather(DfOpsTask *task, const DfOpsSite *site,
                                         int64_t dtype, DfOpsTensor *indices,
                                         DfOpsTensor *shape, DfOpsList *list,
                                         DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsListScatter(DfOpsTask *task,
                                          const DfOpsSite *site, int64_t dtype,
                                          DfOpsTensor *indices,
                                          DfOpsTensor *batch, DfOpsList *list,
                                          DfOpsValue *results);
/// Gives the tensor and then the lengths.
DFOPS_EXPORT DfOpsStatus dfopsListConcat(DfOpsTask *task, const DfOpsSite *site,
                                         int64_t dtype, DfOpsTensor *shape,
                                         DfOpsTensor *unsetLengths,
                                         DfOpsList *list, DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsListSplit(DfOpsTask *task, const DfOpsSite *site,
                                        int64_t dtype, DfOpsTensor *batch,
                                        DfOpsTensor *lengths, DfOpsList *list,
                                        DfOpsValue *results);

/// Its items fit the partial shape `values`. `flags` is a set of
/// `DfOpsArrayFlags`.
DFOPS_EXPORT DfOpsStatus dfopsArrayNew(DfOpsTask *task, const DfOpsSite *site,
                                       int64_t size, int64_t flags,
                                       int64_t dtype, int64_t rank,
                                       const DfOpsValue *values,
                                       DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsArraySize(DfOpsTask *task, const DfOpsSite *site,
                                        DfOpsArray *array, DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsArrayRead(DfOpsTask *task, const DfOpsSite *site,
                                        DfOpsArray *array, int64_t index,
                                        DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsArrayWrite(DfOpsTask *task, const DfOpsSite *site,
                                         DfOpsArray *array, int64_t index,
                                         DfOpsTensor *item);
DFOPS_EXPORT DfOpsStatus
dfopsArrayGather(DfOpsTask *task, const DfOpsSite *site, DfOpsArray *array,
                 DfOpsTensor *indices, DfOpsTensor *shape, DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsArrayScatter(DfOpsTask *task,
                                           const DfOpsSite *site,
                                           DfOpsArray *array,
                                           DfOpsTensor *indices,
                                           DfOpsTensor *batch);
/// Gives the tensor and then the lengths.
DFOPS_EXPORT DfOpsStatus dfopsArrayConcat(DfOpsTask *task,
                                          const DfOpsSite *site,
                                          DfOpsArray *array, DfOpsTensor *shape,
                                          DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsArraySplit(DfOpsTask *task, const DfOpsSite *site,
                                         DfOpsArray *array, DfOpsTensor *batch,
                                         DfOpsTensor *lengths);
DFOPS_EXPORT DfOpsStatus
dfopsArrayGradient(DfOpsTask *task, const DfOpsSite *site, DfOpsArray *array,
                   const char *source, DfOpsTensor *shape, DfOpsValue *results);
DFOPS_EXPORT void dfopsArrayClose(DfOpsArray *array);

DFOPS_EXPORT DfOpsStatus dfopsStackNew(DfOpsTask *task, const DfOpsSite *site,
                                       int64_t limit, DfOpsValue *results);
DFOPS_EXPORT DfOpsStatus dfopsStackPush(DfOpsTask *task, const DfOpsSite *site,
                                        DfOpsStack *stack, DfOpsTensor *item);
DFOPS_EXPORT DfOpsStatus dfopsStackPop(DfOpsTask *task, const DfOpsSite *site,
                                       DfOpsStack *stack, DfOpsValue *results);
DFOPS_EXPORT void dfopsStackClose(DfOpsStack *stack);

#ifdef __cplusplus
}
#endif

#endif // DFOPS_RUNTIME_FAMILIES_LISTS_H
