//===- Shapes.cpp - Ops that make tensors or change only their shapes -----===//

#include "../Formats/TensorValues.h"
#include "Arrays/Indexing.h"
#include "OpInfo.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

static Value fillShape(NodeBuilder &b, Value shape, Value scalar) {
  if (std::optional<Dims> dims = b.getIndices(shape))
    return b.fill(*dims, scalar);
  return b.reshapeTo(b.fill(b.getShapeSize(shape), scalar), shape);
}

static Value fillStatic(NodeBuilder &b, ArrayRef<int64_t> shape, Value scalar) {
  return b.fill(
      llvm::map_to_vector(shape, [&](int64_t dim) { return b.index(dim); }),
      scalar);
}

/// A larger constant that repeats one element is filled at run time.
static constexpr int64_t kLargestSplat = 64;

static void convertStrings(NodeBuilder &b, const tf::TensorProto &tensor,
                           Type type) {
  TensorType shaped = asTensorType(type);
  FailureOr<SmallVector<StringRef>> strings =
      readStrings(tensor, shaped.getNumElements(), [&] { return b.refuse(); });
  if (failed(strings))
    return;
  if (strings->size() == 1 && shaped.getNumElements() > kLargestSplat)
    return b.setResult(
        fillStatic(b, shaped.getShape(),
                   StringConstantOp::create(b, shaped.getElementType(),
                                            b.getStrArrayAttr(*strings))));
  if (!strings->empty())
    strings->resize(shaped.getNumElements(), strings->back());
  b.setResult(StringConstantOp::create(b, type, b.getStrArrayAttr(*strings)));
}

static void convertNumbers(NodeBuilder &b, const tf::TensorProto &tensor,
                           Type type) {
  TensorType shaped = asTensorType(type);
  Type element = shaped.getElementType(),
       signless = isa<IntegerType>(element)
                      ? b.getIntegerType(element.getIntOrFloatBitWidth())
                      : element;
  DenseElementsAttr numbers =
      readNumbers(tensor, cast<RankedTensorType>(shaped.clone(signless)),
                  [&] { return b.refuse(); });
  if (!numbers)
    return;
  if (type != element &&
      (!numbers.isSplat() || numbers.size() <= kLargestSplat))
    return b.setResult(
        b.withSignedness(arith::ConstantOp::create(b, numbers), element));
  Value scalar = arith::ConstantOp::create(
      b, cast<TypedAttr>(numbers.getSplatValue<Attribute>()));
  b.setResult(
      fillStatic(b, shaped.getShape(), b.withSignedness(scalar, element)));
}

static void convertConst(NodeBuilder &b) {
  constexpr uint64_t kMostElements = 1 << 28;
  const tf::TensorProto &tensor = b.getAttr("value").tensor();
  // TensorFlow reads the dimensions alone, so an unknown rank is a scalar.
  tf::TensorShapeProto shape = tensor.tensor_shape();
  shape.clear_unknown_rank();
  Type element = tensor.dtype() == tf::DT_COMPLEX64
                     ? getComplexType(b.getContext())
                     : b.convertDType(tensor.dtype(), "value"),
       type = getValueType(shape, element);
  if (!asTensorType(type).hasStaticShape())
    return void(b.refuse() << "needs a shape that is fully known");
  uint64_t count = 1;
  for (uint64_t dim : asTensorType(type).getShape())
    count = llvm::SaturatingMultiply(count, dim);
  if (count > kMostElements)
    b.refuse() << "of type " << type << " exceeds the limit of "
               << kMostElements << " elements";
  if (b.isRefused())
    return;
  if (isa<StringType>(element))
    return convertStrings(b, tensor, type);
  convertNumbers(b, tensor, type);
}

static void convertShape(NodeBuilder &b) {
  Type type = b.getDType("out_type");
  for (Value input : b.inputs)
    b.results.push_back(castElements(b, b.getShape(input), type));
}

static void convertRange(NodeBuilder &b) {
  Scalar start{&b, b.withRank(b.input(0), 0)},
      limit{&b, b.withRank(b.input(1), 0)},
      delta{&b, b.withRank(b.input(2), 0)};
  Scalar zero = delta.like(0);
  b.require((((delta > zero) & (start <= limit)) |
             ((delta < zero) & (start >= limit)))
                .value,
            "the step is zero, or leads away from the limit");
  Value count;
  if (start.isFloat()) {
    count = b.toIndex(((limit - start) / delta)
                          .apply<math::AbsFOp>()
                          .apply<math::CeilOp>()
                          .value);
  } else {
    Value span = b.sub(b.toIndex(maximum(start, limit).value),
                       b.toIndex(minimum(start, limit).value)),
          step = b.toIndex(delta.value);
    step = b.max(step, b.sub(b.index(0), step));
    count = b.select(b.equal(span, 0), span,
                     b.add(b.div(b.sub(span, b.index(1)), step), b.index(1)));
  }
  b.setResult(b.generate(count, start.getType(), {}, [&](ValueRange i) {
    return (start + Scalar{&b, i[0]}.to(start.getType()) * delta).value;
  }));
}

static void convertReshape(NodeBuilder &b) {
  Value given = hasRank(b.input(1)) && getRank(b.input(1)) == 0
                    ? b.flatten(b.input(1))
                    : b.withRank(b.input(1), 1);
  std::optional<Dims> items = b.getIndices(given);
  given = items ? b.makeVector(*items, b.getIndexType())
                : castElements(b, given, b.getIndexType());
  auto replaceUnknown = [&](Value size) {
    return b.map(given, b.getIndexType(), [&](ValueRange item) {
      return b.select(b.equal(item[0], -1), size, item[0]);
    });
  };
  // Two unknown sizes would each be the quotient, and so fail the size check.
  Value known = b.getShapeSize(b.toShape(replaceUnknown(b.index(1))));
  b.setResult(b.reshapeTo(b.input(0), b.toShape(replaceUnknown(b.div(
                                          b.getSize(b.input(0)), known)))));
}

static void convertExpandDims(NodeBuilder &b) {
  Value shape = b.getShape(b.input(0)),
        axis = toAxis(b, readOnlyIndex(b, b.input(1)),
                      plus(b, b.getLength(shape), 1));
  b.setResult(b.reshapeTo(b.input(0), splice(b, shape, axis, b.index(0),
                                             makeShape(b, b.index(1)))));
}

static void convertSqueeze(NodeBuilder &b) {
  Value shape = b.getShape(b.input(0)), rank = b.getLength(shape);
  Dims axes;
  for (int64_t axis : b.getList("squeeze_dims").i()) {
    axes.push_back(axis < 0 ? b.add(rank, b.index(axis)) : b.index(axis));
    b.require(b.isBelow(axes.back(), rank),
              "axis " + Twine(axis) + " is out of range");
    b.require(b.equal(b.extract(shape, axes.back()), 1),
              "axis " + Twine(axis) + " does not have size 1");
  }
  b.setResult(b.reshapeTo(b.input(0), b.filter(rank, [&](Value i) {
    Value size = b.extract(shape, i);
    Value keep = axes.empty()
                     ? b.compare(arith::CmpIPredicate::ne, size, b.index(1))
                     : b.number(1, b.getI1Type());
    for (Value axis : axes)
      keep = b.both(keep, b.compare(arith::CmpIPredicate::ne, i, axis));
    return std::pair(keep, size);
  })));
}

/// The axes over which each operand of a broadcast op was stretched.
static void convertBroadcastGradientArgs(NodeBuilder &b) {
  Values shapes = {b.toShape(b.input(0)), b.toShape(b.input(1))};
  Value rank = b.max(b.getLength(shapes[0]), b.getLength(shapes[1]));
  for (Value &shape : shapes)
    shape = b.concatVectors(
        {b.fill(b.sub(rank, b.getLength(shape)), b.index(1)), shape});
  for (Value shape : shapes) {
    Value axes = b.filter(rank, [&](Value i) {
      return std::pair(b.equal(b.extract(shape, i), 1), i);
    });
    b.results.push_back(castElements(b, axes, getElementType(b.input(0))));
  }
}

static void convertBroadcastArgs(NodeBuilder &b) {
  Values shapes = llvm::map_to_vector(
      b.inputs, [&](Value given) { return b.toShape(b.withRank(given, 1)); });
  b.setResult(
      castElements(b, b.getBroadcastShape(shapes), getElementType(b.input(0))));
}

static void convertEmpty(NodeBuilder &b) {
  // Without it, any elements will do.
  b.markRead("init");
  Value shape = b.toShape(b.withRank(b.input(0), 1));
  b.setResult(fillShape(b, shape, b.number(0, b.getDType("dtype"))));
}

static void convertEnsureShape(NodeBuilder &b) {
  Type type =
      getValueType(b.getAttr("shape").shape(), getElementType(b.input(0)));
  Value checked = b.convert(b.input(0), type);
  b.setResult(joinTypes(b.input(0).getType(), type) == type ? b.input(0)
                                                            : checked);
}

void graph::addShapeOps(OpTable &table) {
  auto forward = [](NodeBuilder &b) { b.results = b.inputs; };
  auto fillLike = [](double number) {
    return [=](NodeBuilder &b) {
      b.setResult(fillShape(b, b.getShape(b.input(0)),
                            b.number(number, getElementType(b.input(0)))));
    };
  };
  table["Const"] = {"", convertConst};
  table["NoOp"] = {"", forward};
  table["Identity"] = table["StopGradient"] = table["PreventGradient"] =
      table["GuaranteeConst"] = table["Snapshot"] = {"a", forward};
  table["DeepCopy"] = {"T", forward};
  table["IdentityN"] = {"a*", forward};
  table["PlaceholderWithDefault"] = {"T", [](NodeBuilder &b) {
                                       // It limits only what may be fed.
                                       b.markRead("shape");
                                       b.results = b.inputs;
                                     }};
  table["EnsureShape"] = {"T", convertEnsureShape};
  table["Shape"] = {"T", convertShape};
  table["ShapeN"] = {"T*", convertShape};
  table["Size"] = {"T", [](NodeBuilder &b) {
                     b.setResult(b.castScalar(b.getSize(b.input(0)),
                                              b.getDType("out_type")));
                   }};
  table["Rank"] = {"T", [](NodeBuilder &b) {
                     b.setResult(b.castScalar(
                         b.getLength(b.getShape(b.input(0))), b.getI32Type()));
                   }};
  table["Fill"] = {"iT", [](NodeBuilder &b) {
                     Value shape = b.toShape(b.input(0));
                     b.setResult(
                         fillShape(b, shape, b.withRank(b.input(1), 0)));
                   }};
  table["Empty"] = {"i", convertEmpty};
  table["ZerosLike"] = {"T", fillLike(0)};
  table["OnesLike"] = {"T", fillLike(1), kNumber | kBool};
  table["Range"] = {"TTT", convertRange, kNumber};
  table["Reshape"] = {"Ti", convertReshape};
  table["ExpandDims"] = {"Ti", convertExpandDims};
  table["Squeeze"] = {"T", convertSqueeze};
  table["BroadcastTo"] = {
      "Ti", [](NodeBuilder &b) {
        b.setResult(b.broadcastTo(b.input(0), b.toShape(b.input(1))));
      }};
  table["BroadcastArgs"] = {"TT", convertBroadcastArgs, kInteger};
  table["BroadcastGradientArgs"] = {"ii", convertBroadcastGradientArgs,
                                    kInteger};
}
