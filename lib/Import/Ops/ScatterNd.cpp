//===- ScatterNd.cpp - Slices at coordinates, and strided assignment ------===//
//
// An op that changes a part of a tensor does so in a temporary, which copies
// the tensor only if something else still needs it.
//
//===----------------------------------------------------------------------===//

#include "OpInfo.h"
#include "Slicing.h"
#include "Variables.h"

#include "DfOps/Dialect/DfOps/Families/Slices.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static bool ignoresBadIndices(NodeBuilder &b) {
  StringRef policy = b.getString("bad_indices_policy");
  if (!llvm::is_contained({"", "DEFAULT", "ERROR", "IGNORE"}, policy))
    b.refuse() << "has the unknown 'bad_indices_policy' \"" << policy << "\"";
  return policy == "IGNORE";
}

static Value changeTensor(NodeBuilder &b, Value tensor,
                          function_ref<void(Value variable)> change) {
  Value temporary = TemporaryVariableOp::create(
      b, TempType::get(b.getContext(), tensor.getType()), b.node.def->name());
  AssignOp::create(b, temporary, tensor, /*validate_shape=*/false);
  change(temporary);
  return DestroyTemporaryVariableOp::create(b, temporary);
}

//===----------------------------------------------------------------------===//
// Gathering
//===----------------------------------------------------------------------===//

/// Takes the first `depth` axes of `source` as one, and picks a slice on it for
/// each element of a tensor of shape `outer`. If `maySkip`, a negative position
/// gives zeros.
static Value pickSlices(NodeBuilder &b, Value source, Value depth, Value outer,
                        bool maySkip, function_ref<Value(Value i)> locate) {
  Type element = getElementType(source);
  Value shape = b.getShape(source),
        inner = b.sliceVector(shape, depth, b.getLength(shape));
  Value count = b.getShapeSize(outer), sliceSize = b.getShapeSize(inner);
  Value slices = b.reshape(
      source,
      Dims{b.getShapeSize(b.sliceVector(shape, b.index(0), depth)), sliceSize});
  Value positions = b.generate(count, b.getIndexType(), slices,
                               [&](ValueRange i) { return locate(i[0]); });
  Value zero = maySkip ? b.number(0, element) : nullptr;
  Value picked =
      b.generate(Dims{count, sliceSize}, element, slices, [&](ValueRange at) {
        Value position = b.extract(positions, at[0]);
        if (!maySkip)
          return b.extract(slices, {position, at[1]});
        return b.select(
            b.isNegative(position), zero,
            b.extract(slices, {b.max(position, b.index(0)), at[1]}));
      });
  return b.reshapeTo(picked, b.concatVectors({outer, inner}));
}

static void gatherNd(NodeBuilder &b, Value source, bool maySkip) {
  Value indices = b.input(1);
  constexpr StringLiteral kNeedsAxes =
      "the tensor and the indices need at least one dimension";
  if (hasRankZero(source.getType()) || hasRankZero(indices.getType()))
    return b.failNode(kNeedsAxes, getElementType(source));
  Value shape = b.getShape(source), rank = b.getLength(shape),
        given = b.getShape(indices),
        last = b.sub(b.getLength(given), b.index(1));
  b.require(b.both(b.less(b.index(0), rank), b.less(b.index(-1), last)),
            kNeedsAxes);
  Value depth = b.extract(given, last), flat = b.flatten(indices);
  b.require(b.less(depth, b.add(rank, b.index(1))),
            "there are more coordinates than dimensions");
  depth = b.min(depth, rank);
  auto locate = [&](Value i) {
    return b.loop(depth, b.index(0), [&](Value axis, ValueRange soFar) {
      Value index = b.toIndex(b.extract(flat, b.add(b.mul(i, depth), axis))),
            size = b.extract(shape, axis), isInside = b.isBelow(index, size),
            position = b.add(b.mul(soFar[0], size), index);
      if (!maySkip) {
        b.require(isInside, "an index is out of range");
        return Values{position};
      }
      return Values{b.select(b.both(isInside, b.less(b.index(-1), soFar[0])),
                             position, b.index(-1))};
    })[0];
  };
  b.setResult(pickSlices(b, source, depth,
                         b.sliceVector(given, b.index(0), last), maySkip,
                         locate));
}

static void gatherBatches(NodeBuilder &b, int64_t batchRank) {
  requireValue(b, /*anotherErrorMayFollow=*/true);
  Value source = ReadOp::create(b, b.input(0)), indices = b.input(1);
  constexpr StringLiteral kProblem =
      "'batch_dims' must be from 0 to the rank of the indices, and below that "
      "of the variable";
  if (batchRank < 0 || (hasRank(source) && batchRank >= getRank(source)) ||
      (hasRank(indices) && batchRank > getRank(indices)))
    return b.failNode(kProblem, getElementType(source));
  Value shape = b.getShape(source), given = b.getShape(indices),
        axis = b.index(batchRank);
  b.require(b.both(b.less(axis, b.getLength(shape)),
                   b.less(b.index(batchRank - 1), b.getLength(given))),
            kProblem);
  b.requireSameShape(b.sliceVector(shape, b.index(0), axis),
                     b.sliceVector(given, b.index(0), axis),
                     "the variable and the indices have different batches");
  Value size = b.extract(shape, axis), flat = b.flatten(indices),
        perBatch =
            b.getShapeSize(b.sliceVector(given, axis, b.getLength(given)));
  b.setResult(pickSlices(b, source, b.add(axis, b.index(1)), given,
                         /*maySkip=*/false, [&](Value i) {
                           Value index = b.toIndex(b.extract(flat, i));
                           b.require(b.isBelow(index, size),
                                     "an index is out of range");
                           return b.add(b.mul(b.div(i, perBatch), size), index);
                         }));
}

static void convertResourceGather(NodeBuilder &b) {
  if (int64_t batchRank = b.getInt("batch_dims"))
    return gatherBatches(b, batchRank);
  if (!requireRows(b))
    return;
  Value rows = GatherOp::create(b, b.input(0), b.input(1));
  b.setResult(hasRankZero(rows.getType())
                  ? b.convert(rows, getElementType(rows))
                  : rows);
}

//===----------------------------------------------------------------------===//
// Scattering
//===----------------------------------------------------------------------===//

static void scatterNd(NodeBuilder &b, Combiner combiner, Value variable,
                      Value indices, Value updates) {
  bool ignores = ignoresBadIndices(b);
  Type element = getElementType(updates);
  if (hasRankZero(getStoredType(variable.getType())))
    return void(b.fail("a scalar has no slices", element));
  if (element.isInteger(1) && combiner == Combiner::Add)
    combiner = Combiner::Max;
  if (Type type = getElementType(indices); type.getIntOrFloatBitWidth() < 32)
    indices = b.map(indices, b.getI32Type(), [&](ValueRange index) {
      return b.castScalar(index[0], b.getI32Type());
    });
  ScatterNdOp::create(b, combiner, variable, forgetShape(b, indices),
                      forgetShape(b, updates), ignores);
}

static Value scatterInTensor(NodeBuilder &b, Combiner combiner, Value tensor,
                             Value indices, Value updates) {
  return changeTensor(b, tensor, [&](Value variable) {
    scatterNd(b, combiner, variable, indices, updates);
  });
}

/// Only the ops on variables take a vector of indices as rows.
static void requireCoordinates(NodeBuilder &b, Value indices) {
  b.require(b.less(b.index(1), b.getLength(b.getShape(indices))),
            "the indices need at least two dimensions");
}

static void convertScatterNd(NodeBuilder &b) {
  requireCoordinates(b, b.input(0));
  Value shape = b.toShape(b.withRank(b.input(2), 1)),
        zeros = b.broadcastTo(b.number(0, getElementType(b.input(1))), shape);
  b.setResult(scatterInTensor(b, Combiner::Add, zeros, b.input(0), b.input(1)));
}

static void addScatters(OpTable &table, StringRef name, Combiner combiner,
                        unsigned dtypes) {
  auto inVariable = [=](NodeBuilder &b) {
    requireValue(b, hasRankZero(getStored(b)));
    scatterNd(b, combiner, b.input(0), b.input(1), b.input(2));
    forwardRef(b);
  };
  table[("ScatterNd" + name).str()] = {"riT", inVariable, dtypes, kForwardsRef};
  table[("ResourceScatterNd" + name).str()] = {"viT", inVariable, dtypes};
  table[("TensorScatter" + name).str()] = {
      "TtT",
      [=](NodeBuilder &b) {
        requireCoordinates(b, b.input(1));
        b.setResult(
            scatterInTensor(b, combiner, b.input(0), b.input(1), b.input(2)));
      },
      dtypes};
}

//===----------------------------------------------------------------------===//
// Strided assignment
//===----------------------------------------------------------------------===//

/// Gives input 4 to a slice of `variable`, which has the shape of `model`.
static void assignStridedSlice(NodeBuilder &b, Value variable, Value model) {
  std::optional<StridedSlice> slice = parseStridedSlice(b, model);
  if (!slice)
    return;
  Dims starts, strides, sizes;
  for (const Slicing::Axis &axis : slice->slicing.axes) {
    starts.push_back(axis.start);
    strides.push_back(axis.stride ? axis.stride : b.index(1));
    sizes.push_back(axis.stride ? slice->slicing.dims[axis.resultAxis]
                                : b.index(1));
  }
  // Without a rank, one item stands for the axes that the ellipsis does.
  Value middle, shape = b.getShape(model);
  if (!hasRank(model))
    middle =
        b.sliceVector(shape, b.index(slice->leading),
                      b.sub(b.getLength(shape), b.index(int64_t(sizes.size()) -
                                                        slice->leading - 1)));
  auto toVector = [&](ArrayRef<Value> items, int64_t position,
                      Value filler = nullptr) {
    Type type = b.getIndexType();
    if (!middle)
      return b.makeVector(items, type);
    return b.concatVectors(
        {b.makeVector(items.take_front(position), type),
         filler ? b.fill(b.getLength(middle), filler) : middle,
         b.makeVector(items.drop_front(position + 1), type)});
  };

  // The value may have more axes than the slice, if they are of size 1.
  Value value = b.input(4),
        wanted = toVector(slice->slicing.dims, slice->resultLeading),
        excess = b.sub(b.getLength(b.getShape(value)), b.getLength(wanted));
  value = b.broadcastTo(
      value,
      b.concatVectors({b.fill(b.max(excess, b.index(0)), b.index(1)), wanted}));
  value = b.reshapeTo(value, toVector(sizes, slice->leading));
  if (hasRankZero(model.getType()))
    return void(AssignOp::create(b, variable, b.convert(value, model.getType()),
                                 /*validate_shape=*/false));
  AssignSliceOp::create(
      b, variable, toVector(starts, slice->leading, b.index(0)),
      toVector(strides, slice->leading, b.index(1)), forgetShape(b, value));
}

static void convertStridedSliceAssign(NodeBuilder &b) {
  requireValue(b, !asTensorType(getStored(b)).hasStaticShape());
  assignStridedSlice(b, b.input(0), getShapedLike(b, b.input(0)));
  forwardRef(b);
}

void graph::addScatterNdOps(OpTable &table) {
  table["ResourceGather"] = {"vi", convertResourceGather, kAnyDType,
                             kObservesState};
  table["GatherNd"] = {"Ti", [](NodeBuilder &b) {
                         gatherNd(b, b.input(0), ignoresBadIndices(b));
                       }};
  table["ResourceGatherNd"] = {"vi",
                               [](NodeBuilder &b) {
                                 requireValue(b,
                                              /*anotherErrorMayFollow=*/true);
                                 gatherNd(b, ReadOp::create(b, b.input(0)),
                                          /*maySkip=*/false);
                               },
                               kAnyDType, kObservesState};

  table["ScatterNd"] = {"iTi", convertScatterNd, kNumber | kBool};
  table["ScatterNdNonAliasingAdd"] = {
      "TiT",
      [](NodeBuilder &b) {
        b.setResult(scatterInTensor(b, Combiner::Add, b.input(0), b.input(1),
                                    b.input(2)));
      },
      kNumber | kBool};
  addScatters(table, "Update", Combiner::Update, kAnyDType);
  addScatters(table, "Add", Combiner::Add, kNumber | kBool);
  addScatters(table, "Sub", Combiner::Sub, kNumber);
  addScatters(table, "Min", Combiner::Min, kNumber | kBool);
  addScatters(table, "Max", Combiner::Max, kNumber | kBool);

  table["StridedSliceAssign"] = {"riiiT", convertStridedSliceAssign, kAnyDType,
                                 kForwardsRef};
  table["ResourceStridedSliceAssign"] = {"viiiT", convertStridedSliceAssign};
  table["TensorStridedSliceUpdate"] = {
      "TiiiT", [](NodeBuilder &b) {
        b.setResult(changeTensor(b, b.input(0), [&](Value variable) {
          assignStridedSlice(b, variable, getShapedLike(b, variable));
        }));
      }};
}
