//===- Slicing.h - Which elements a slice has -----------------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_SLICING_H
#define DFOPS_LIB_IMPORT_OPS_SLICING_H

#include "NodeBuilder.h"

namespace mlir::dfops::graph {

/// Where each axis of a source is read, and which axes the result has.
struct Slicing {
  void keep(Value start, Value stride, Value size) {
    axes.push_back({start, stride, dims.size()});
    dims.push_back(size);
  }
  void drop(Value position) { axes.push_back({position, nullptr, 0}); }

  Value applyTo(NodeBuilder &b, Value source) const {
    return b.generate(
        dims, getElementType(source), source, [&](ValueRange indices) {
          return b.extract(
              source, llvm::map_to_vector(axes, [&](const Axis &axis) {
                return axis.stride
                           ? b.add(axis.start,
                                   b.mul(indices[axis.resultAxis], axis.stride))
                           : axis.start;
              }));
        });
  }

  struct Axis {
    Value start, stride;
    size_t resultAxis;
  };
  SmallVector<Axis> axes;
  Dims dims;
};

/// A slice of a view, in which the ellipsis is the axis that stands for many.
struct StridedSlice {
  RankedView view;
  Slicing slicing;
  /// The number of axes before the ellipsis, in the source and in the result.
  int64_t leading, resultLeading;
};

/// The slice of `source` that inputs 1 to 3 and the masks describe. If there is
/// none, the node has been refused or has failed.
std::optional<StridedSlice> parseStridedSlice(NodeBuilder &b, Value source);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_SLICING_H
