//===- Maths.h - Functions, products, transforms and matrices -------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_MATHS_MATHS_H
#define DFOPS_LIB_IMPORT_OPS_MATHS_MATHS_H

#include "../OpInfo.h"

namespace mlir::dfops::graph {

void addComplexOps(OpTable &table);
void addEinsumOp(OpTable &table);
void addFourierOps(OpTable &table);
void addFunctionOps(OpTable &table);
void addMatrixOps(OpTable &table);
void addProductOps(OpTable &table);

inline void addMathsOps(OpTable &table) {
  for (auto add : {addComplexOps, addEinsumOp, addFourierOps, addFunctionOps,
                   addMatrixOps, addProductOps})
    add(table);
}

/// Whether the node takes complex numbers, or casts to them.
bool needsComplexForm(const NodeBuilder &builder);
/// How such a node is converted. An op that has no entry is refused.
OpTable getComplexForms(const OpTable &table);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_MATHS_MATHS_H
