//===- Neural.h - The layers and losses of neural networks ----------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_NEURAL_NEURAL_H
#define DFOPS_LIB_IMPORT_OPS_NEURAL_NEURAL_H

#include "../OpInfo.h"

namespace mlir::dfops::graph {

void addActivationOps(OpTable &table);
void addBlockOps(OpTable &table);
void addBoxOps(OpTable &table);
void addColorOps(OpTable &table);
void addConvolutionOps(OpTable &table);
void addLossOps(OpTable &table);
void addNormalizationOps(OpTable &table);
void addPoolingOps(OpTable &table);
void addResizeOps(OpTable &table);
void addWarpOps(OpTable &table);

inline void addNeuralOps(OpTable &table) {
  for (auto add : {addActivationOps, addBlockOps, addBoxOps, addColorOps,
                   addConvolutionOps, addLossOps, addNormalizationOps,
                   addPoolingOps, addResizeOps, addWarpOps})
    add(table);
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_NEURAL_NEURAL_H
