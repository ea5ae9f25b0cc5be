//===- Fourier.cpp - Fast Fourier transforms ------------------------------===//
//
// Stockham's passes need no reordering, and each is one parallel kernel. They
// take a length with small factors. Any other, or one that is known only at run
// time, becomes a convolution of a power of two, by Bluestein's method.
//
//===----------------------------------------------------------------------===//

#include "../../Builders/Complex.h"
#include "../../Builders/Kernels.h"
#include "../Neural/Windows.h"
#include "Maths.h"

#include <numbers>

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// Their product is `length`. Nothing if it has a large prime factor.
static std::optional<Numbers> findRadices(int64_t length) {
  constexpr int64_t kLargestRadix = 61;
  Numbers radices;
  auto take = [&](int64_t radix) {
    for (; length > 1 && length % radix == 0; length /= radix)
      radices.push_back(radix);
  };
  take(4);
  for (int64_t radix = 2; radix <= kLargestRadix; ++radix)
    take(radix);
  return length <= 1 ? std::optional(radices) : std::nullopt;
}

namespace {

/// Signals are `[outer, length, inner]`, and transformed along the middle.
class Fourier {
public:
  Fourier(NodeBuilder &b, bool isInverse)
      : b(b), type(getComplexType(b.getContext())), isInverse(isInverse) {}

  Value transformAxis(Value value, size_t axis);

private:
  using Element = function_ref<Complex(ValueRange at)>;

  Value generate(ArrayRef<Value> dims, Element element) {
    return b.generate(dims, type, {},
                      [&](ValueRange at) { return element(at).pack(); });
  }
  Complex read(Value tensor, ValueRange at) {
    return Complex::unpack(b, b.extract(tensor, at));
  }
  Scalar toDouble(Value number) {
    return Scalar{&b, number}.to(b.getF64Type());
  }
  /// The `n`th root of one, to a power. The inverse turns the other way.
  Complex getRoot(Value n, Value power) {
    Scalar share = toDouble(power) / toDouble(n);
    return Complex::turn(share *
                         share.like((isInverse ? 2 : -2) * std::numbers::pi));
  }

  Value runPasses(Value signals, Value numPasses,
                  function_ref<Value(Value pass)> getRadix);
  Value runAsConvolution(Value signals);

  NodeBuilder &b;
  Type type;
  bool isInverse;
};

} // namespace

/// Before each pass, a row holds `done` frequencies of each of the interleaved
/// signals that are still to be merged.
Value Fourier::runPasses(Value signals, Value numPasses,
                         function_ref<Value(Value)> getRadix) {
  Dims dims = b.getDims(signals);
  Value length = dims[1];
  Dims rowDims = {dims[0], b.mul(length, dims[2])};
  Value roots =
      generate(length, [&](ValueRange at) { return getRoot(length, at[0]); });
  auto runPass = [&](Value pass, ValueRange state) -> Values {
    Value rows = state[0], done = state[1], radix = getRadix(pass),
          left = b.div(length, b.mul(done, radix)),
          width = b.mul(left, dims[2]);
    auto merge = [&](ValueRange at) {
      Value step = b.mul(b.add(b.mul(at[1], done), at[2]), left),
            first = b.add(b.mul(b.mul(at[2], radix), width), at[3]);
      auto addTerm = [&](Value i, ValueRange sum) -> Values {
        Complex total = Complex{{&b, sum[0]}, {&b, sum[1]}} +
                        read(roots, sum[2]) *
                            read(rows, {at[0], b.add(first, b.mul(i, width))});
        Value power = b.add(sum[2], step);
        return {total.real.value, total.imaginary.value,
                b.select(b.less(power, length), power, b.sub(power, length))};
      };
      Value zero = b.number(0, b.getF64Type());
      Values sum = b.loop(radix, {zero, zero, b.index(0)}, addTerm);
      return Complex{{&b, sum[0]}, {&b, sum[1]}};
    };
    return {b.reshape(generate({dims[0], radix, done, width}, merge), rowDims),
            b.mul(done, radix)};
  };
  return b.reshape(
      b.loop(numPasses, {b.reshape(signals, rowDims), b.index(1)}, runPass)[0],
      dims);
}

/// `j * k` is `(j^2 + k^2 - (k - j)^2) / 2`.
Value Fourier::runAsConvolution(Value signals) {
  Dims dims = b.getDims(signals);
  Value length = dims[1], one = b.index(1), twice = b.add(length, length);
  b.require(b.less(length, b.index(INT32_MAX)), "the signal is too long");
  Value largest =
      b.castScalar(b.max(b.sub(twice, b.index(2)), b.index(0)), b.getI64Type());
  Value numPasses =
      b.sub(b.index(64),
            b.toIndex(b.createOrFold<math::CountLeadingZerosOp>(largest)));
  Value size = b.createOrFold<arith::ShLIOp>(one, numPasses);
  auto transform = [&](Value padded) {
    return runPasses(padded, numPasses, [&](Value) { return b.index(2); });
  };
  auto getChirp = [&](Value i) {
    return getRoot(b.max(twice, one), b.rem(b.mul(i, i), twice));
  };
  Value chirp =
      generate(length, [&](ValueRange at) { return getChirp(at[0]); });
  Value response = transform(generate({one, size, one}, [&](ValueRange at) {
    return getChirp(b.min(at[1], b.sub(size, at[1]))).conjugate();
  }));
  Value weighted = generate(dims, [&](ValueRange at) {
    return read(signals, at) * read(chirp, at[1]);
  });
  Dims paddedDims = {dims[0], size, dims[2]}, origin(3, b.index(0));
  Value spectra =
      transform(reframe(b, weighted, paddedDims, origin, b.number(0, type)));
  // The conjugate of the transform of the conjugate is the inverse.
  Value convolved = transform(generate(paddedDims, [&](ValueRange at) {
    return (read(spectra, at) * read(response, {origin[0], at[1], origin[0]}))
        .conjugate();
  }));
  return generate(dims, [&](ValueRange at) {
    return read(convolved, at).conjugate() * read(chirp, at[1]) /
           toDouble(size);
  });
}

Value Fourier::transformAxis(Value value, size_t axis) {
  Dims dims = b.getDims(value);
  Value length = dims[axis];
  Value signals =
      b.reshape(value, {b.product(ArrayRef(dims).take_front(axis)), length,
                        b.product(ArrayRef(dims).drop_front(axis + 1))});
  std::optional<int64_t> known = getConstantIntValue(length);
  if (std::optional<Numbers> radices =
          known ? findRadices(*known) : std::nullopt) {
    if (radices->empty())
      return value;
    Value table = arith::ConstantOp::create(b, b.getI64TensorAttr(*radices));
    signals =
        runPasses(signals, b.index(std::ssize(*radices)), [&](Value pass) {
          return b.toIndex(b.extract(table, pass));
        });
  } else {
    signals = runAsConvolution(signals);
  }
  if (isInverse)
    signals = b.map(signals, type, [&](ValueRange item) {
      return (Complex::unpack(b, item[0]) / toDouble(length)).pack();
    });
  return b.reshape(signals, dims);
}

/// The real signals of that length, from the first half of their spectra.
static Value invertHalves(NodeBuilder &b, Value halves, Value length) {
  Dims dims = b.getDims(halves);
  dims.back() = length;
  Value spectra =
      b.generate(dims, getElementType(halves), halves, [&](ValueRange at) {
        Dims source = at;
        source.back() = b.min(at.back(), b.sub(length, at.back()));
        Complex z = Complex::unpack(b, b.extract(halves, source));
        return where({&b, b.equal(source.back(), at.back())}, z, z.conjugate())
            .pack();
      });
  return b.map(
      Fourier(b, /*isInverse=*/true).transformAxis(spectra, dims.size() - 1),
      b.getF32Type(), [&](ValueRange item) {
        return Complex::unpack(b, item[0]).real.to(b.getF32Type()).value;
      });
}

static void convertTransform(NodeBuilder &b, int64_t numAxes, bool isInverse) {
  Type type = getComplexType(b.getContext());
  bool isReal = b.inputs.size() == 2;
  if (getElementType(b.input(0)) !=
      (isReal && !isInverse ? b.getF32Type() : type))
    return void(
        b.refuse() << "does not support "
                   << getDTypeName(toDType(getElementType(b.input(0)))));
  RankedView view(b, b.input(0), 0, numAxes);
  Value value = view.get();
  int64_t first = getRank(value) - numAxes, last = first + numAxes - 1;
  if (first < 0)
    return b.failNode("the input has too few dimensions",
                      isReal && isInverse ? b.getF32Type() : type);
  Fourier fourier(b, isInverse);
  if (!isReal) {
    value = fourier.transformAxis(value, last);
  } else {
    Dims lengths = readSizes(b, b.input(1), numAxes), dims = b.getDims(value),
         origin(dims.size(), b.index(0));
    Value half = b.add(b.div(lengths.back(), b.index(2)), b.index(1));
    for (auto [axis, length] : llvm::enumerate(lengths)) {
      Value &dim = dims[first + axis],
            needed = isInverse && int64_t(axis) == numAxes - 1 ? half : length;
      b.require(
          b.either(b.equal(dim, 0), b.less(needed, b.add(dim, b.index(1)))),
          "the input is shorter than 'fft_length' needs");
      dim = needed;
    }
    value = reframe(b, value, dims, origin, b.number(0, getElementType(value)));
    if (!isInverse) {
      value = b.map(value, type, [&](ValueRange item) {
        Scalar x{&b, item[0]};
        return Complex{x, x.like(0)}.pack();
      });
      dims.back() = b.min(half, lengths.back());
      value = reframe(b, fourier.transformAxis(value, last), dims, origin,
                      b.number(0, type));
    }
  }
  for (int64_t axis : llvm::seq(first, last))
    value = fourier.transformAxis(value, axis);
  if (isReal && isInverse)
    value = invertHalves(b, value, readSizes(b, b.input(1), numAxes).back());
  b.setResult(view.restore(value, 0));
}

void graph::addFourierOps(OpTable &table) {
  for (int64_t numAxes : {1, 2, 3}) {
    std::string name =
        numAxes == 1 ? "FFT" : ("FFT" + Twine(numAxes) + "D").str();
    for (bool isInverse : {false, true}) {
      auto convert = [=](NodeBuilder &b) {
        convertTransform(b, numAxes, isInverse);
      };
      table[(isInverse ? "I" : "") + name] = {"T", convert};
      table[(isInverse ? "IR" : "R") + name] = {"Ti", convert};
    }
  }
}
