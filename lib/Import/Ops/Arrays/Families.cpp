//===- Families.cpp - Ops that rearrange, search and group elements -------===//

#include "Families.h"

using namespace mlir::dfops;

void graph::addArrayOps(OpTable &table) {
  for (auto add :
       {addBinOps, addBitOps, addDiagonalOps, addGatherOps, addJoinOps,
        addPaddingOps, addRaggedOps, addSegmentOps, addSequenceOps,
        addSortingOps, addSparseOps, addSparseMathsOps})
    add(table);
}
