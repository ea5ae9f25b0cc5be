//===- Products.h - Matrix products in registers --------------------------===//

#ifndef DFOPS_LIB_CONVERSION_KERNELS_PRODUCTS_H
#define DFOPS_LIB_CONVERSION_KERNELS_PRODUCTS_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::dfops {

/// The part of a product's result that stays in registers.
struct Tile {
  int64_t rows, columns;
  /// Whether it reads `B` from a copy that the caches hold well.
  bool packs;
};

/// The loops of `C[i, j] += A[i, k] * B[k, j]` on floats. Any others
/// count batches, and `A` and `B` may have any layout.
struct Product {
  /// Null if the op is something else, or too small to be worth tiling.
  static std::optional<Product> match(linalg::LinalgOp op);

  /// Whether the place in `B` depends on the loop.
  bool movesB(unsigned loop) const;
  /// Whether neighbours along the loop are neighbours in `B`'s memory.
  bool walksB(unsigned loop) const;
  /// How many rows share each element of `B`. It may be dynamic.
  int64_t countRows() const;
  Tile chooseTile(int64_t rows, unsigned vectorBits) const;

  /// Replaces the op with loops over vectors.
  void lower(unsigned vectorBits) const;

  mutable linalg::LinalgOp op;
  OpOperand *a, *b;
  /// None if `A` is a vector.
  std::optional<unsigned> i;
  unsigned j, k;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_KERNELS_PRODUCTS_H
