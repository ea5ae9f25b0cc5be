//===- Slices.h - Tensors that are stored in pieces -----------------------===//

#ifndef DFOPS_LIB_RUNTIME_BUNDLE_SLICES_H
#define DFOPS_LIB_RUNTIME_BUNDLE_SLICES_H

#include "../Tensor/Tensor.h"

#include <optional>

namespace dfops::runtime {

/// The whole dimension if its length is `DFOPS_UNKNOWN_SIZE`.
struct Extent {
  int64_t start = 0, length = DFOPS_UNKNOWN_SIZE;
};
using Slice = std::vector<Extent>;

/// The shape of the slice, unless it reaches out of the whole.
std::optional<std::vector<int64_t>> getSliceShape(const Slice &slice,
                                                  Shape whole);
/// The key under which a bundle has that slice of a tensor.
std::string getSliceKey(std::string_view key, const Slice &slice);

struct ShapeAndSlice {
  /// From `10 4 0,5:-`, which is the first five rows of ten.
  explicit ShapeAndSlice(const char *text);

  std::vector<int64_t> shape;
  Slice slice;
};

struct Piece {
  Slice slice;
  TensorRef tensor;
};

// The slices must fit. The results are frozen.

TensorRef takeSlice(const DfOpsTensor &whole, const Slice &slice);
/// A later piece covers an earlier one. There is at least one.
TensorRef joinPieces(Shape shape, std::span<const Piece> pieces);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_BUNDLE_SLICES_H
