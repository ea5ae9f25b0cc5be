//===- Slices.cpp - Ops that move elements --------------------------------===//
//
// Each is written for tensors of known rank; a `RankedView` extends it to
// others.
//
//===----------------------------------------------------------------------===//

#include "OpInfo.h"
#include "Slicing.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static Value concat(NodeBuilder &b, ValueRange inputs, int64_t givenAxis) {
  Type element = getElementType(inputs.front());
  auto ranked = llvm::find_if(inputs, hasRank);
  Value model = ranked == inputs.end() ? inputs.front() : *ranked;
  RankedView view = RankedView::ofAxis(b, model, givenAxis);
  std::optional<int64_t> axis = b.normalizeAxis(givenAxis, getRank(view.get()));
  if (!axis)
    return b.fail("scalars cannot be concatenated",
                  UnrankedTensorType::get(element));

  Dims dims = b.getDims(view.get());
  dims[*axis] = b.index(0);
  Values parts;
  for (Value input : inputs) {
    Dims own = b.getDims(parts.emplace_back(
        input == model ? view.get() : view.viewAlike(input)));
    dims[*axis] = b.add(dims[*axis], own[*axis]);
    for (auto [i, dim, ownDim] : llvm::enumerate(dims, own))
      if (int64_t(i) != *axis)
        b.require(b.equal(dim, ownDim), "the inputs' shapes disagree");
  }
  auto type = cast<RankedTensorType>(b.getTypeOf(dims, element));
  if (type.getRank() == 1 && type.hasStaticShape() &&
      element.isSignlessInteger() && type.getNumElements() <= 16 &&
      llvm::all_of(parts, hasVisibleElements)) {
    Values scalars;
    for (Value part : parts)
      for (int64_t i :
           llvm::seq(cast<TensorType>(part.getType()).getNumElements()))
        scalars.push_back(b.extract(part, b.index(i)));
    return b.makeVector(scalars, element);
  }
  // Upstream wants the parts to agree on what is known of the other axes.
  for (Value &part : parts) {
    SmallVector<int64_t> shape(type.getShape());
    shape[*axis] = cast<TensorType>(part.getType()).getDimSize(*axis);
    part = b.convert(part, type.clone(shape));
  }
  return view.restoreAround(tensor::ConcatOp::create(b, *axis, parts), 1);
}

static void convertPack(NodeBuilder &b) {
  int64_t axis = b.getInt("axis");
  auto isScalar = [](Value value) { return !isa<TensorType>(value.getType()); };
  if (llvm::all_of(b.inputs, isScalar) && (axis == 0 || axis == -1))
    return b.setResult(b.makeVector(b.inputs, b.input(0).getType()));
  axis = b.getConstantAxis(b.index(axis));
  b.setResult(concat(
      b,
      llvm::map_to_vector(
          b.inputs, [&](Value input) { return b.expandDims(input, axis); }),
      axis));
}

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

static void convertStridedSlice(NodeBuilder &b) {
  if (std::optional<StridedSlice> slice = parseStridedSlice(b, b.input(0)))
    b.setResult(slice->view.restore(
        slice->slicing.applyTo(b, slice->view.get()), slice->resultLeading));
}

/// The elements of an input with one for each axis of input 0, whose rank it
/// fixes.
static Dims getPerAxis(NodeBuilder &b, size_t position) {
  if (hasRank(b.input(0)) && !b.getIndices(b.input(position)))
    b.inputs[position] =
        b.convert(b.input(position),
                  RankedTensorType::get({getRank(b.input(0))},
                                        getElementType(b.input(position))));
  std::optional<Dims> items = b.getIndices(b.input(position));
  if (!items)
    b.refuse()
        << "needs to know the rank of its first input, or the length of input "
        << position;
  else
    b.inputs[0] = b.withRank(b.input(0), int64_t(items->size()));
  return items.value_or(Dims());
}

static void convertSlice(NodeBuilder &b) {
  Dims begin = getPerAxis(b, 1), sizes = getPerAxis(b, 2);
  if (begin.size() != sizes.size())
    b.refuse() << "needs begin and size of one length";
  if (b.isRefused())
    return;
  Slicing slicing;
  for (auto [first, size, dim] :
       llvm::zip_equal(begin, sizes, b.getDims(b.input(0)))) {
    Value rest = b.sub(dim, first),
          count = b.select(b.equal(size, -1), rest, size);
    b.require(b.both(b.isBelow(first, b.add(dim, b.index(1))),
                     b.isBelow(count, b.add(rest, b.index(1)))),
              "the slice is out of bounds");
    slicing.keep(first, b.index(1), b.max(count, b.index(0)));
  }
  b.setResult(slicing.applyTo(b, b.input(0)));
}

/// Cuts an axis into `count` equal parts; with `dropAxis`, into its elements.
static void split(NodeBuilder &b, Value value, int64_t givenAxis, int64_t count,
                  bool dropAxis) {
  if (count < !dropAxis || count > kMostOutputs)
    return void(b.refuse() << "cannot have " << count << " outputs");
  RankedView view = RankedView::ofAxis(b, value, givenAxis);
  Dims dims = b.getDims(view.get());
  std::optional<int64_t> axis =
      b.normalizeAxis(givenAxis, int64_t(dims.size()));
  if (!axis)
    return b.results.assign(
        count, b.fail("there is no such axis",
                      UnrankedTensorType::get(getElementType(value))));
  Value size = dropAxis ? b.index(1) : b.div(dims[*axis], b.index(count));
  b.require(b.equal(b.mul(size, b.index(count)), dims[*axis]),
            "the axis cannot be cut into " + Twine(count) + " parts");
  for (int64_t part : llvm::seq(count)) {
    Slicing slicing;
    for (auto [i, dim] : llvm::enumerate(dims)) {
      if (int64_t(i) != *axis)
        slicing.keep(b.index(0), b.index(1), dim);
      else if (dropAxis)
        slicing.drop(b.index(part));
      else
        slicing.keep(b.mul(size, b.index(part)), b.index(1), size);
    }
    b.results.push_back(
        view.restoreAround(slicing.applyTo(b, view.get()), !dropAxis));
  }
}

static void gather(NodeBuilder &b, int64_t givenAxis) {
  Value source = b.input(0), indices = b.input(1);
  if (!hasRank(indices))
    source = b.convert(source, UnrankedTensorType::get(getElementType(source)));
  RankedView view = RankedView::ofAxis(b, source, givenAxis);
  Dims dims = b.getDims(view.get());
  std::optional<int64_t> axis =
      b.normalizeAxis(givenAxis, int64_t(dims.size()));
  if (!axis)
    return b.failNode("there is no such axis", getElementType(source));
  Value picks = hasRank(indices) ? indices : b.flatten(indices),
        bound = dims[*axis];
  int64_t rank = getRank(picks);
  dims.insert(dims.erase(dims.begin() + *axis), b.getDims(picks).size(),
              nullptr);
  llvm::copy(b.getDims(picks), dims.begin() + *axis);
  Value result = b.generate(
      dims, getElementType(source), {source, picks}, [&](ValueRange at) {
        Dims from = at.take_front(*axis);
        from.push_back(b.toIndex(b.extract(picks, at.slice(*axis, rank))));
        b.require(b.isBelow(from.back(), bound), "an index is out of range");
        llvm::append_range(from, at.drop_front(*axis + rank));
        return b.extract(view.get(), from);
      });
  result = view.restoreAround(result, rank);
  if (!hasRank(indices)) {
    // The one axis of the flat indices becomes all of theirs.
    Value shape = b.getShape(result),
          position = givenAxis < 0
                         ? b.add(b.getLength(shape), b.index(givenAxis))
                         : b.index(givenAxis);
    Value before = b.sliceVector(shape, b.index(0), position),
          after = b.sliceVector(shape, b.add(position, b.index(1)),
                                b.getLength(shape));
    result = b.reshapeTo(result,
                         b.concatVectors({before, b.getShape(indices), after}));
  }
  b.setResult(result);
}

static void convertTranspose(NodeBuilder &b) {
  SmallVector<int64_t> order;
  Dims given = getPerAxis(b, 1);
  for (Value axis : given)
    if (int64_t known = b.getConstantAxis(axis); !b.isRefused())
      order.push_back(known < 0 ? known + int64_t(given.size()) : known);
  if (b.isRefused())
    return;
  if (!std::ranges::is_permutation(
          order, llvm::to_vector(llvm::seq(int64_t(order.size())))))
    return b.failNode("the axes are not a permutation",
                      getElementType(b.input(0)));
  Dims from = b.getDims(b.input(0));
  Slicing slicing{SmallVector<Slicing::Axis>(order.size()), {}};
  for (auto [i, axis] : llvm::enumerate(order)) {
    slicing.axes[axis] = {b.index(0), b.index(1), i};
    slicing.dims.push_back(from[axis]);
  }
  b.setResult(slicing.applyTo(b, b.input(0)));
}

static void convertTile(NodeBuilder &b) {
  Dims dims = getPerAxis(b, 1);
  if (b.isRefused())
    return;
  Dims from = b.getDims(b.input(0));
  for (auto [dim, size] : llvm::zip_equal(dims, from)) {
    b.require(b.less(b.index(-1), dim), "a multiple is negative");
    dim = b.mul(b.max(dim, b.index(0)), size);
  }
  b.setResult(b.generate(
      dims, getElementType(b.input(0)), b.input(0), [&](ValueRange at) {
        Dims wrapped;
        for (auto [position, size] : llvm::zip_equal(at, from))
          wrapped.push_back(b.rem(position, size));
        return b.extract(b.input(0), wrapped);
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

/// Row `indices[n][i]` of the result is row `i` of `data[n]`.
static void convertDynamicStitch(NodeBuilder &b) {
  size_t count = b.inputs.size() / 2;
  ValueRange indices = ArrayRef(b.inputs).take_front(count),
             data = ArrayRef(b.inputs).drop_front(count);
  Type element = getElementType(data.front());
  if (data.size() != count)
    return void(b.refuse() << "needs as many tensors of data as of indices");
  if (isa<StringType>(element))
    return void(b.refuse() << "does not support DT_STRING");
  Value first = b.getShape(data.front());
  Value rowShape =
            b.sliceVector(first, b.getLength(b.getShape(indices.front())),
                          b.getLength(first)),
        rowSize = b.getShapeSize(rowShape);
  Values targets;
  Value numRows = b.index(0);
  for (auto [some, rows] : llvm::zip_equal(indices, data)) {
    b.requireSameShape(b.getShape(rows),
                       b.concatVectors({b.getShape(some), rowShape}),
                       "the data do not have one row for each index");
    Value flat = targets.emplace_back(b.flatten(some));
    numRows = b.loop(
        b.getLength(flat), numRows, [&](Value i, ValueRange soFar) -> Values {
          return {b.max(soFar[0],
                        b.add(b.toIndex(b.extract(flat, i)), b.index(1)))};
        })[0];
  }
  Value result = b.fill(b.mul(numRows, rowSize), b.number(0, element));
  for (auto [rows, target] : llvm::zip_equal(data, targets)) {
    Value flat = b.flatten(rows);
    result = b.loop(b.getLength(flat), result,
                    [&, &target = target](Value i, ValueRange soFar) -> Values {
                      Value row =
                          b.toIndex(b.extract(target, b.div(i, rowSize)));
                      return {tensor::InsertOp::create(
                          b, b.extract(flat, i), soFar[0],
                          b.add(b.mul(row, rowSize), b.rem(i, rowSize)))};
                    })[0];
  }
  b.setResult(b.reshapeTo(
      result,
      b.concatVectors({b.makeVector(numRows, b.getIndexType()), rowShape})));
}

void graph::addSliceOps(OpTable &table) {
  table["DynamicStitch"] = {"ttt*", convertDynamicStitch};
  table["ConcatV2"] = {"TT*i", [](NodeBuilder &b) {
                         b.setResult(
                             concat(b, ArrayRef(b.inputs).drop_back(),
                                    b.getConstantAxis(b.inputs.back())));
                       }};
  table["Pack"] = {"TT*", convertPack};
  table["Unpack"] = {"T", [](NodeBuilder &b) {
                       split(b, b.input(0),
                             b.getConstantAxis(b.index(b.getInt("axis"))),
                             b.getInt("num"), /*dropAxis=*/true);
                     }};
  table["Split"] = {"iT", [](NodeBuilder &b) {
                      split(b, b.input(1), b.getConstantAxis(b.input(0)),
                            b.getInt("num_split"), /*dropAxis=*/false);
                    }};
  table["StridedSlice"] = {"Tiii", convertStridedSlice};
  table["Slice"] = {"Tii", convertSlice};
  table["Gather"] = {"Ti", [](NodeBuilder &b) { gather(b, 0); }};
  table["GatherV2"] = {
      "Tii", [](NodeBuilder &b) { gather(b, b.getConstantAxis(b.input(2))); }};
  table["Transpose"] = {"Ti", convertTranspose};
  table["Tile"] = {"Ti", convertTile};
  table["OneHot"] = {"tiTT", convertOneHot};
}
