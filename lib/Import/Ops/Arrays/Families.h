//===- Families.h - Ops that rearrange, search and group elements ---------===//

#ifndef DFOPS_LIB_IMPORT_OPS_ARRAYS_FAMILIES_H
#define DFOPS_LIB_IMPORT_OPS_ARRAYS_FAMILIES_H

#include "../OpInfo.h"

namespace mlir::dfops::graph {

void addBinOps(OpTable &table);
void addBitOps(OpTable &table);
void addDiagonalOps(OpTable &table);
void addGatherOps(OpTable &table);
void addJoinOps(OpTable &table);
void addPaddingOps(OpTable &table);
void addRaggedOps(OpTable &table);
void addSegmentOps(OpTable &table);
void addSequenceOps(OpTable &table);
void addSortingOps(OpTable &table);
void addSparseOps(OpTable &table);
void addSparseMathsOps(OpTable &table);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_ARRAYS_FAMILIES_H
