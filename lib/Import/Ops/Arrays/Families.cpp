//===- Families.cpp - Ops that rearrange, search and group elements -------===//

#include "Families.h"

using namespace mlir::dfops;

void graph::addArrayOps(OpTable &table) {
  for (auto add : {addBinOps, addBitOps, addDiagonalOps, addGatherOps,
                   addJoinOps, addPaddingOps, addSegmentOps, addSequenceOps,
                   addSortingOps, addSparseOps})
    add(table);
}
