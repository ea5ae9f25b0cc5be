//===- TensorBuilder.cpp - Element-wise maths with broadcasting -----------===//

#include "TensorBuilder.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static constexpr StringLiteral kIncompatible =
    "the shapes cannot be broadcast together";

static bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

Value TensorBuilder::getBroadcastSize(Value lhs, Value rhs) {
  if (matchPattern(lhs, m_One()) || matchPattern(rhs, m_One()))
    return matchPattern(lhs, m_One()) ? rhs : lhs;
  require(either(equal(lhs, rhs), either(equal(lhs, 1), equal(rhs, 1))),
          kIncompatible);
  if (matchPattern(lhs, m_Constant()) || matchPattern(rhs, m_Constant()))
    return matchPattern(lhs, m_Constant()) ? lhs : rhs;
  return select(equal(lhs, 1), rhs, lhs);
}

Value TensorBuilder::extractBroadcast(Value value, ArrayRef<Value> dims,
                                      ValueRange indices) {
  Dims own;
  for (auto [dim, position] :
       llvm::zip_equal(dims, indices.take_back(dims.size())))
    own.push_back(select(equal(dim, 1), index(0), position));
  return extract(value, own);
}

Value TensorBuilder::mapRanked(ValueRange operands, Type element,
                               ElementFunction function) {
  SmallVector<Dims> shapes = llvm::map_to_vector(
      operands, [&](Value operand) { return getDims(operand); });
  size_t rank = llvm::max_element(shapes, [](const Dims &a, const Dims &b) {
                  return a.size() < b.size();
                })->size();
  Dims dims(rank, index(1));
  for (const Dims &shape : shapes)
    for (auto [dim, own] : llvm::zip(llvm::reverse(dims), llvm::reverse(shape)))
      dim = getBroadcastSize(dim, own);

  bool isShape = rank == 1 && llvm::all_of(operands, hasVisibleElements) &&
                 isa<IntegerType, IndexType>(element);
  if (rank == 0 || isShape)
    return generate(dims, element, operands, [&](ValueRange indices) {
      Values elements;
      for (auto [operand, shape] : llvm::zip_equal(operands, shapes))
        elements.push_back(extractBroadcast(operand, shape, indices));
      return function(elements);
    });

  Values inputs;
  SmallVector<AffineMap> maps;
  for (auto [operand, shape] : llvm::zip_equal(operands, shapes)) {
    if (!isTensor(operand))
      continue;
    // An axis of size 1 is broadcast by the map; one of unknown size, by a
    // copy.
    Dims wanted;
    SmallVector<AffineExpr> indices;
    Value fits = number(1, getI1Type());
    for (auto [axis, own] :
         llvm::zip_equal(llvm::seq(rank - shape.size(), rank), shape)) {
      bool isUnit = matchPattern(own, m_One());
      wanted.push_back(isUnit ? own : dims[axis]);
      indices.push_back(isUnit && !matchPattern(dims[axis], m_One())
                            ? getAffineConstantExpr(0)
                            : getAffineDimExpr(axis));
      fits = both(fits, equal(own, wanted.back()));
    }
    if (matchPattern(fits, m_Zero()))
      return fail(kIncompatible, getTypeOf(dims, element));
    Value input = operand;
    if (!matchPattern(fits, m_One())) {
      Type type = getTypeOf(wanted, getElementType(operand));
      auto keep = [&](OpBuilder &, Location) {
        scf::YieldOp::create(*this, convert(input, type));
      };
      auto stretch = [&, &shape = shape](OpBuilder &, Location) {
        scf::YieldOp::create(
            *this,
            generate(wanted, getElementType(input), input, [&](ValueRange at) {
              return extractBroadcast(input, shape, at);
            }));
      };
      input = scf::IfOp::create(*this, fits, keep, stretch).getResult(0);
    }
    inputs.push_back(input);
    maps.push_back(AffineMap::get(rank, 0, indices, getContext()));
  }
  maps.push_back(getMultiDimIdentityMap(rank));
  return generic(
      inputs, empty(dims, element), maps,
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      [&](ValueRange elements) {
        auto next = elements.begin();
        return function(llvm::map_to_vector(operands, [&](Value operand) {
          return isTensor(operand) ? *next++ : operand;
        }));
      });
}

Value TensorBuilder::getDimFromEnd(Value shape, Value axis) {
  Value position = sub(sub(getLength(shape), index(1)), axis);
  if (std::optional<int64_t> known = getConstantIntValue(position))
    return *known < 0 ? index(1) : extract(shape, position);
  auto one = [&](OpBuilder &, Location) {
    scf::YieldOp::create(*this, index(1));
  };
  auto size = [&](OpBuilder &, Location) {
    scf::YieldOp::create(*this, extract(shape, position));
  };
  return scf::IfOp::create(*this, isNegative(position), one, size).getResult(0);
}

Value TensorBuilder::getBroadcastSource(Value position, Value from, Value to) {
  return loop(getLength(from), {position, index(0), index(1)},
              [&](Value axis, ValueRange state) -> Values {
                Value rest = state[0], source = state[1], stride = state[2];
                Value own = getDimFromEnd(from, axis),
                      full = getDimFromEnd(to, axis);
                Value coordinate =
                    select(equal(own, 1), index(0), rem(rest, full));
                return {div(rest, full), add(source, mul(coordinate, stride)),
                        mul(stride, own)};
              })[1];
}

Value TensorBuilder::canBroadcast(Value lhsShape, Value rhsShape) {
  Value fits = number(1, getI1Type()),
        rank = min(getLength(lhsShape), getLength(rhsShape));
  auto withAxis = [&](Value axis, Value soFar) {
    Value lhs = getDimFromEnd(lhsShape, axis),
          rhs = getDimFromEnd(rhsShape, axis);
    return both(soFar,
                either(equal(lhs, rhs), either(equal(lhs, 1), equal(rhs, 1))));
  };
  std::optional<int64_t> known = getConstantIntValue(rank);
  if (!known)
    return loop(rank, fits, [&](Value axis, ValueRange soFar) -> Values {
      return {withAxis(axis, soFar[0])};
    })[0];
  for (int64_t axis : llvm::seq(*known))
    fits = withAxis(index(axis), fits);
  return fits;
}

Value TensorBuilder::getBroadcastShape(ValueRange shapes) {
  Value rank = index(0);
  for (Value own : shapes)
    rank = max(rank, getLength(own));
  return generate(rank, getIndexType(), shapes, [&](ValueRange axis) {
    Value size = index(1), fromEnd = sub(sub(rank, index(1)), axis[0]);
    for (Value own : shapes)
      size = getBroadcastSize(size, getDimFromEnd(own, fromEnd));
    return size;
  });
}

Value TensorBuilder::broadcastTo(Value value, Value shape) {
  Type element = getElementType(value);
  std::optional<Dims> dims = getIndices(shape);
  if (dims && hasRank(value)) {
    Dims own = getDims(value);
    if (Type type = getTypeOf(*dims, element);
        type == value.getType() && asTensorType(type).hasStaticShape())
      return value;
    if (own.size() > dims->size())
      return fail(kIncompatible, getTypeOf(*dims, element));
    for (auto [from, to] : llvm::zip(llvm::reverse(own), llvm::reverse(*dims)))
      require(either(equal(from, to), equal(from, 1)), kIncompatible);
    return generate(*dims, element, value, [&](ValueRange indices) {
      return extractBroadcast(value, own, indices);
    });
  }
  Value own = getShape(value), flat = flatten(value);
  require(compare(Predicate::sle, getLength(own), getLength(shape)),
          kIncompatible);
  loop(getLength(own), {}, [&](Value axis, ValueRange) {
    Value from = getDimFromEnd(own, axis);
    require(either(equal(from, getDimFromEnd(shape, axis)), equal(from, 1)),
            kIncompatible);
    return Values();
  });
  Value size = getShapeSize(shape);
  Type type = getTypeOf(size, element);
  auto keep = [&](OpBuilder &, Location) {
    scf::YieldOp::create(*this, convert(flat, type));
  };
  auto stretch = [&](OpBuilder &, Location) {
    scf::YieldOp::create(
        *this, generate(size, element, flat, [&](ValueRange i) {
          return extract(flat, getBroadcastSource(i[0], own, shape));
        }));
  };
  return reshapeTo(
      scf::IfOp::create(*this, equal(size, getLength(flat)), keep, stretch)
          .getResult(0),
      shape);
}

Value TensorBuilder::mapUnranked(ValueRange operands, Type element,
                                 ElementFunction function) {
  Values shapes =
      llvm::map_to_vector(llvm::make_filter_range(operands, isTensor),
                          [&](Value operand) { return getShape(operand); });
  Value shape = shapes.size() > 1 ? getBroadcastShape(shapes) : shapes.front();
  Value size = getShapeSize(shape);
  Values flat = llvm::map_to_vector(operands, [&](Value operand) {
    return isTensor(operand)
               ? reshape(shapes.size() > 1 ? broadcastTo(operand, shape)
                                           : operand,
                         size)
               : operand;
  });
  return reshapeTo(mapRanked(flat, element, function), shape);
}

Value TensorBuilder::map(ValueRange operands, Type element,
                         ElementFunction function) {
  return llvm::all_of(operands, hasRank)
             ? mapRanked(operands, element, function)
             : mapUnranked(operands, element, function);
}
