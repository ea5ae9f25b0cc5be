//===- Resize.cpp - Resizing images, and its gradients --------------------===//
//
// An image is resized along its width and then its height. Positions are worked
// out in `f32`, as in TensorFlow, since rounding decides which pixels are read.
//
//===----------------------------------------------------------------------===//

#include "../../Builders/Kernels.h"
#include "Neural.h"
#include "Windows.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

namespace {

enum class Method : uint8_t { Nearest, Bilinear, Bicubic };

/// A pixel of the original that goes into one of the resized image.
struct Tap {
  Value position;
  Scalar weight;
};

/// One axis of a resizing.
class Sampler {
public:
  Sampler(NodeBuilder &b, Method method, Value original, Value resized)
      : b(b), method(method), alignsCorners(b.getBool("align_corners")),
        centersPixels(b.getBool("half_pixel_centers")), original(original) {
    if (alignsCorners && centersPixels)
      b.refuse() << "cannot have both 'align_corners' and 'half_pixel_centers'";
    b.require(b.less(b.index(0), b.min(original, resized)),
              "the image has no pixels");
    Value inset = b.index(0);
    if (alignsCorners)
      inset = b.select(b.less(b.index(1), resized), b.index(1), inset);
    scale = toFloat(b.sub(original, inset)) / toFloat(b.sub(resized, inset));
  }

  SmallVector<Tap> getTaps(Value position) {
    Scalar x = toFloat(position), one = x.like(1), half = x.like(0.5);
    x = (centersPixels ? x + half : x) * scale;
    if (method == Method::Nearest)
      return {{clamp(alignsCorners ? x.apply<math::RoundOp>()
                                   : x.apply<math::FloorOp>()),
               one}};
    if (centersPixels)
      x = x - half;
    Scalar left = x.apply<math::FloorOp>(), fraction = x - left;
    if (method == Method::Bicubic)
      return getCubicTaps(left, fraction);
    return {{clamp(left), one - fraction},
            {clamp(x.apply<math::CeilOp>()), fraction}};
  }

private:
  Scalar toFloat(Value size) { return Scalar{&b, size}.to(b.getF32Type()); }
  Value clamp(Scalar position) {
    return b.max(b.min(b.toIndex(position.value), b.sub(original, b.index(1))),
                 b.index(0));
  }

  /// Keys' kernel, which TensorFlow samples at 1,024 points between pixels.
  SmallVector<Tap> getCubicTaps(Scalar left, Scalar fraction) {
    Scalar points = left.like(1024), one = left.like(1), total = left.like(0);
    fraction = (fraction * points).apply<math::RoundEvenOp>() / points;
    SmallVector<Tap> taps;
    for (int offset : {-1, 0, 1, 2}) {
      Scalar x = (fraction - left.like(offset))
                     .apply<math::AbsFOp>()
                     .to(b.getF64Type()),
             a = x.like(centersPixels ? -0.5 : -0.75), below = x - x.like(1);
      Scalar weight =
          offset == 0 || offset == 1
              ? below * (((a + x.like(2)) * x - x.like(1)) * x - x.like(1))
              : a * below * (x - x.like(2)) * (x - x.like(2));
      Scalar position = left + left.like(offset);
      taps.push_back({clamp(position), weight.to(left.getType())});
      if (!centersPixels)
        continue;
      // Pixels outside the image count for nothing.
      Scalar isInside{&b, b.isBelow(b.toIndex(position.value), original)};
      taps.back().weight = where(isInside, taps.back().weight, left.like(0));
      total = total + taps.back().weight;
    }
    if (centersPixels)
      for (Tap &tap : taps)
        tap.weight = tap.weight * (one / total);
    return taps;
  }

  NodeBuilder &b;
  Method method;
  bool alignsCorners, centersPixels;
  Value original;
  Scalar scale{};
};

} // namespace

static Value resizeAxis(NodeBuilder &b, Method method, Value image, size_t axis,
                        Value size) {
  Dims dims = b.getDims(image);
  Sampler sampler(b, method, std::exchange(dims[axis], size), size);
  Type type =
      method == Method::Nearest ? getElementType(image) : b.getF32Type();
  return b.generate(dims, type, image, [&](ValueRange at) {
    SmallVector<Tap> taps = sampler.getTaps(at[axis]);
    auto read = [&](const Tap &tap) {
      Dims source = at;
      source[axis] = tap.position;
      return Scalar{&b, b.extract(image, source)}.to(type);
    };
    Scalar total = read(taps[0]);
    if (method == Method::Nearest)
      return total.value;
    // In this form, two equal pixels give exactly their value.
    if (method == Method::Bilinear)
      return (total + (read(taps[1]) - total) * taps[1].weight).value;
    total = total * taps[0].weight;
    for (const Tap &tap : llvm::drop_begin(taps))
      total = total + read(tap) * tap.weight;
    return total.value;
  });
}

/// Adds each resized pixel to those that it was made of.
static Value spreadAxis(NodeBuilder &b, Method method, Value gradient,
                        size_t axis, Value size) {
  Dims from = b.getDims(gradient), dims = from;
  Sampler sampler(b, method, size, std::exchange(dims[axis], size));
  Type type = getElementType(gradient);
  auto add = [&](ValueRange at, ValueRange carried) -> Values {
    Value sums = carried[0];
    Scalar share{&b, b.extract(gradient, at)};
    for (const Tap &tap : sampler.getTaps(at[axis])) {
      Dims target = at;
      target[axis] = tap.position;
      Scalar sum =
          Scalar{&b, b.extract(sums, target)} + share * tap.weight.to(type);
      sums = tensor::InsertOp::create(b, sum.value, sums, target);
    }
    return {sums};
  };
  return loopOverBox(b, Dims(from.size(), b.index(0)), from,
                     b.fill(dims, b.number(0, type)), add)[0];
}

static void convertResize(NodeBuilder &b, Method method) {
  Value image = b.withRank(b.input(0), 4);
  Dims sizes = readSizes(b, b.input(1), 2);
  b.require(b.less(b.index(0), b.getDims(image).back()),
            "the image has no channels");
  for (size_t axis : {2, 1})
    image = resizeAxis(b, method, image, axis, sizes[axis - 1]);
  b.setResult(image);
}

static void convertResizeGradient(NodeBuilder &b, Method method) {
  Value gradient = b.withRank(b.input(0), 4);
  Type element = getElementType(b.input(method == Method::Nearest ? 0 : 1));
  Dims sizes =
      method == Method::Nearest
          ? readSizes(b, b.input(1), 2)
          : Dims(ArrayRef(b.getDims(b.withRank(b.input(1), 4))).slice(1, 2));
  gradient = castElements(b, gradient, getWorkingType(element));
  for (size_t axis : {1, 2})
    gradient = spreadAxis(b, method, gradient, axis, sizes[axis - 1]);
  b.setResult(castElements(b, gradient, element));
}

void graph::addResizeOps(OpTable &table) {
  auto add = [&](const std::string &name, Method method) {
    table[name] = {"Ti", [=](NodeBuilder &b) { convertResize(b, method); },
                   kNumber};
    table[name + "Grad"] = {
        method == Method::Nearest ? "Ti" : "tT",
        [=](NodeBuilder &b) { convertResizeGradient(b, method); }, kNumber};
  };
  add("ResizeNearestNeighbor", Method::Nearest);
  add("ResizeBilinear", Method::Bilinear);
  add("ResizeBicubic", Method::Bicubic);
}
