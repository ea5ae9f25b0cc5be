//===- Convolutions.cpp - Convolutions and their gradients ----------------===//
//
// All are grouped convolutions: a depthwise one has a group for each channel.
//
//===----------------------------------------------------------------------===//

#include "../../Builders/Kernels.h"
#include "Neural.h"
#include "Windows.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

namespace {

enum class Kind : uint8_t { Plane, Volume, Depthwise };

/// The channels of one group.
struct Channels {
  Value groups, in, out;
};

/// Filters are `[...taps, in, groups * out]`.
class Convolution {
public:
  Convolution(NodeBuilder &b, Kind kind)
      : b(b), kind(kind), window(b, kind == Kind::Volume ? 3 : 2),
        numAxes(window.numAxes), element(getElementType(b.inputs.back())),
        working(getWorkingType(element)), zero(b.number(0, working)) {
    window.strides = window.readSpatial("strides");
    window.dilations = window.readSpatial("dilations");
  }

  void convertForward() {
    Value image = enter(b.input(0)), filter = getFilter();
    Dims imageDims = b.getDims(image);
    place(imageDims, b.getDims(filter));
    if (kind != Kind::Depthwise)
      b.require(
          b.either(b.less(b.index(0), b.getSize(filter)),
                   b.equal(b.product(window.getOutputDims(channels.out)), 0)),
          "the filter is empty");
    image = fitImage(image, imageDims);
    leave(convolve(window, image, filter, channels));
  }

  void convertInputGradient();
  void convertFilterGradient();

private:
  Value enter(Value image) {
    return castElements(b, window.enter(image), working);
  }
  void leave(Value image) {
    b.setResult(window.leave(castElements(b, image, element)));
  }
  Value getFilter() {
    return castElements(b, b.withRank(b.input(1), numAxes + 2), working);
  }

  void place(ArrayRef<Value> imageDims, ArrayRef<Value> filterDims) {
    Value depth = imageDims.back(), in = filterDims[numAxes],
          out = filterDims.back();
    window.slide(imageDims, filterDims.take_front(numAxes));
    if (kind == Kind::Depthwise) {
      channels = {in, b.index(1), out};
    } else {
      Value groups = b.div(depth, in);
      channels = {groups, in, b.div(out, groups)};
      b.require(b.equal(b.mul(groups, channels.out), out),
                "the filter's outputs are no multiple of the groups");
    }
    b.require(b.equal(b.mul(channels.groups, channels.in), depth), kChannels);
  }

  Value fitImage(Value image, Dims dims) {
    dims.back() = b.mul(channels.groups, channels.in);
    return fit(b, image, dims, kChannels);
  }

  Value fitGradient(Value gradient) {
    Dims dims = window.getOutputDims(b.mul(channels.groups, channels.out));
    gradient = fit(b, gradient, dims,
                   "the gradient does not have the shape of the output");
    window.batch = dims.front();
    window.output.assign(dims.begin() + 1, dims.end() - 1);
    return gradient;
  }

  Value splitGroups(Value value, Value groups, Value size) {
    Dims dims = b.getDims(value);
    dims.back() = groups;
    dims.push_back(size);
    return b.reshape(value, dims);
  }

  Value splitFilter(Value filter, const Window &over, Channels of) {
    Dims dims = over.taps;
    dims.append({of.in, of.groups, of.out});
    return b.reshape(filter, dims);
  }

  /// The three operands of a convolution, by its loops: the batch, the output's
  /// positions, the taps, and then `in`, `groups` and `out`.
  struct Loops {
    Subscripts image, filter, output;
    unsigned count;
  };
  Loops getLoops(const Window &over) {
    auto loop = [&](unsigned i) { return b.getAffineDimExpr(i); };
    Loops loops{{loop(0)}, {}, {loop(0)}, 2 * numAxes + 4};
    for (unsigned axis : llvm::seq(numAxes)) {
      AffineExpr position = loop(1 + axis), tap = loop(1 + numAxes + axis);
      loops.image.push_back(position * over.strides[axis] +
                            tap * over.dilations[axis]);
      loops.filter.push_back(tap);
      loops.output.push_back(position);
    }
    AffineExpr in = loop(loops.count - 3), group = loop(loops.count - 2),
               out = loop(loops.count - 1);
    loops.image.append({group, in});
    loops.filter.append({in, group, out});
    loops.output.append({group, out});
    return loops;
  }

  template <typename Op>
  Value buildNamed(const Window &over, Value padded, Value filter,
                   ArrayRef<Value> filterDims, ArrayRef<Value> dims) {
    Value zeros = b.fill(dims, zero);
    if (filter.getType() != b.getTypeOf(filterDims, working))
      filter = b.reshape(filter, filterDims);
    return Op::create(b, zeros.getType(), ValueRange{padded, filter}, zeros,
                      b.getI64TensorAttr(over.strides),
                      b.getI64TensorAttr(over.dilations))
        .getResult(0);
  }

  Value convolve(const Window &over, Value image, Value filter, Channels of);
  Value turnFilter(Value filter, const Window &back, ArrayRef<Value> phases);

  static constexpr StringLiteral kChannels =
      "the filter does not fit the input's channels";

  NodeBuilder &b;
  Kind kind;
  Window window;
  unsigned numAxes;
  Type element, working;
  Value zero;
  Channels channels;
};

} // namespace

Value Convolution::convolve(const Window &over, Value image, Value filter,
                            Channels of) {
  Value padded = over.pad(image, zero);
  Dims dims = over.getOutputDims(b.mul(of.groups, of.out)),
       filterDims = over.taps;
  auto isOne = [](Value size) { return matchPattern(size, m_One()); };
  if (isOne(of.groups)) {
    filterDims.append({of.in, of.out});
    return numAxes == 2
               ? buildNamed<linalg::Conv2DNhwcHwcfOp>(over, padded, filter,
                                                      filterDims, dims)
               : buildNamed<linalg::Conv3DNdhwcDhwcfOp>(over, padded, filter,
                                                        filterDims, dims);
  }
  if (numAxes == 2 && isOne(of.in) && isOne(of.out)) {
    filterDims.push_back(of.groups);
    return buildNamed<linalg::DepthwiseConv2DNhwcHwcOp>(over, padded, filter,
                                                        filterDims, dims);
  }
  Loops loops = getLoops(over);
  Value grouped = contract(
      b, loops.count,
      {splitGroups(padded, of.groups, of.in), splitFilter(filter, over, of)},
      {loops.image, loops.filter},
      join(over.batch, over.output, {of.groups, of.out}), loops.output);
  return b.reshape(grouped, dims);
}

void Convolution::convertFilterGradient() {
  Value image = enter(b.input(0)), gradient = enter(b.input(2));
  Dims imageDims = b.getDims(image),
       filterDims = readSizes(b, b.input(1), numAxes + 2);
  place(imageDims, filterDims);
  gradient = fitGradient(gradient);
  imageDims.front() = window.batch;
  Value padded = window.pad(fitImage(image, imageDims), zero);
  Dims dims = window.taps;
  dims.append({channels.in, channels.groups, channels.out});
  Loops loops = getLoops(window);
  Value sums = contract(b, loops.count,
                        {splitGroups(padded, channels.groups, channels.in),
                         splitGroups(gradient, channels.groups, channels.out)},
                        {loops.image, loops.output}, dims, loops.filter);
  b.setResult(castElements(b, b.reshape(sums, filterDims), element));
}

/// The filter that takes a gradient back to each phase of the input.
Value Convolution::turnFilter(Value filter, const Window &back,
                              ArrayRef<Value> phases) {
  filter = splitFilter(filter, window, channels);
  Dims dims = back.taps;
  dims.append({channels.out, channels.groups});
  llvm::append_range(dims, phases);
  dims.push_back(channels.in);
  return b.generate(dims, working, filter, [&](ValueRange at) {
    Dims source;
    Value isTap = b.number(1, b.getI1Type());
    for (unsigned axis : llvm::seq(numAxes)) {
      Value tap = b.sub(b.sub(back.taps[axis], b.index(1)), at[axis]);
      if (window.strides[axis] > 1) {
        Value dilation = b.index(window.dilations[axis]),
              offset = b.add(b.mul(tap, b.index(window.strides[axis])),
                             at[numAxes + 2 + axis]);
        tap = b.div(offset, dilation);
        isTap = b.both(isTap, b.both(b.equal(b.rem(offset, dilation), 0),
                                     b.less(tap, window.taps[axis])));
      }
      source.push_back(tap);
    }
    source.append({at.back(), at[numAxes + 1], at[numAxes]});
    return choose(
        b, isTap, [&] { return b.extract(filter, source); },
        [&] { return zero; });
  });
}

/// The input's positions fall into phases by their remainder of the stride, and
/// each phase sees its own taps. So the gradient is a convolution without
/// strides that gives all phases as channels, and multiplies no inserted zeros.
void Convolution::convertInputGradient() {
  Value filter = getFilter(), gradient = enter(b.input(2)), one = b.index(1);
  Dims filterDims = b.getDims(filter), imageDims;
  if (kind == Kind::Plane &&
      b.input(0).getType() == RankedTensorType::get(2, b.getI32Type()))
    imageDims = join(b.getDims(gradient).front(), readSizes(b, b.input(0), 2),
                     filterDims[numAxes]);
  else
    imageDims = window.reorder(readSizes(b, b.input(0), numAxes + 2));
  place(imageDims, filterDims);
  gradient = fitGradient(gradient);

  Window back = window;
  back.input = window.output;
  Dims phases, skipped;
  for (unsigned axis : llvm::seq(numAxes)) {
    Value stride = b.index(window.strides[axis]), span = window.getSpan(axis);
    auto countStrides = [&](Value size) {
      return b.div(b.max(b.add(size, b.sub(stride, one)), b.index(0)), stride);
    };
    if (window.strides[axis] > 1) {
      back.taps[axis] = countStrides(span);
      back.strides[axis] = back.dilations[axis] = 1;
    }
    phases.push_back(b.max(b.min(stride, span), one));
    skipped.push_back(b.rem(window.before[axis], stride));
    back.output[axis] = countStrides(b.add(window.input[axis], skipped.back()));
    back.before[axis] = b.sub(b.sub(back.getSpan(axis), one),
                              b.div(window.before[axis], stride));
  }
  Value byPhase = convolve(
      back, gradient, turnFilter(filter, back, phases),
      {channels.groups, channels.out, b.mul(b.product(phases), channels.in)});
  if (window.strides == back.strides)
    return leave(byPhase);

  Dims dims = join(back.batch, back.output, channels.groups);
  llvm::append_range(dims, phases);
  dims.push_back(channels.in);
  byPhase = b.reshape(byPhase, dims);
  auto interleave = [&](ValueRange at) {
    Dims positions, ownPhases;
    Value isReached = b.number(1, b.getI1Type());
    for (unsigned axis : llvm::seq(numAxes)) {
      Value stride = b.index(window.strides[axis]),
            position = b.add(at[axis + 1], skipped[axis]);
      positions.push_back(b.div(position, stride));
      ownPhases.push_back(b.rem(position, stride));
      isReached = b.both(isReached, b.less(ownPhases.back(), phases[axis]));
    }
    Dims source = join(at.front(), positions,
                       join(at[numAxes + 1], ownPhases, at.back()));
    return choose(
        b, isReached, [&] { return b.extract(byPhase, source); },
        [&] { return zero; });
  };
  Value grouped = b.generate(
      join(window.batch, window.input, {channels.groups, channels.in}), working,
      byPhase, interleave);
  leave(b.reshape(grouped, imageDims));
}

void graph::addConvolutionOps(OpTable &table) {
  auto add = [&](Kind kind, StringRef forward, StringRef ofInput,
                 StringRef ofFilter) {
    auto build = [=](void (Convolution::*convert)()) {
      return [=](NodeBuilder &b) {
        Convolution convolution(b, kind);
        (convolution.*convert)();
      };
    };
    table[forward] = {"TT", build(&Convolution::convertForward), kNumber};
    table[ofInput] = {"iTT", build(&Convolution::convertInputGradient),
                      kNumber};
    table[ofFilter] = {"TiT", build(&Convolution::convertFilterGradient),
                       kNumber};
  };
  add(Kind::Plane, "Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter");
  add(Kind::Volume, "Conv3D", "Conv3DBackpropInputV2",
      "Conv3DBackpropFilterV2");
  add(Kind::Depthwise, "DepthwiseConv2dNative",
      "DepthwiseConv2dNativeBackpropInput",
      "DepthwiseConv2dNativeBackpropFilter");
}
