//===- ShapeBuilder.cpp - Shapes of tensors of any rank -------------------===//

#include "ShapeBuilder.h"

#include "../Formats/Types.h"

#include "DfOps/Dialect/DfOps/Families/Lists.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static std::string describeShape(Type valueType) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::interleaveComma(
      asTensorType(valueType).getShape(), stream, [&](int64_t dim) {
        stream << (ShapedType::isDynamic(dim) ? "?" : std::to_string(dim));
      });
  return "[" + text + "]";
}

Value ShapeBuilder::convert(Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (isa<ListType>(type))
    return ListCastOp::create(*this, type, value);
  TensorType from = asTensorType(value.getType()), to = asTensorType(type);
  if (failed(verifyCompatibleShape(from, to)))
    return fail("expected shape " + describeShape(to) +
                    " but the tensor has shape " + describeShape(from),
                type);
  if (from != value.getType())
    value = tensor::FromElementsOp::create(*this, from, value);
  if (from != to)
    value = tensor::CastOp::create(*this, to, value);
  return to == type ? value
                    : tensor::ExtractOp::create(*this, value, ValueRange());
}

Value ShapeBuilder::withRank(Value value, int64_t rank) {
  if (hasRank(value) && getRank(value) == rank)
    return value;
  return convert(value,
                 getValueType(SmallVector<int64_t>(rank, ShapedType::kDynamic),
                              getElementType(value)));
}

Value ShapeBuilder::getShape(Value value) {
  if (hasRank(value))
    return makeVector(getDims(value), getIndexType());
  Value rank = tensor::RankOp::create(*this, value);
  return tensor::GenerateOp::create(
      *this, getTypeOf(rank, getIndexType()), rank,
      [&](OpBuilder &, Location, ValueRange axis) {
        tensor::YieldOp::create(
            *this, tensor::DimOp::create(*this, value, axis.front()));
      });
}

Value ShapeBuilder::getShapeSize(Value shape) {
  if (std::optional<Dims> dims = getIndices(shape))
    return product(*dims);
  return loop(getLength(shape), index(1),
              [&](Value axis, ValueRange size) -> Values {
                return {mul(size[0], extract(shape, axis))};
              })[0];
}

Value ShapeBuilder::getSize(Value value) {
  return hasRank(value) ? product(getDims(value))
                        : getShapeSize(getShape(value));
}

Value ShapeBuilder::reshape(Value value, ArrayRef<Value> dims) {
  Type element = getElementType(value), type = getTypeOf(dims, element);
  TensorType from = asTensorType(value.getType()), to = asTensorType(type);
  if (!from.hasStaticShape() || !to.hasStaticShape()) {
    Value shape = makeVector(dims, getIndexType());
    return convert(
        tensor::ReshapeOp::create(*this, to, convert(value, from), shape),
        type);
  }
  if (from == to)
    return value;
  if (from.getNumElements() != to.getNumElements())
    return fail("cannot reshape " + describeShape(from) + " to " +
                    describeShape(to),
                type);
  if (from.getNumElements() == 0)
    return empty(dims, element);
  if (from.getNumElements() == 1)
    return fill(dims, extract(value, Dims(from.getRank(), index(0))));
  auto allAxes = [](TensorType shaped) {
    return SmallVector<ReassociationIndices>{
        llvm::to_vector<2>(llvm::seq(shaped.getRank()))};
  };
  if (from.getRank() > 1)
    value = createOrFold<tensor::CollapseShapeOp>(value, allAxes(from));
  return to.getRank() > 1
             ? createOrFold<tensor::ExpandShapeOp>(to, value, allAxes(to))
             : value;
}

Value ShapeBuilder::reshapeTo(Value value, Value shape) {
  if (std::optional<Dims> dims = getIndices(shape))
    return reshape(value, *dims);
  Type element = getElementType(value);
  shape = convert(
      shape, RankedTensorType::get({ShapedType::kDynamic}, getIndexType()));
  return tensor::ReshapeOp::create(
      *this, UnrankedTensorType::get(element),
      convert(value, asTensorType(value.getType())), shape);
}

Value ShapeBuilder::expandDims(Value value, int64_t axis) {
  Value shape = getShape(value), rank = add(getLength(shape), index(1));
  Value position = axis < 0 ? add(rank, index(axis)) : index(axis);
  require(isBelow(position, rank), "axis " + Twine(axis) + " is out of range");
  Value padded = concatVectors({shape, makeVector(index(1), getIndexType())}),
        last = getLength(shape);
  return reshapeTo(
      value, generate(rank, getIndexType(), padded, [&](ValueRange i) {
        return extract(padded,
                       select(equal(i[0], position), last,
                              select(less(i[0], position), i[0],
                                     max(sub(i[0], index(1)), index(0)))));
      }));
}

Value ShapeBuilder::concatVectors(ArrayRef<Value> vectors) {
  Values scalars;
  for (Value vector : vectors) {
    std::optional<Dims> items = getIndices(vector);
    if (!items)
      return tensor::ConcatOp::create(*this, 0, vectors);
    scalars.append(*items);
  }
  return makeVector(scalars, getIndexType());
}

Value ShapeBuilder::sliceVector(Value vector, Value from, Value to) {
  return generate(
      max(sub(to, from), index(0)), getElementType(vector), vector,
      [&](ValueRange i) { return extract(vector, add(from, i[0])); });
}

void ShapeBuilder::requireSameShape(Value lhsShape, Value rhsShape,
                                    const Twine &problem) {
  std::optional<Dims> lhs = getIndices(lhsShape), rhs = getIndices(rhsShape);
  require(equal(getLength(lhsShape), getLength(rhsShape)), problem);
  if (lhs && rhs) {
    for (auto [a, b] : llvm::zip(*lhs, *rhs))
      require(equal(a, b), problem);
    return;
  }
  loop(getLength(lhsShape), {}, [&](Value axis, ValueRange) {
    require(equal(extract(lhsShape, axis), extract(rhsShape, axis)), problem);
    return Values();
  });
}
