//===- Products.h - Matrix products in registers --------------------------===//

#ifndef DFOPS_LIB_CONVERSION_KERNELS_PRODUCTS_H
#define DFOPS_LIB_CONVERSION_KERNELS_PRODUCTS_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::dfops {

/// The loops of `C[i, j] += A[i, k] * B[k, j]` on floats. Any others
/// count batches, and `A` and `B` may have any layout.
struct Product {
  /// Null if the op is something else, or too small to be worth tiling.
  static std::optional<Product> match(linalg::LinalgOp op);

  /// Replaces the op with loops over vectors.
  void lower() const;

  linalg::LinalgOp op;
  OpOperand *a, *b;
  unsigned i, j, k;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_KERNELS_PRODUCTS_H
