//===- Colors.cpp - Hue, saturation and contrast --------------------------===//

#include "../../Builders/Kernels.h"
#include "../../Builders/RankedView.h"
#include "../NodeBuilder.h"
#include "Neural.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

using Color = std::array<Scalar, 3>;

static Color toHsv(Color rgb) {
  auto [red, green, blue] = rgb;
  Scalar zero = red.like(0), most = maximum(red, maximum(green, blue)),
         range = most - minimum(red, minimum(green, blue)),
         scale = red.like(1) / range * red.like(1.0 / 6);
  Scalar hue =
      where(equal(red, most), scale * (green - blue),
            where(equal(green, most), scale * (blue - red) + red.like(2.0 / 6),
                  scale * (red - green) + red.like(4.0 / 6)));
  hue = where(range > zero, hue, zero);
  return {where(hue < zero, hue + red.like(1), hue),
          where(most > zero, range / most, zero), most};
}

static Scalar clampToUnit(Scalar x) {
  return minimum(maximum(x, x.like(0)), x.like(1));
}

/// How much of each channel a hue has.
static Color getShares(Scalar hue) {
  auto distanceTo = [&](int sixths) {
    return (hue * hue.like(6) - hue.like(sixths)).apply<math::AbsFOp>();
  };
  return {clampToUnit(distanceTo(3) - hue.like(1)),
          clampToUnit(hue.like(2) - distanceTo(2)),
          clampToUnit(hue.like(2) - distanceTo(4))};
}

static Color toRgb(Color hsv) {
  Color color = getShares(hsv[0]);
  for (Scalar &channel : color)
    channel = (channel.like(1) - hsv[1] + hsv[1] * channel) * hsv[2];
  return color;
}

static void mapColors(NodeBuilder &b, function_ref<Color(Color)> formula,
                      ErrorCode ofOtherChannels = ErrorCode::InvalidArgument) {
  RankedView view(b, b.input(0), 0, 1);
  Value pixels = view.get();
  Dims dims = b.getDims(pixels);
  b.require(b.equal(dims.back(), 3), ofOtherChannels,
            "the last axis must have three channels");
  Type element = getElementType(pixels);
  b.setResult(view.restore(
      b.generate(dims, element, pixels,
                 [&](ValueRange at) {
                   Color color = {};
                   Dims source = at;
                   for (auto [i, channel] : llvm::enumerate(color)) {
                     source.back() = b.index(int64_t(i));
                     channel = Scalar{&b, b.extract(pixels, source)}.to(
                         getWorkingType(element));
                   }
                   color = formula(color);
                   return where({&b, b.equal(at.back(), 0)}, color[0],
                                where({&b, b.equal(at.back(), 1)}, color[1],
                                      color[2]))
                       .to(element)
                       .value;
                 }),
      0));
}

static Scalar getAmount(NodeBuilder &b) {
  return {&b, b.withRank(b.input(1), 0)};
}

/// It keeps the least and the greatest channel, also if they are negative.
static void convertAdjustHue(NodeBuilder &b) {
  Scalar turn = getAmount(b);
  mapColors(b, [&](Color rgb) {
    Color hsv = toHsv(rgb);
    Scalar hue = hsv[0] + turn,
           least = minimum(rgb[0], minimum(rgb[1], rgb[2]));
    Color color = getShares(hue - hue.apply<math::FloorOp>());
    for (Scalar &channel : color)
      channel = least + (hsv[2] - least) * channel;
    return color;
  });
}

static void convertAdjustSaturation(NodeBuilder &b) {
  Scalar factor = getAmount(b);
  mapColors(b, [&](Color rgb) {
    Color hsv = toHsv(rgb);
    return toRgb({hsv[0], clampToUnit(hsv[1] * factor), hsv[2]});
  });
}

static void convertAdjustContrast(NodeBuilder &b) {
  Value shape = b.getShape(b.input(0)), rank = b.getLength(shape),
        three = b.index(3);
  b.require(b.less(b.index(2), rank), "the images need at least 3 dimensions");
  Value skipped = b.max(b.sub(rank, three), b.index(0)),
        plane = b.convert(b.sliceVector(shape, skipped, rank),
                          RankedTensorType::get({3}, b.getIndexType()));
  auto getSize = [&](int64_t axis) { return b.extract(plane, b.index(axis)); };
  Dims dims = {b.getShapeSize(b.sliceVector(shape, b.index(0), skipped)),
               b.mul(getSize(0), getSize(1)), getSize(2)};
  Value images = b.reshape(b.input(0), dims);
  AffineExpr image, pixel, channel;
  bindDims(b.getContext(), image, pixel, channel);
  Value sums = contract(b, 3, images, {{image, pixel, channel}},
                        {dims[0], dims[2]}, {image, channel});
  Scalar factor = getAmount(b);
  Type element = getElementType(images);
  b.setResult(b.reshapeTo(
      b.generate(dims, element, images,
                 [&](ValueRange at) {
                   Scalar mean = Scalar{&b, b.extract(sums, {at[0], at[2]})} /
                                 Scalar{&b, dims[1]}.to(factor.getType());
                   return ((Scalar{&b, b.extract(images, at)}.to(
                                factor.getType()) -
                            mean) *
                               factor +
                           mean)
                       .to(element)
                       .value;
                 }),
      shape));
}

void graph::addColorOps(OpTable &table) {
  table["RGBToHSV"] = {"T",
                       [](NodeBuilder &b) {
                         mapColors(b, toHsv, ErrorCode::FailedPrecondition);
                       },
                       kFloat};
  table["HSVToRGB"] = {"T",
                       [](NodeBuilder &b) {
                         mapColors(b, toRgb, ErrorCode::FailedPrecondition);
                       },
                       kFloat};
  table["AdjustHue"] = {"Tt", convertAdjustHue, kFloat};
  table["AdjustSaturation"] = {"Tt", convertAdjustSaturation, kFloat};
  table["AdjustContrastv2"] = {"Tt", convertAdjustContrast, kFloat};
}
