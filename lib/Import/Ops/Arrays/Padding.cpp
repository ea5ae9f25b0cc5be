//===- Padding.cpp - Ops that add borders to a tensor ---------------------===//

#include "Families.h"
#include "Indexing.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

namespace {

/// Input 1: how much to add before and after each axis of input 0.
struct Paddings {
  explicit Paddings(NodeBuilder &b) : b(b), amounts(b.withRank(b.input(1), 2)) {
    Dims dims = b.getDims(amounts);
    if (std::optional<int64_t> known = getConstantIntValue(dims[0]);
        known && *known <= kHighestRank)
      b.inputs[0] = b.withRank(b.input(0), *known);
    rank = countAxes(b, b.input(0));
    b.require(b.both(b.equal(dims[0], rank), b.equal(dims[1], 2)),
              "the paddings need a pair for each axis");
    requireEach(b, rank, "a padding is negative", [&](Value axis) {
      return isAtMost(b, b.index(0), b.min(before(axis), after(axis)));
    });
  }

  Value before(Value axis) const {
    return indexAt(b, amounts, {axis, b.index(0)});
  }
  Value after(Value axis) const {
    return indexAt(b, amounts, {axis, b.index(1)});
  }

  /// Adds the paddings to a shape, or with a `sign` of -1 takes them off.
  Value resize(Value shape, int64_t sign) const {
    return b.generate(rank, b.getIndexType(), shape, [&](ValueRange axis) {
      Value both = b.add(before(axis[0]), after(axis[0])),
            size = b.add(b.extract(shape, axis), b.mul(both, b.index(sign)));
      b.require(isAtMost(b, b.index(0), b.min(both, size)),
                "a padding is too large");
      return b.max(size, b.index(0));
    });
  }

  static constexpr int64_t kHighestRank = 254;
  NodeBuilder &b;
  Value amounts, rank;
};

} // namespace

static void convertPad(NodeBuilder &b) {
  Paddings paddings(b);
  Value padding = b.inputs.size() == 3
                      ? b.withRank(b.input(2), 0)
                      : b.number(0, getElementType(b.input(0)));
  b.setResult(remap(
      b, b.input(0), paddings.resize(b.getShape(b.input(0)), 1),
      [&](Value axis, Value at) { return b.sub(at, paddings.before(axis)); },
      padding));
}

static Value mirror(NodeBuilder &b, Value source, const Paddings &paddings) {
  // Whether the edge itself is left out of the mirror image.
  int64_t skip = b.getString("mode") == "REFLECT";
  Value shape = b.getShape(source);
  requireEach(b, paddings.rank, "a padding is larger than what it mirrors",
              [&](Value axis) {
                return isAtMost(
                    b, b.max(paddings.before(axis), paddings.after(axis)),
                    plus(b, b.extract(shape, axis), -skip));
              });
  return remap(b, source, paddings.resize(shape, 1), [&](Value axis, Value at) {
    Value size = b.extract(shape, axis), i = b.sub(at, paddings.before(axis));
    return b.select(b.isNegative(i), b.sub(b.index(skip - 1), i),
                    b.select(b.less(i, size), i,
                             b.sub(plus(b, b.add(size, size), -1 - skip), i)));
  });
}

static void convertMirrorPad(NodeBuilder &b) {
  Paddings paddings(b);
  b.setResult(mirror(b, b.input(0), paddings));
}

static void convertMirrorPadGrad(NodeBuilder &b) {
  Paddings paddings(b);
  Value shape = paddings.resize(b.getShape(b.input(0)), -1);
  b.setResult(sumAtPositions(
      b, b.input(0), mirror(b, getPositions(b, shape), paddings), shape));
}

void graph::addPaddingOps(OpTable &table) {
  table["Pad"] = {"Ti", convertPad};
  table["PadV2"] = {"TiT", convertPad};
  table["MirrorPad"] = {"Ti", convertMirrorPad};
  table["MirrorPadGrad"] = {"Ti", convertMirrorPadGrad, kNumber};
}
