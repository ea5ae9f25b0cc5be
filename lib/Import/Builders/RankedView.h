//===- RankedView.h - A tensor of any rank as a ranked one ----------------===//

#ifndef DFOPS_LIB_IMPORT_BUILDERS_RANKEDVIEW_H
#define DFOPS_LIB_IMPORT_BUILDERS_RANKEDVIEW_H

#include "ShapeBuilder.h"

namespace mlir::dfops::graph {

/// A tensor of any rank as one of known rank: `leading` axes, one that stands
/// for any number of axes, and `trailing` axes. One of known rank stays as it
/// is.
class RankedView {
public:
  RankedView(ShapeBuilder &builder, Value value, int64_t leading,
             int64_t trailing);
  /// A view in which `axis`, which counts from the end if negative, is its own.
  static RankedView ofAxis(ShapeBuilder &builder, Value value, int64_t axis);

  Value get() const { return ranked; }
  /// Another tensor that must have the same axes in the middle.
  Value viewAlike(Value other) const;
  /// Expands the middle of a result that has `leading` axes before it.
  Value restore(Value result, int64_t leading) const;
  /// For an op that has turned the view's own axis into `count` axes.
  Value restoreAround(Value result, int64_t count) const {
    return restore(result, trailing ? 0 : leading - 1 + count);
  }

private:
  ShapeBuilder &builder;
  int64_t leading, trailing;
  Value ranked;
  /// The shape that the middle axis stands for; null if the rank was known.
  Value middle;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_BUILDERS_RANKEDVIEW_H
