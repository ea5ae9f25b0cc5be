//===- Joins.cpp - Ops that join tensors along an axis, or cut them -------===//

#include "Families.h"
#include "Indexing.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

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

static void requireSameOffAxis(NodeBuilder &b, Value lhsShape, Value rhsShape,
                               Value axis) {
  constexpr StringLiteral kProblem = "the inputs' shapes disagree";
  b.require(b.equal(b.getLength(lhsShape), b.getLength(rhsShape)), kProblem);
  requireEach(b, b.getLength(lhsShape), kProblem, [&](Value i) {
    return b.either(b.equal(i, axis),
                    b.equal(b.extract(lhsShape, i), b.extract(rhsShape, i)));
  });
}

static void convertConcat(NodeBuilder &b, ValueRange inputs, Value givenAxis) {
  Value axis = readOnlyIndex(b, givenAxis);
  if (getConstantIntValue(axis))
    return b.setResult(concat(b, inputs, b.getConstantAxis(axis)));
  AxisView first(b, inputs.front(), axis);
  Values cubes = {first.cube};
  for (Value input : inputs.drop_front()) {
    AxisView view(b, input, axis);
    requireSameOffAxis(b, first.shape, view.shape, first.axis);
    cubes.push_back(view.cube);
  }
  b.setResult(first.restore(concat(b, cubes, 1)));
}

static void convertConcatOffset(NodeBuilder &b) {
  Value first = b.toShape(b.input(1)), rank = b.getLength(first),
        axis = toAxis(b, readIndex(b, b.input(0)), rank), offset = b.index(0);
  Type type = getElementType(b.input(1));
  for (Value given : llvm::drop_begin(b.inputs)) {
    Value shape = b.toShape(given);
    requireSameOffAxis(b, first, shape, axis);
    b.results.push_back(b.generate(rank, type, shape, [&](ValueRange i) {
      return b.castScalar(b.select(b.equal(i[0], axis), offset, b.index(0)),
                          type);
    }));
    offset = b.add(offset, b.extract(shape, axis));
  }
}

/// Gives the lengths of the parts of an axis that is this long.
using Divide = function_ref<Dims(Value length)>;

/// With `dropAxis`, each part has one element and loses the axis.
static Values cut(NodeBuilder &b, Value source, int64_t axis, Divide divide,
                  bool dropAxis) {
  Dims whole = b.getDims(source);
  Value start = b.index(0);
  return llvm::map_to_vector(divide(whole[axis]), [&](Value length) {
    Dims dims = whole;
    dims[axis] = length;
    if (dropAxis)
      dims.erase(dims.begin() + axis);
    Value part =
        b.generate(dims, getElementType(source), source, [&](ValueRange at) {
          Dims from = at;
          if (dropAxis)
            from.insert(from.begin() + axis, start);
          else
            from[axis] = b.add(start, at[axis]);
          return b.extract(source, from);
        });
    start = b.add(start, length);
    return part;
  });
}

static void split(NodeBuilder &b, Value value, Value givenAxis, int64_t count,
                  Divide divide, bool dropAxis = false) {
  if (count < !dropAxis || count > kMostOutputs)
    return void(b.refuse() << "cannot have " << count << " outputs");
  if (!getConstantIntValue(givenAxis)) {
    AxisView view(b, value, givenAxis);
    for (Value part : cut(b, view.cube, 1, divide, dropAxis))
      b.results.push_back(view.restore(part));
    return;
  }
  int64_t known = b.getConstantAxis(givenAxis);
  RankedView view = RankedView::ofAxis(b, value, known);
  std::optional<int64_t> axis = b.normalizeAxis(known, getRank(view.get()));
  if (!axis)
    return b.results.assign(
        count, b.fail("there is no such axis",
                      UnrankedTensorType::get(getElementType(value))));
  for (Value part : cut(b, view.get(), *axis, divide, dropAxis))
    b.results.push_back(view.restoreAround(part, !dropAxis));
}

static Dims divideEqually(NodeBuilder &b, Value length, Value part,
                          int64_t count) {
  b.require(b.equal(b.mul(part, b.index(count)), length),
            "the axis cannot be cut into " + Twine(count) + " parts");
  return Dims(count, part);
}

static void convertUnpack(NodeBuilder &b) {
  int64_t count = b.getInt("num");
  split(
      b, b.input(0), b.index(b.getInt("axis")), count,
      [&](Value length) { return divideEqually(b, length, b.index(1), count); },
      /*dropAxis=*/true);
}

static void convertSplit(NodeBuilder &b) {
  int64_t count = b.getInt("num_split");
  split(b, b.input(1), readOnlyIndex(b, b.input(0)), count, [&](Value length) {
    return divideEqually(b, length, b.div(length, b.index(count)), count);
  });
}

/// One size may be -1, for all that the others leave.
static void convertSplitV(NodeBuilder &b) {
  int64_t count = b.getInt("num_split");
  split(b, b.input(0), readOnlyIndex(b, b.input(2)), count, [&](Value length) {
    Value given = b.withRank(b.input(1), 1), rest = length, zero = b.index(0),
          numUnknown = zero, fits = b.equal(b.getLength(given), count);
    b.require(fits, "there is not one size for each output");
    Dims sizes;
    for (int64_t i : llvm::seq(count)) {
      Value size = sizes.emplace_back(indexAt(b, given, b.index(i))),
            isUnknown = b.equal(size, -1);
      fits =
          b.both(fits, b.either(isUnknown, b.isBelow(size, plus(b, rest, 1))));
      numUnknown = b.add(numUnknown, b.toIndex(isUnknown));
      rest = b.sub(rest, b.max(size, zero));
    }
    b.require(b.both(fits, b.either(b.equal(numUnknown, 1),
                                    b.both(b.equal(numUnknown, 0),
                                           b.equal(rest, 0)))),
              "the sizes do not add up to the axis");
    for (Value &size : sizes)
      size = b.max(b.select(b.equal(size, -1), rest, size), zero);
    return sizes;
  });
}

void graph::addJoinOps(OpTable &table) {
  table["Concat"] = {"iTT*", [](NodeBuilder &b) {
                       convertConcat(b, ArrayRef(b.inputs).drop_front(),
                                     b.input(0));
                     }};
  table["ConcatV2"] = {"TT*i", [](NodeBuilder &b) {
                         convertConcat(b, ArrayRef(b.inputs).drop_back(),
                                       b.inputs.back());
                       }};
  table["ConcatOffset"] = {"iTT*", convertConcatOffset, kInteger};
  table["Pack"] = {"TT*", convertPack};
  table["Unpack"] = {"T", convertUnpack};
  table["Split"] = {"iT", convertSplit};
  table["SplitV"] = {"Tii", convertSplitV};
}
