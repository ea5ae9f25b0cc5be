//===- Slices.cpp - Ops that move elements --------------------------------===//
//
// Each is written for tensors of known rank; a `RankedView` extends it to
// others.
//
//===----------------------------------------------------------------------===//

#include "Arrays/Indexing.h"
#include "OpInfo.h"
#include "Slicing.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

/// Keeps `begin:end:stride` of an axis, as Python does. A null bound is open.
static void sliceAxis(NodeBuilder &b, Slicing &slicing, Value size, Value begin,
                      Value end, Value stride) {
  Value zero = b.index(0), one = b.index(1), backwards = b.isNegative(stride);
  b.require(b.compare(arith::CmpIPredicate::ne, stride, zero),
            "a stride is zero");
  Value lowest = b.select(backwards, b.index(-1), zero),
        highest = b.add(size, lowest);
  auto clamp = [&](Value bound, Value ifForwards, Value ifBackwards) {
    if (!bound)
      return b.select(backwards, ifBackwards, ifForwards);
    return b.min(
        b.max(b.select(b.isNegative(bound), b.add(bound, size), bound), lowest),
        highest);
  };
  Value first = clamp(begin, lowest, highest),
        limit = clamp(end, highest, lowest);
  Value span = b.select(backwards, b.sub(first, limit), b.sub(limit, first));
  Value step = b.select(backwards, b.sub(zero, stride), stride);
  slicing.keep(first, stride,
               b.select(b.less(zero, span),
                        b.add(b.div(b.sub(b.max(span, one), one), step), one),
                        zero));
}

std::optional<StridedSlice> graph::parseStridedSlice(NodeBuilder &b,
                                                     Value source) {
  std::optional<Dims> begin = b.getIndices(b.input(1)),
                      end = b.getIndices(b.input(2)),
                      strides = b.getIndices(b.input(3));
  if (!begin || !end || !strides || begin->size() != end->size() ||
      begin->size() != strides->size() || begin->size() > 32) {
    b.refuse() << "needs begin, end and strides of one known length";
    return std::nullopt;
  }
  size_t count = begin->size();
  auto getMask = [&](StringRef name) {
    return [mask = uint64_t(b.getInt(name))](size_t i) {
      return bool(mask >> i & 1);
    };
  };
  auto isOpenBegin = getMask("begin_mask"), isOpenEnd = getMask("end_mask"),
       isEllipsis = getMask("ellipsis_mask"),
       isNewAxis = getMask("new_axis_mask"),
       isIndex = getMask("shrink_axis_mask");
  if (llvm::count_if(llvm::seq(count), isEllipsis) > 1) {
    b.refuse() << "has more than one ellipsis";
    return std::nullopt;
  }
  // Without an ellipsis, one follows the last entry.
  size_t ellipsis = 0;
  while (ellipsis < count && !isEllipsis(ellipsis))
    ++ellipsis;
  auto countAxes = [&](size_t from, size_t to) {
    return llvm::count_if(llvm::seq(std::min(from, to), to),
                          [&](size_t i) { return !isNewAxis(i); });
  };
  int64_t leading = countAxes(0, ellipsis),
          trailing = countAxes(ellipsis + 1, count);
  RankedView view(b, source, leading, trailing);
  Dims sizes = b.getDims(view.get());
  if (int64_t(sizes.size()) < leading + trailing) {
    b.failNode("there are more indices than dimensions",
               getElementType(source));
    return std::nullopt;
  }

  Slicing slicing;
  int64_t resultLeading = 0;
  for (size_t i = 0; i < std::max(count, ellipsis + 1); ++i) {
    if (i == ellipsis) {
      resultLeading = int64_t(slicing.dims.size());
      while (slicing.axes.size() < sizes.size() - trailing)
        slicing.keep(b.index(0), b.index(1), sizes[slicing.axes.size()]);
    } else if (isNewAxis(i)) {
      slicing.dims.push_back(b.index(1));
    } else if (Value size = sizes[slicing.axes.size()]; isIndex(i)) {
      Value position = b.select(b.isNegative((*begin)[i]),
                                b.add((*begin)[i], size), (*begin)[i]);
      b.require(b.less(b.index(0), (*strides)[i]),
                "an index needs a positive stride");
      b.require(b.isBelow(position, size), "an index is out of bounds");
      slicing.drop(position);
    } else {
      sliceAxis(b, slicing, size, isOpenBegin(i) ? nullptr : (*begin)[i],
                isOpenEnd(i) ? nullptr : (*end)[i], (*strides)[i]);
    }
  }
  return StridedSlice{view, slicing, leading, resultLeading};
}

/// Null if the node has been refused, or has failed.
static Value takeStridedSlice(NodeBuilder &b, Value source) {
  std::optional<StridedSlice> slice = parseStridedSlice(b, source);
  return slice
             ? slice->view.restore(slice->slicing.applyTo(b, slice->view.get()),
                                   slice->resultLeading)
             : nullptr;
}

static void convertStridedSlice(NodeBuilder &b) {
  if (Value slice = takeStridedSlice(b, b.input(0)))
    b.setResult(slice);
}

static void convertStridedSliceGrad(NodeBuilder &b) {
  Value shape = b.toShape(b.input(0));
  if (Value positions = takeStridedSlice(b, getPositions(b, shape)))
    b.setResult(sumAtPositions(b, b.input(4), positions, shape));
  else
    b.failNode("the slice does not fit the shape", getElementType(b.input(4)));
}

/// An input that has an element for each axis of input 0, as indices. What is
/// known of the length of either becomes known of both.
static Value getPerAxis(NodeBuilder &b, size_t position) {
  Value given = b.input(position);
  if (std::optional<Dims> items = b.getIndices(given)) {
    b.inputs[0] = b.withRank(b.input(0), int64_t(items->size()));
    return makeShape(b, *items);
  }
  Value rank = countAxes(b, b.input(0));
  given = b.convert(given, b.getTypeOf(rank, getElementType(given)));
  b.require(b.equal(b.getLength(given), rank),
            "input " + Twine(position) + " needs an element for each axis");
  return castElements(b, given, b.getIndexType());
}

static void convertSlice(NodeBuilder &b) {
  Value begin = getPerAxis(b, 1), sizes = getPerAxis(b, 2),
        from = b.getShape(b.input(0));
  Value shape = b.generate(
      b.getLength(from), b.getIndexType(), from, [&](ValueRange axis) {
        Value first = b.extract(begin, axis), size = b.extract(sizes, axis),
              dim = b.extract(from, axis), rest = b.sub(dim, first),
              count = b.select(b.equal(size, -1), rest, size);
        b.require(b.both(b.isBelow(first, plus(b, dim, 1)),
                         b.isBelow(count, plus(b, rest, 1))),
                  "the slice is out of bounds");
        return b.max(count, b.index(0));
      });
  b.setResult(remap(b, b.input(0), shape, [&](Value axis, Value at) {
    return b.add(b.extract(begin, axis), at);
  }));
}

static constexpr StringLiteral kNoPermutation =
    "the axes are not a permutation";

/// For axes that are known only at run time.
static void transposeFlat(NodeBuilder &b, Value order) {
  Value from = b.getShape(b.input(0)), rank = b.getLength(from),
        flat = b.flatten(b.input(0));
  order = b.map(order, b.getIndexType(),
                [&](ValueRange axis) { return toAxis(b, axis[0], rank); });
  requireEach(b, rank, kNoPermutation, [&](Value axis) {
    return iterate(b, rank, b.number(0, b.getI1Type()),
                   [&](Value i, Value any) {
                     return b.either(any, b.equal(b.extract(order, i), axis));
                   });
  });
  Value shape = take(b, from, order), strides = getStrides(b, shape),
        steps = take(b, getStrides(b, from), order);
  Value result = b.generate(
      b.getLength(flat), getElementType(flat), flat, [&](ValueRange i) {
        return b.extract(
            flat, foldAxes(b, rank, b.index(0), [&](Value axis, Value soFar) {
              Value at = b.rem(b.div(i[0], b.extract(strides, axis)),
                               b.extract(shape, axis));
              return b.add(soFar, b.mul(at, b.extract(steps, axis)));
            }));
      });
  b.setResult(b.reshapeTo(result, shape));
}

static void convertTranspose(NodeBuilder &b) {
  Value given = getPerAxis(b, 1);
  std::optional<Dims> items = b.getIndices(given);
  auto order =
      items ? getConstantIntValues(getAsOpFoldResult(*items)) : std::nullopt;
  if (!order)
    return transposeFlat(b, given);
  for (int64_t &axis : *order)
    axis += axis < 0 ? int64_t(order->size()) : 0;
  if (!std::ranges::is_permutation(
          *order, llvm::to_vector(llvm::seq(int64_t(order->size())))))
    return b.failNode(kNoPermutation, getElementType(b.input(0)));
  Dims from = b.getDims(b.input(0));
  Slicing slicing{SmallVector<Slicing::Axis>(order->size()), {}};
  for (auto [i, axis] : llvm::enumerate(*order)) {
    slicing.axes[axis] = {b.index(0), b.index(1), i};
    slicing.dims.push_back(from[axis]);
  }
  b.setResult(slicing.applyTo(b, b.input(0)));
}

static void convertTile(NodeBuilder &b) {
  Value multiples = getPerAxis(b, 1), from = b.getShape(b.input(0));
  Value shape = b.generate(
      b.getLength(from), b.getIndexType(), from, [&](ValueRange axis) {
        Value count = b.extract(multiples, axis);
        b.require(b.less(b.index(-1), count), "a multiple is negative");
        return b.mul(b.max(count, b.index(0)), b.extract(from, axis));
      });
  b.setResult(remap(b, b.input(0), shape, [&](Value axis, Value at) {
    return b.rem(at, b.extract(from, axis));
  }));
}

static void convertOneHot(NodeBuilder &b) {
  int64_t axis = b.getConstantAxis(b.index(b.getInt("axis")));
  if (axis < -1)
    return void(b.refuse() << "needs an 'axis' of -1 or more");
  Value depth = b.extract(b.toShape(b.withRank(b.input(1), 0)), b.index(0));
  Value on = b.withRank(b.input(2), 0), off = b.withRank(b.input(3), 0);
  Value classes = b.generate(depth, b.getIndexType(), {},
                             [](ValueRange i) { return i[0]; });
  Value indices = b.expandDims(b.input(0), axis);
  if (axis >= 0) {
    Value numAfter = b.sub(b.getLength(b.getShape(b.input(0))), b.index(axis));
    classes = b.reshapeTo(
        classes,
        b.concatVectors({b.makeVector(depth, b.getIndexType()),
                         b.fill(b.max(numAfter, b.index(0)), b.index(1))}));
  }
  b.setResult(b.map({indices, classes}, on.getType(), [&](ValueRange pair) {
    return b.select(b.equal(b.toIndex(pair[0]), pair[1]), on, off);
  }));
}

void graph::addSliceOps(OpTable &table) {
  table["StridedSlice"] = {"Tiii", convertStridedSlice};
  table["StridedSliceGrad"] = {"iiiiT", convertStridedSliceGrad, kNumber};
  table["Slice"] = {"Tii", convertSlice};
  table["Transpose"] = {"Ti", convertTranspose};
  table["Tile"] = {"Ti", convertTile};
  table["OneHot"] = {"tiTT", convertOneHot};
}
