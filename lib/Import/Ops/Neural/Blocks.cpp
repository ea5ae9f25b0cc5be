//===- Blocks.cpp - Moving blocks of an image between axes ----------------===//

#include "../../Builders/Kernels.h"
#include "Neural.h"
#include "Windows.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

namespace {

/// The inputs of SpaceToBatchND and BatchToSpaceND.
struct Blocks {
  Dims sizes;
  /// Two for each axis: its padding, or what is cropped.
  Dims margins;
};

} // namespace

static Blocks readBlocks(NodeBuilder &b) {
  Blocks blocks;
  if (b.inputs.size() == 2)
    blocks.sizes.assign(2, b.index(b.getInt("block_size")));
  else if (std::optional<Dims> given = b.getIndices(b.withRank(b.input(1), 1)))
    blocks.sizes = *given;
  else
    b.refuse() << "needs a 'block_shape' of known length";
  blocks.margins =
      readIntegers(b, b.inputs.back(), {std::ssize(blocks.sizes), 2});
  // Within these limits, no size overflows.
  Value limit = b.index(INT32_MAX), count = b.index(1);
  for (Value &size : blocks.sizes) {
    b.require(b.isBelow(b.sub(size, b.index(1)), b.div(limit, count)),
              "a block must have from 1 to 2^31 - 1 elements");
    size = b.max(size, b.index(1));
    count = b.mul(count, size);
  }
  for (Value margin : blocks.margins)
    b.require(b.isBelow(margin, limit),
              "a padding or crop is negative or too large");
  return blocks;
}

static void convertBetweenSpaceAndBatch(NodeBuilder &b, bool toBatch) {
  auto [sizes, margins] = readBlocks(b);
  int64_t numAxes = std::ssize(sizes);
  RankedView view(b,
                  b.inputs.size() == 2 ? b.withRank(b.input(0), 4) : b.input(0),
                  numAxes + 1, 0);
  Value source = view.get(), count = b.product(sizes);
  Type element = getElementType(source);
  if (getRank(source) <= numAxes)
    return b.failNode("the input has too few dimensions", element);
  Dims from = b.getDims(source), dims = from;
  if (!toBatch)
    b.require(b.equal(b.rem(from[0], count), 0),
              "the batch is no multiple of the block");
  dims[0] = toBatch ? b.mul(from[0], count) : b.div(from[0], count);
  for (auto [axis, size] : llvm::enumerate(sizes)) {
    Value &dim = dims[axis + 1],
          margin = b.add(margins[2 * axis], margins[2 * axis + 1]);
    dim = toBatch ? b.add(dim, margin) : b.sub(b.mul(dim, size), margin);
    b.require(toBatch ? b.equal(b.rem(dim, size), 0) : b.less(b.index(-1), dim),
              toBatch ? "a padded size is no multiple of the block"
                      : "the crops are larger than the image");
    dim = toBatch ? b.div(dim, size) : b.max(dim, b.index(0));
  }

  auto fromSpace = [&](ValueRange at) {
    Dims origin = at;
    origin[0] = b.rem(at[0], from[0]);
    Value offset = b.div(at[0], from[0]), isInside = b.number(1, b.getI1Type());
    for (int64_t axis : llvm::reverse(llvm::seq(numAxes))) {
      Value &position = origin[axis + 1], size = sizes[axis];
      position = b.sub(b.add(b.mul(position, size), b.rem(offset, size)),
                       margins[2 * axis]);
      offset = b.div(offset, size);
      isInside = b.both(isInside, b.isBelow(position, from[axis + 1]));
    }
    return choose(
        b, isInside, [&] { return b.extract(source, origin); },
        [&] { return b.number(0, element); });
  };
  auto fromBatch = [&](ValueRange at) {
    Dims origin = at;
    Value offset = b.index(0);
    for (auto [axis, size] : llvm::enumerate(sizes)) {
      Value position = b.add(at[axis + 1], margins[2 * axis]);
      origin[axis + 1] = b.div(position, size);
      offset = b.add(b.mul(offset, size), b.rem(position, size));
    }
    origin[0] = b.add(b.mul(offset, dims[0]), at[0]);
    return b.extract(source, origin);
  };
  b.setResult(view.restore(toBatch
                               ? b.generate(dims, element, source, fromSpace)
                               : b.generate(dims, element, source, fromBatch),
                           numAxes + 1));
}

static void convertBetweenSpaceAndDepth(NodeBuilder &b, bool toDepth) {
  ImageLayout layout(b, 4);
  int64_t given = b.getInt("block_size");
  if (given > INT32_MAX)
    return void(b.refuse() << "has a 'block_size' that is too large");
  Value image = layout.enter(b.input(0)), size = b.index(given),
        area = b.mul(size, size);
  Dims dims = b.getDims(image);
  auto divide = [&](Value whole, Value part) {
    b.require(b.equal(b.rem(whole, part), 0),
              "a size is no multiple of the block");
    return b.div(whole, part);
  };
  Value depth = toDepth ? dims[3] : divide(dims[3], area);
  for (size_t axis : {1, 2})
    dims[axis] = toDepth ? divide(dims[axis], size) : b.mul(dims[axis], size);
  dims[3] = toDepth ? b.mul(depth, area) : depth;
  auto move = [&](ValueRange at) {
    if (toDepth) {
      Value offset = b.div(at[3], depth);
      return b.extract(image,
                       {at[0], b.add(b.mul(at[1], size), b.div(offset, size)),
                        b.add(b.mul(at[2], size), b.rem(offset, size)),
                        b.rem(at[3], depth)});
    }
    Value offset = b.add(b.mul(b.rem(at[1], size), size), b.rem(at[2], size));
    return b.extract(image, {at[0], b.div(at[1], size), b.div(at[2], size),
                             b.add(b.mul(offset, depth), at[3])});
  };
  b.setResult(
      layout.leave(b.generate(dims, getElementType(image), image, move)));
}

static void convertExtractImagePatches(NodeBuilder &b) {
  Window window(b, 2);
  window.strides = window.readSpatial("strides");
  window.dilations = window.readSpatial("rates");
  Numbers sizes = window.readSpatial("ksizes");
  Value image = window.enter(b.input(0));
  Type element = getElementType(image);
  Dims dims = b.getDims(image);
  window.slide(dims, {b.index(sizes[0]), b.index(sizes[1])});
  Value padded = window.pad(image, b.number(0, element));
  Dims patch = {window.taps[0], window.taps[1], dims.back()};
  Value patches = b.generate(
      join(window.batch, window.output, patch), element, image,
      [&](ValueRange at) {
        auto locate = [&](size_t axis) {
          return b.add(b.mul(at[axis + 1], b.index(window.strides[axis])),
                       b.mul(at[axis + 3], b.index(window.dilations[axis])));
        };
        return b.extract(padded, {at.front(), locate(0), locate(1), at.back()});
      });
  b.setResult(b.reshape(patches, window.getOutputDims(b.product(patch))));
}

void graph::addBlockOps(OpTable &table) {
  auto move = [](StringRef signature, void (*convert)(NodeBuilder &, bool),
                 bool fromSpace) -> OpInfo {
    return {signature, [=](NodeBuilder &b) { convert(b, fromSpace); },
            kNumber | kBool};
  };
  table["SpaceToBatchND"] = move("Tii", convertBetweenSpaceAndBatch, true);
  table["BatchToSpaceND"] = move("Tii", convertBetweenSpaceAndBatch, false);
  table["SpaceToBatch"] = move("Ti", convertBetweenSpaceAndBatch, true);
  table["BatchToSpace"] = move("Ti", convertBetweenSpaceAndBatch, false);
  table["SpaceToDepth"] = move("T", convertBetweenSpaceAndDepth, true);
  table["DepthToSpace"] = move("T", convertBetweenSpaceAndDepth, false);
  table["ExtractImagePatches"] = {"T", convertExtractImagePatches,
                                  kNumber | kBool};
}
