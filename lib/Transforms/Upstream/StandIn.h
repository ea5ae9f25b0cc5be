//===- StandIn.h - Passes that take the names of upstream's ---------------===//

#ifndef DFOPS_LIB_TRANSFORMS_UPSTREAM_STANDIN_H
#define DFOPS_LIB_TRANSFORMS_UPSTREAM_STANDIN_H

#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::dfops {

/// The registry keeps the first pass of a name, and accepts a later one only if
/// it has the same ID.
template <typename Base, std::unique_ptr<Pass> (*createOriginal)()>
struct StandIn : Base {
  static TypeID resolveTypeID() {
    static const TypeID id = createOriginal()->getTypeID();
    return id;
  }
};

std::unique_ptr<Pass> createCanonicalizerStandIn();

} // namespace mlir::dfops

#endif // DFOPS_LIB_TRANSFORMS_UPSTREAM_STANDIN_H
