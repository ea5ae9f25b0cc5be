//===- Memory.h - Which places in memory tasks share ----------------------===//

#ifndef DFOPS_ANALYSIS_SYMBOLIC_MEMORY_H
#define DFOPS_ANALYSIS_SYMBOLIC_MEMORY_H

#include "DfOps/Analysis/Symbolic/Concurrency.h"

namespace mlir::dfops {

/// A memref or a pointer.
bool isMemoryType(Type type);

/// The allocation, global or argument that a place is a part of.
const Term *getWholeMemory(const Term *place);

/// Whether two accesses at once are likely to hit one element. It answers no
/// where it cannot tell, as for an index that a task got from a counter.
bool mayCollide(const Term *lhs, const Moment &lhsAt, const Term *rhs,
                const Moment &rhsAt);

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_SYMBOLIC_MEMORY_H
