//===- Indices.h - Whether two tasks may have one index -------------------===//

#ifndef DFOPS_ANALYSIS_SYMBOLIC_INDICES_H
#define DFOPS_ANALYSIS_SYMBOLIC_INDICES_H

#include "DfOps/Analysis/Symbolic/Concurrency.h"

namespace mlir::dfops {

/// Whether two integers may be equal, by Presburger arithmetic. With
/// `repeated`, two different instances of that task compute them. Sums are
/// taken not to wrap, and what is divided not to be negative.
bool mayBeSameIndex(const Term *lhs, const Term *rhs, const Task *repeated);

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_SYMBOLIC_INDICES_H
