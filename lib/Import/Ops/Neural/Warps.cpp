//===- Warps.cpp - Images that are read between their pixels --------------===//

#include "../Arrays/Indexing.h"
#include "Neural.h"
#include "Windows.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

static Scalar toFloat(NodeBuilder &b, Value number) {
  return Scalar{&b, number}.to(b.getF32Type());
}

/// Pixel (y, x) of a plane, or `outside`.
static Scalar readPixel(NodeBuilder &b, Value images, Value image, Scalar y,
                        Scalar x, Value channel, Scalar outside) {
  Dims dims = b.getDims(images);
  Value row = b.toIndex(y.value), column = b.toIndex(x.value);
  return {&b,
          choose(
              b, b.both(b.isBelow(row, dims[1]), b.isBelow(column, dims[2])),
              [&] {
                return b.castScalar(
                    b.extract(images, {image, row, column, channel}),
                    outside.getType());
              },
              [&] { return outside.value; })};
}

/// Brings a coordinate into the image, unless the mode is CONSTANT.
static Scalar foldInto(Scalar x, Scalar size, StringRef mode) {
  if (mode == "CONSTANT")
    return x;
  Scalar zero = x.like(0), one = x.like(1), last = size - one;
  auto count = [](Scalar part, Scalar whole) {
    return (part / whole).apply<math::TruncOp>();
  };
  Scalar below = x, above = x;
  if (mode == "REFLECT") {
    Scalar period = size + size;
    below = x + period * count(-x, period);
    below = where(below < -size, below + period, -below - one);
    above = x - period * count(x, period);
    above = where(above >= size, period - above - one, above);
  } else if (mode == "WRAP") {
    below = x + size * (count(-x, last) + one);
    above = x - size * count(x, last);
  }
  x = where(size <= one, zero,
            where(x < zero, below, where(x > last, above, x)));
  return minimum(maximum(x, zero), last);
}

static void convertTransform(NodeBuilder &b) {
  StringRef mode = b.getString("fill_mode"),
            method = b.getString("interpolation");
  if (!llvm::is_contained({"CONSTANT", "NEAREST", "REFLECT", "WRAP"}, mode))
    b.refuse() << "needs CONSTANT, NEAREST, REFLECT or WRAP as its attribute "
                  "'fill_mode'";
  if (method != "NEAREST" && method != "BILINEAR")
    b.refuse() << "needs NEAREST or BILINEAR as its attribute 'interpolation'";
  Value images = b.withRank(b.input(0), 4),
        transforms = b.withRank(b.input(1), 2);
  Type element = getElementType(images);
  Dims from = b.getDims(images), sizes = readSizes(b, b.input(2), 2),
       given = b.getDims(transforms);
  b.require(b.both(b.equal(given[1], 8),
                   b.either(b.equal(given[0], 1), b.equal(given[0], from[0]))),
            "there must be eight numbers for each image, or for all");
  b.require(b.less(b.index(0), b.min(sizes[0], sizes[1])),
            "the result has no pixels");
  Scalar filler = Scalar{&b, b.inputs.size() > 3 ? b.withRank(b.input(3), 0)
                                                 : b.number(0, b.getF32Type())}
                      .to(element);
  b.setResult(b.generate(
      {from[0], sizes[0], sizes[1], from[3]}, element, images,
      [&](ValueRange at) {
        Scalar column = toFloat(b, at[2]), row = toFloat(b, at[1]),
               one = row.like(1);
        auto get = [&](int64_t i) {
          return Scalar{
              &b, b.extract(transforms, {b.rem(at[0], given[0]), b.index(i)})};
        };
        Scalar depth = get(6) * column + get(7) * row + one,
               x = foldInto((get(0) * column + get(1) * row + get(2)) / depth,
                            toFloat(b, from[2]), mode),
               y = foldInto((get(3) * column + get(4) * row + get(5)) / depth,
                            toFloat(b, from[1]), mode);
        auto read = [&](Scalar down, Scalar across, Type type) {
          return readPixel(b, images, at[0], down, across, at[3],
                           filler.to(type));
        };
        Scalar top = y.apply<math::FloorOp>(), left = x.apply<math::FloorOp>();
        auto blend = [&](Scalar down) {
          return (left + one - x) * read(down, left, x.getType()) +
                 (x - left) * read(down, left + one, x.getType());
        };
        Scalar pixel =
            method == "NEAREST"
                ? read(y.apply<math::RoundOp>(), x.apply<math::RoundOp>(),
                       element)
                : ((top + one - y) * blend(top) + (y - top) * blend(top + one))
                      .to(element);
        return where(equal(depth, depth.like(0)), filler, pixel).value;
      }));
}

static void convertCropAndResize(NodeBuilder &b) {
  bool isNearest = b.getString("method") == "nearest";
  Value images = b.withRank(b.input(0), 4), boxes = b.withRank(b.input(1), 2),
        owners = b.withRank(b.input(2), 1), count = b.getLength(boxes);
  Dims from = b.getDims(images), sizes = readSizes(b, b.input(3), 2);
  b.require(b.both(b.equal(b.getDims(boxes)[1], 4),
                   b.equal(b.getLength(owners), count)),
            "a box needs four numbers and an image");
  b.require(b.less(b.index(0),
                   b.min(b.min(sizes[0], sizes[1]), b.min(from[1], from[2]))),
            "an image has no pixels");
  b.loop(count, {}, [&](Value box, ValueRange) {
    b.require(b.isBelow(indexAt(b, owners, box), from[0]),
              ErrorCode::OutOfRange, "the image of a box does not exist");
    requireEach(b, b.index(4), "a box is not finite", [&](Value i) {
      return math::IsFiniteOp::create(b, b.extract(boxes, {box, i}));
    });
    return Values();
  });
  Scalar outside{
      &b, b.number(b.getAttr("extrapolation_value").f(), b.getF32Type())};
  b.setResult(b.generate(
      {count, sizes[0], sizes[1], from[3]}, b.getF32Type(), images,
      [&](ValueRange at) {
        Scalar isInside{&b, b.number(1, b.getI1Type())};
        auto locate = [&](int64_t axis) {
          Scalar start{&b, b.extract(boxes, {at[0], b.index(axis)})},
              end{&b, b.extract(boxes, {at[0], b.index(axis + 2)})},
              last = toFloat(b, plus(b, from[axis + 1], -1)),
              steps = toFloat(b, plus(b, sizes[axis], -1)), zero = last.like(0);
          Scalar x = where(steps > zero,
                           start * last + toFloat(b, at[axis + 1]) *
                                              ((end - start) * last / steps),
                           (start + end) * last.like(0.5) * last);
          isInside = isInside & (x >= zero) & (x <= last);
          return x;
        };
        Scalar y = locate(0), x = locate(1), top = y.apply<math::FloorOp>(),
               left = x.apply<math::FloorOp>();
        auto read = [&](Scalar down, Scalar across) {
          return readPixel(b, images, indexAt(b, owners, at[0]), down, across,
                           at[3], outside);
        };
        auto blend = [](Scalar first, Scalar second, Scalar share) {
          return first + (second - first) * share;
        };
        auto blendRow = [&](Scalar down) {
          return blend(read(down, left), read(down, x.apply<math::CeilOp>()),
                       x - left);
        };
        Scalar pixel =
            isNearest ? read(y.apply<math::RoundOp>(), x.apply<math::RoundOp>())
                      : blend(blendRow(top), blendRow(y.apply<math::CeilOp>()),
                              y - top);
        return where(isInside, pixel, outside).value;
      }));
}

void graph::addWarpOps(OpTable &table) {
  table["ImageProjectiveTransformV2"] = {"Tti", convertTransform, kNumber};
  table["ImageProjectiveTransformV3"] = {"Ttit", convertTransform, kNumber};
  table["CropAndResize"] = {"Ttii", convertCropAndResize, kNumber};
}
