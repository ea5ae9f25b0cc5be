//===- Windows.h - Windows that slide over images -------------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_NEURAL_WINDOWS_H
#define DFOPS_LIB_IMPORT_OPS_NEURAL_WINDOWS_H

#include "../NodeBuilder.h"

namespace mlir::dfops::graph {

using Numbers = SmallVector<int64_t>;

/// A node's `data_format`. Ops are written for channels that come last.
class ImageLayout {
public:
  ImageLayout(NodeBuilder &b, unsigned rank);

  /// From the node's layout to channels last.
  Value enter(Value image) const;
  Value leave(Value image) const;
  template <typename List>
  List reorder(List perAxis) const {
    if (channelsFirst)
      std::rotate(perAxis.begin() + 1, perAxis.begin() + 2, perAxis.end());
    return perAxis;
  }

protected:
  NodeBuilder &b;
  unsigned rank;
  bool channelsFirst;
};

/// The elements of an integer tensor of that shape, as indices.
Dims readIntegers(NodeBuilder &b, Value tensor, ArrayRef<int64_t> shape);
/// The same for a vector, none of which may be negative.
Dims readSizes(NodeBuilder &b, Value vector, int64_t count);

/// Lists have an entry for each spatial axis, unless they say otherwise.
class Window : public ImageLayout {
public:
  Window(NodeBuilder &b, unsigned numAxes);

  /// An attribute with a positive number for every axis, channels last.
  Numbers readAll(StringRef name) const;
  Numbers checkAll(ArrayRef<int64_t> given, StringRef name) const;
  /// Leaves out the batch and the channels, for which it must have 1.
  Numbers keepSpatial(ArrayRef<int64_t> all, StringRef name) const;
  Numbers readSpatial(StringRef name) const {
    return keepSpatial(readAll(name), name);
  }

  /// Applies the node's padding. The strides and dilations must be set.
  void slide(ArrayRef<Value> imageDims, ArrayRef<Value> windowSizes);
  /// The distance from the window's first tap to just past its last.
  Value getSpan(unsigned axis) const;
  Dims getOutputDims(Value channels) const;
  /// Exactly the part of the padded image that the windows cover.
  Value pad(Value image, Value filler) const;

  unsigned numAxes;
  Numbers strides, dilations;
  Value batch;
  /// Sizes. `before` is the padding in front of the input.
  Dims input, taps, output, before;
};

/// `[first, ...middle, ...last]`
inline Dims join(Value first, ValueRange middle, ValueRange last) {
  Dims all{first};
  llvm::append_range(all, middle);
  llvm::append_range(all, last);
  return all;
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_NEURAL_WINDOWS_H
