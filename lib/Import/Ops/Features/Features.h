//===- Features.h - What turns text and records into numbers --------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_FEATURES_FEATURES_H
#define DFOPS_LIB_IMPORT_OPS_FEATURES_FEATURES_H

#include "../OpInfo.h"

namespace mlir::dfops::graph {

void addCrossOps(OpTable &table);
void addExampleOps(OpTable &table);
void addPhraseOps(OpTable &table);
void addTextOps(OpTable &table);

inline void addFeatureOps(OpTable &table) {
  for (auto add : {addCrossOps, addExampleOps, addPhraseOps, addTextOps})
    add(table);
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_FEATURES_FEATURES_H
