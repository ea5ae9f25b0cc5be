//===- TensorBuilder.cpp - Scalars, shapes and generated tensors ----------===//

#include "TensorBuilder.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// Integer vectors up to this long are usually shapes, and are kept as scalars.
static constexpr int64_t kLongestShape = 8;

Type graph::joinTypes(Type lhs, Type rhs) {
  if (lhs == rhs)
    return lhs;
  if (!isValueType(lhs) || !isValueType(rhs) ||
      getElementTypeOrSelf(lhs) != getElementTypeOrSelf(rhs))
    return nullptr;
  TensorType a = asTensorType(lhs), b = asTensorType(rhs);
  if (!a.hasRank() || !b.hasRank() || a.getRank() != b.getRank())
    return UnrankedTensorType::get(a.getElementType());
  SmallVector<int64_t> shape;
  for (auto [x, y] : llvm::zip_equal(a.getShape(), b.getShape()))
    shape.push_back(x == y ? x : ShapedType::kDynamic);
  return a.clone(shape);
}

bool graph::hasVisibleElements(Value value) {
  return !isa<TensorType>(value.getType()) ||
         isa_and_nonnull<arith::ConstantOp, tensor::FromElementsOp>(
             value.getDefiningOp());
}

//===----------------------------------------------------------------------===//
// Scalars
//===----------------------------------------------------------------------===//

static Type getSignless(Type type) {
  return isa<IntegerType>(type)
             ? IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth())
             : type;
}

Value TensorBuilder::signless(Value value) {
  return withSignedness(value, getSignless(getElementType(value)));
}

Value TensorBuilder::withSignedness(Value value, Type element) {
  return getElementType(value) == element
             ? value
             : createOrFold<BitcastOp>(
                   withElementType(value.getType(), element), value);
}

Value TensorBuilder::number(double value, Type type) {
  if (isa<StringType>(type))
    return StringConstantOp::create(*this, type, getStrArrayAttr({""}));
  if (isa<FloatType>(type))
    return arith::ConstantOp::create(*this, getFloatAttr(type, value));
  return withSignedness(
      arith::ConstantOp::create(
          *this, getIntegerAttr(getSignless(type), int64_t(value))),
      type);
}

Value TensorBuilder::product(ArrayRef<Value> dims) {
  Value result = index(1);
  for (Value dim : dims)
    result = mul(result, dim);
  return result;
}

/// Out of range, LLVM's conversion is poison. This gives what x86 does.
static Value floatToInteger(TensorBuilder &builder, Value value, Type type) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  IntegerType wide = builder.getIntegerType(
      width == 64 || type.isUnsignedInteger(32) ? 64 : 32);
  value = builder.castScalar(value, builder.getF64Type());
  auto isLess = [&](Value lhs, int exponent) {
    return builder.createOrFold<arith::CmpFOp>(
        arith::CmpFPredicate::OLT, lhs,
        builder.number(std::ldexp(1, exponent), value.getType()));
  };
  Value least = arith::ConstantOp::create(
      builder,
      builder.getIntegerAttr(wide, APInt::getSignedMinValue(wide.getWidth())));
  Value fits = isLess(builder.createOrFold<math::AbsFOp>(value),
                      int(wide.getWidth()) - 1),
        otherwise = least;
  if (type.isUnsignedInteger(64)) {
    Value isLarge =
        builder.both(isLess(value, 64),
                     isLess(builder.createOrFold<arith::NegFOp>(value), -1));
    otherwise = builder.select(
        isLarge, builder.createOrFold<arith::FPToUIOp>(wide, value), least);
  }
  return builder.castScalar(
      builder.select(fits, builder.createOrFold<arith::FPToSIOp>(wide, value),
                     otherwise),
      type);
}

Value TensorBuilder::castScalar(Value value, Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  if (type.isInteger(1) && isa<FloatType>(from))
    return createOrFold<arith::CmpFOp>(arith::CmpFPredicate::UNE, value,
                                       number(0, from));
  if (type.isInteger(1))
    return compare(Predicate::ne, signless(value),
                   number(0, getSignless(from)));
  if (isa<FloatType>(from) && !isa<FloatType>(type))
    return floatToInteger(*this, value, type);
  if (from.isIndex())
    return castScalar(createOrFold<arith::IndexCastOp>(getI64Type(), value),
                      type);
  if (type.isIndex())
    return createOrFold<arith::IndexCastOp>(
        type, signless(castScalar(value, getI64Type())));

  unsigned fromWidth = from.getIntOrFloatBitWidth(),
           width = type.getIntOrFloatBitWidth();
  if (isa<FloatType>(from)) {
    if (fromWidth == width)
      return castScalar(castScalar(value, getF32Type()), type);
    return fromWidth < width ? createOrFold<arith::ExtFOp>(type, value)
                             : createOrFold<arith::TruncFOp>(type, value);
  }
  bool isUnsigned = from.isUnsignedInteger() || from.isInteger(1);
  value = signless(value);
  if (isa<FloatType>(type))
    return isUnsigned ? createOrFold<arith::UIToFPOp>(type, value)
                      : createOrFold<arith::SIToFPOp>(type, value);
  if (fromWidth > width)
    value = createOrFold<arith::TruncIOp>(getSignless(type), value);
  else if (fromWidth < width)
    value = isUnsigned ? createOrFold<arith::ExtUIOp>(getSignless(type), value)
                       : createOrFold<arith::ExtSIOp>(getSignless(type), value);
  return withSignedness(value, type);
}

//===----------------------------------------------------------------------===//
// Control flow and errors
//===----------------------------------------------------------------------===//

void TensorBuilder::require(Value condition, const Twine &problem) {
  if (!matchPattern(condition, m_One()))
    cf::AssertOp::create(*this, condition, problem.str());
}

Value TensorBuilder::fail(const Twine &problem, Type type) {
  return RaiseOp::create(*this, type, ErrorCode::InvalidArgument, problem.str())
      .getResult(0);
}

Values TensorBuilder::loop(Value count, ValueRange initial,
                           function_ref<Values(Value, ValueRange)> body) {
  Value first = index(0), step = index(1);
  return scf::ForOp::create(
             *this, first, count, step, initial,
             [&](OpBuilder &, Location, Value i, ValueRange carried) {
               scf::YieldOp::create(*this, body(i, carried));
             })
      .getResults();
}

//===----------------------------------------------------------------------===//
// Tensors of known rank
//===----------------------------------------------------------------------===//

Dims TensorBuilder::getDims(Value value) {
  Dims dims;
  for (auto [axis, size] :
       llvm::enumerate(asTensorType(value.getType()).getShape()))
    dims.push_back(ShapedType::isStatic(size)
                       ? index(size)
                       : createOrFold<tensor::DimOp>(value, int64_t(axis)));
  return dims;
}

Type TensorBuilder::getTypeOf(ArrayRef<Value> dims, Type element) {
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

Value TensorBuilder::extract(Value value, ValueRange indices) {
  return isa<TensorType>(value.getType())
             ? createOrFold<tensor::ExtractOp>(value, indices)
             : value;
}

Value TensorBuilder::empty(ArrayRef<Value> dims, Type element) {
  Type type = asTensorType(getTypeOf(dims, element));
  return tensor::EmptyOp::create(*this, type, getDynamicDims(dims, type));
}

Value TensorBuilder::fill(ArrayRef<Value> dims, Value scalar) {
  return generate(dims, scalar.getType(), scalar,
                  [&](ValueRange) { return scalar; });
}

Value TensorBuilder::makeVector(ValueRange scalars, Type element) {
  auto type = RankedTensorType::get({int64_t(scalars.size())}, element);
  if (scalars.empty())
    return arith::ConstantOp::create(
        *this, DenseElementsAttr::get(type, ArrayRef<Attribute>()));
  return createOrFold<tensor::FromElementsOp>(type, scalars);
}

Value TensorBuilder::generic(ValueRange inputs, Value output,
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

Value TensorBuilder::generate(ArrayRef<Value> dims, Type element,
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

Value TensorBuilder::filter(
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

std::optional<Dims> TensorBuilder::getIndices(Value value) {
  TensorType type = asTensorType(value.getType());
  constexpr int64_t kHighestRank = 254;
  if (!type.hasStaticShape() || type.getRank() > 1 ||
      type.getNumElements() > kHighestRank)
    return std::nullopt;
  return llvm::map_to_vector(llvm::seq(type.getNumElements()), [&](int64_t i) {
    return toIndex(extract(value, index(i)));
  });
}

//===----------------------------------------------------------------------===//
// Tensors of any rank
//===----------------------------------------------------------------------===//

static std::string describeShape(Type valueType) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::interleaveComma(
      asTensorType(valueType).getShape(), stream, [&](int64_t dim) {
        stream << (ShapedType::isDynamic(dim) ? "?" : std::to_string(dim));
      });
  return "[" + text + "]";
}

Value TensorBuilder::convert(Value value, Type type) {
  if (value.getType() == type)
    return value;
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

Value TensorBuilder::withRank(Value value, int64_t rank) {
  if (hasRank(value) && getRank(value) == rank)
    return value;
  return convert(value,
                 getValueType(SmallVector<int64_t>(rank, ShapedType::kDynamic),
                              getElementType(value)));
}

Value TensorBuilder::getShape(Value value) {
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

Value TensorBuilder::getShapeSize(Value shape) {
  if (std::optional<Dims> dims = getIndices(shape))
    return product(*dims);
  return loop(getLength(shape), index(1),
              [&](Value axis, ValueRange size) -> Values {
                return {mul(size[0], extract(shape, axis))};
              })[0];
}

Value TensorBuilder::getSize(Value value) {
  return hasRank(value) ? product(getDims(value))
                        : getShapeSize(getShape(value));
}

Value TensorBuilder::reshape(Value value, ArrayRef<Value> dims) {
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

Value TensorBuilder::reshapeTo(Value value, Value shape) {
  if (std::optional<Dims> dims = getIndices(shape))
    return reshape(value, *dims);
  Type element = getElementType(value);
  shape = convert(
      shape, RankedTensorType::get({ShapedType::kDynamic}, getIndexType()));
  return tensor::ReshapeOp::create(
      *this, UnrankedTensorType::get(element),
      convert(value, asTensorType(value.getType())), shape);
}

Value TensorBuilder::expandDims(Value value, int64_t axis) {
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

Value TensorBuilder::concatVectors(ArrayRef<Value> vectors) {
  Values scalars;
  for (Value vector : vectors) {
    std::optional<Dims> items = getIndices(vector);
    if (!items)
      return tensor::ConcatOp::create(*this, 0, vectors);
    scalars.append(*items);
  }
  return makeVector(scalars, getIndexType());
}

Value TensorBuilder::sliceVector(Value vector, Value from, Value to) {
  return generate(
      max(sub(to, from), index(0)), getElementType(vector), vector,
      [&](ValueRange i) { return extract(vector, add(from, i[0])); });
}

void TensorBuilder::requireSameShape(Value lhsShape, Value rhsShape,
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

//===----------------------------------------------------------------------===//
// RankedView
//===----------------------------------------------------------------------===//

RankedView::RankedView(TensorBuilder &builder, Value value, int64_t leading,
                       int64_t trailing)
    : builder(builder), leading(leading), trailing(trailing), ranked(value) {
  if (hasRank(value))
    return;
  Value shape = builder.getShape(value);
  Value count =
      builder.sub(builder.getLength(shape), builder.index(leading + trailing));
  builder.require(builder.less(builder.index(-1), count),
                  "the tensor needs at least " + Twine(leading + trailing) +
                      " dimensions");
  auto dimAt = [&](Value axis, int64_t offset) {
    return builder.extract(shape, builder.add(axis, builder.index(offset)));
  };
  middle = builder.sliceVector(shape, builder.index(leading),
                               builder.add(builder.index(leading), count));
  Dims dims;
  for (int64_t axis : llvm::seq(leading))
    dims.push_back(dimAt(builder.index(0), axis));
  dims.push_back(builder.getShapeSize(middle));
  for (int64_t axis : llvm::seq(trailing))
    dims.push_back(dimAt(count, leading + axis));
  ranked = builder.reshape(value, dims);
}

RankedView RankedView::ofAxis(TensorBuilder &builder, Value value,
                              int64_t axis) {
  return {builder, value, axis < 0 ? 0 : axis + 1, axis < 0 ? -axis : 0};
}

Value RankedView::viewAlike(Value other) const {
  if (!middle)
    return builder.withRank(other, getRank(ranked));
  RankedView view(
      builder,
      builder.convert(other, UnrankedTensorType::get(getElementType(other))),
      leading, trailing);
  builder.requireSameShape(middle, view.middle, "the inputs' shapes disagree");
  return view.ranked;
}

Value RankedView::restore(Value result, int64_t before) const {
  if (!middle || !hasRank(result))
    return result;
  Dims dims = builder.getDims(result);
  Type type = builder.getIndexType();
  Value first = builder.makeVector(ArrayRef(dims).take_front(before), type),
        last = builder.makeVector(ArrayRef(dims).drop_front(before + 1), type);
  return builder.reshapeTo(result,
                           builder.concatVectors({first, middle, last}));
}
