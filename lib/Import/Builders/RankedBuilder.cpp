//===- RankedBuilder.cpp - Tensors of known rank --------------------------===//

#include "RankedBuilder.h"

#include "../Formats/Types.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// Integer vectors up to this long are usually shapes, and are kept as scalars.
static constexpr int64_t kLongestShape = 8;

bool graph::hasVisibleElements(Value value) {
  return !isa<TensorType>(value.getType()) ||
         isa_and_nonnull<arith::ConstantOp, tensor::FromElementsOp>(
             value.getDefiningOp());
}

Dims RankedBuilder::getDims(Value value) {
  Dims dims;
  for (auto [axis, size] :
       llvm::enumerate(asTensorType(value.getType()).getShape()))
    dims.push_back(ShapedType::isStatic(size)
                       ? index(size)
                       : createOrFold<tensor::DimOp>(value, int64_t(axis)));
  return dims;
}

Type RankedBuilder::getTypeOf(ArrayRef<Value> dims, Type element) {
  SmallVector<int64_t> shape;
  int64_t size = sizeof(int64_t);
  for (Value dim : dims) {
    // A negative or absurd size is left for the run-time checks.
    int64_t known = getConstantIntValue(dim).value_or(-1), grown = 0;
    bool isUsable = known >= 0 && !llvm::MulOverflow(
                                      size, std::max<int64_t>(known, 1), grown);
    shape.push_back(isUsable ? known : ShapedType::kDynamic);
    size = isUsable ? grown : size;
  }
  return getValueType(shape, element);
}

static Values getDynamicDims(ArrayRef<Value> dims, Type type) {
  Values dynamic;
  for (auto [dim, size] :
       llvm::zip_equal(dims, cast<TensorType>(type).getShape()))
    if (ShapedType::isDynamic(size))
      dynamic.push_back(dim);
  return dynamic;
}

Value RankedBuilder::extract(Value value, ValueRange indices) {
  return isa<TensorType>(value.getType())
             ? createOrFold<tensor::ExtractOp>(value, indices)
             : value;
}

Value RankedBuilder::empty(ArrayRef<Value> dims, Type element) {
  Type type = asTensorType(getTypeOf(dims, element));
  return tensor::EmptyOp::create(*this, type, getDynamicDims(dims, type));
}

Value RankedBuilder::fill(ArrayRef<Value> dims, Value scalar) {
  return generate(dims, scalar.getType(), scalar,
                  [&](ValueRange) { return scalar; });
}

Value RankedBuilder::makeVector(ValueRange scalars, Type element) {
  auto type = RankedTensorType::get({int64_t(scalars.size())}, element);
  if (scalars.empty())
    return arith::ConstantOp::create(
        *this, DenseElementsAttr::get(type, ArrayRef<Attribute>()));
  return createOrFold<tensor::FromElementsOp>(type, scalars);
}

Value RankedBuilder::generic(ValueRange inputs, Value output,
                             ArrayRef<AffineMap> maps,
                             ArrayRef<utils::IteratorType> iterators,
                             ElementFunction function) {
  return linalg::GenericOp::create(
             *this, output.getType(), inputs, output, maps, iterators,
             [&](OpBuilder &, Location, ValueRange elements) {
               linalg::YieldOp::create(*this, function(elements));
             })
      .getResult(0);
}

Value RankedBuilder::generate(ArrayRef<Value> dims, Type element,
                              ValueRange sources, ElementFunction function) {
  if (dims.empty())
    return function({});
  auto type = cast<RankedTensorType>(getTypeOf(dims, element));
  bool isShape = (element.isIndex() || element.isSignlessInteger(32) ||
                  element.isSignlessInteger(64)) &&
                 type.getRank() == 1 && type.hasStaticShape() &&
                 type.getNumElements() <= kLongestShape;
  if (isShape && llvm::all_of(sources, hasVisibleElements))
    return makeVector(
        llvm::map_to_vector(llvm::seq(type.getNumElements()),
                            [&](int64_t i) { return function(index(i)); }),
        element);
  if (isa<StringType>(element))
    return tensor::GenerateOp::create(
        *this, type, getDynamicDims(dims, type),
        [&](OpBuilder &, Location, ValueRange indices) {
          tensor::YieldOp::create(*this, function(indices));
        });
  SmallVector<utils::IteratorType> iterators(dims.size(),
                                             utils::IteratorType::parallel);
  return generic({}, empty(dims, element), getMultiDimIdentityMap(dims.size()),
                 iterators, [&](ValueRange) {
                   return function(llvm::map_to_vector(
                       llvm::seq(dims.size()), [&](size_t axis) -> Value {
                         return linalg::IndexOp::create(*this, axis);
                       }));
                 });
}

Value RankedBuilder::filter(
    Value count, function_ref<std::pair<Value, Value>(Value)> function) {
  if (std::optional<int64_t> known = getConstantIntValue(count);
      known && *known <= kLongestShape) {
    auto candidates = llvm::map_to_vector(
        llvm::seq(*known), [&](int64_t i) { return function(index(i)); });
    if (llvm::all_of(candidates, [](auto &candidate) {
          return matchPattern(candidate.first, m_Constant());
        })) {
      llvm::erase_if(candidates, [](auto &candidate) {
        return matchPattern(candidate.first, m_Zero());
      });
      return makeVector(llvm::to_vector(llvm::make_second_range(candidates)),
                        getIndexType());
    }
  }
  Values done =
      loop(count, {empty(count, getIndexType()), index(0)},
           [&](Value i, ValueRange state) -> Values {
             auto [keep, item] = function(i);
             return {tensor::InsertOp::create(*this, item, state[0], state[1]),
                     select(keep, add(state[1], index(1)), state[1])};
           });
  return generate(done[1], getIndexType(), done[0],
                  [&](ValueRange i) { return extract(done[0], i); });
}

std::optional<Dims> RankedBuilder::getIndices(Value value) {
  TensorType type = asTensorType(value.getType());
  constexpr int64_t kHighestRank = 254;
  if (!type.hasStaticShape() || type.getRank() > 1 ||
      type.getNumElements() > kHighestRank)
    return std::nullopt;
  return llvm::map_to_vector(llvm::seq(type.getNumElements()), [&](int64_t i) {
    return toIndex(extract(value, index(i)));
  });
}
