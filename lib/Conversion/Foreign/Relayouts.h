//===- Relayouts.h - Ops that move a tensor's elements --------------------===//

#ifndef DFOPS_LIB_CONVERSION_FOREIGN_RELAYOUTS_H
#define DFOPS_LIB_CONVERSION_FOREIGN_RELAYOUTS_H

#include "mlir/IR/Operation.h"

namespace mlir::dfops {

/// Spells out a pack, an unpack, a gather or a scatter before the op, and
/// returns its result. Null for any other op.
Value expandRelayout(Operation *op);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_FOREIGN_RELAYOUTS_H
