//===- Kernels.cpp - Computing with tensors of known rank -----------------===//

#include "Kernels.h"

#include "Reducer.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using utils::IteratorType;

Value graph::fit(TensorBuilder &b, Value value, MutableArrayRef<Value> dims,
                 const Twine &problem) {
  value = b.withRank(value, std::ssize(dims));
  for (auto [dim, own] : llvm::zip_equal(dims, b.getDims(value))) {
    b.require(b.equal(dim, own), problem);
    if (!matchPattern(dim, m_Constant()) && matchPattern(own, m_Constant()))
      dim = own;
  }
  return b.convert(value, b.getTypeOf(dims, getElementType(value)));
}

Value graph::choose(TensorBuilder &b, Value condition,
                    function_ref<Value()> ifTrue,
                    function_ref<Value()> ifFalse) {
  if (std::optional<int64_t> known = getConstantIntValue(condition))
    return *known ? ifTrue() : ifFalse();
  return scf::IfOp::create(
             b, condition,
             [&](OpBuilder &, Location) { scf::YieldOp::create(b, ifTrue()); },
             [&](OpBuilder &, Location) { scf::YieldOp::create(b, ifFalse()); })
      .getResult(0);
}

Values graph::loopOverBox(TensorBuilder &b, ValueRange begin, ValueRange end,
                          ValueRange initial,
                          function_ref<Values(ValueRange, ValueRange)> body) {
  Dims steps(begin.size(), b.index(1));
  return scf::buildLoopNest(
             b, b.getLoc(), begin, end, steps, initial,
             [&](OpBuilder &, Location, ValueRange at, ValueRange carried) {
               return body(at, carried);
             })
      .results;
}

Value graph::castElements(TensorBuilder &b, Value value, Type element) {
  if (getElementType(value) == element)
    return value;
  return b.map(value, element,
               [&](ValueRange item) { return b.castScalar(item[0], element); });
}

Value graph::permute(TensorBuilder &b, Value value, ArrayRef<unsigned> order) {
  Dims from = b.getDims(value);
  Dims dims =
      llvm::map_to_vector(order, [&](unsigned axis) { return from[axis]; });
  AffineMap source =
      inversePermutation(AffineMap::getPermutationMap(order, b.getContext()));
  return b.generic(
      value, b.empty(dims, getElementType(value)),
      {source, b.getMultiDimIdentityMap(order.size())},
      SmallVector<IteratorType>(order.size(), IteratorType::parallel),
      [](ValueRange item) { return item[0]; });
}

/// Whether the compiler can see that they are equal.
static bool isSameSize(Value lhs, Value rhs) {
  auto one = lhs.getDefiningOp<tensor::DimOp>(),
       other = rhs.getDefiningOp<tensor::DimOp>();
  return one && other
             ? one.getSource() == other.getSource() &&
                   isEqualConstantIntOrValue(one.getIndex(), other.getIndex())
             : isEqualConstantIntOrValue(lhs, rhs);
}

Value graph::reframe(TensorBuilder &b, Value value, ArrayRef<Value> dims,
                     ArrayRef<Value> origin, Value filler) {
  Dims from = b.getDims(value);
  SmallVector<size_t> changed;
  for (auto [axis, dim, shift] : llvm::enumerate(dims, origin))
    if (!matchPattern(shift, m_Zero()) || !isSameSize(dim, from[axis]))
      changed.push_back(axis);
  if (changed.empty())
    return value;
  return b.generate(dims, filler.getType(), value, [&](ValueRange at) {
    Dims source = at;
    Value isInside = b.number(1, b.getI1Type());
    for (size_t axis : changed) {
      source[axis] = b.sub(at[axis], origin[axis]);
      isInside = b.both(isInside, b.isBelow(source[axis], from[axis]));
    }
    return choose(
        b, isInside, [&] { return b.extract(value, source); },
        [&] { return filler; });
  });
}

Value graph::mapAlong(TensorBuilder &b, unsigned axis, ValueRange operands,
                      Type element, Formula formula) {
  Dims dims = b.getDims(operands.front());
  AffineMap whole = b.getMultiDimIdentityMap(dims.size());
  SmallVector<AffineMap> maps;
  for (Value operand : operands)
    maps.push_back(getRank(operand) == 1 ? whole.getSubMap(axis) : whole);
  maps.push_back(whole);
  return b.generic(
      operands, b.empty(dims, element), maps,
      SmallVector<IteratorType>(dims.size(), IteratorType::parallel),
      [&](ValueRange items) {
        SmallVector<Scalar> numbers;
        for (Value item : items.drop_back())
          numbers.push_back(
              Scalar{&b, item}.to(getWorkingType(item.getType())));
        return formula(numbers).to(element).value;
      });
}

Value graph::contract(TensorBuilder &b, unsigned numLoops, ValueRange operands,
                      ArrayRef<Subscripts> operandsAt, ArrayRef<Value> dims,
                      const Subscripts &resultAt) {
  Type working = getWorkingType(getElementType(operands.front())),
       type = b.getTypeOf(dims, working);
  Reducer sum{b, Reduction::Sum, working};
  SmallVector<AffineMap> maps;
  for (const Subscripts &at : operandsAt)
    maps.push_back(AffineMap::get(numLoops, 0, at, b.getContext()));
  maps.push_back(AffineMap::get(numLoops, 0, resultAt, b.getContext()));
  auto iterators = llvm::map_to_vector(llvm::seq(numLoops), [&](unsigned loop) {
    return maps.back().isFunctionOfDim(loop) ? IteratorType::parallel
                                             : IteratorType::reduction;
  });
  // Widened beforehand, 16-bit floats too make a product that is tiled.
  Values factors = llvm::map_to_vector(operands, [&](Value operand) {
    return castElements(b, operand, working);
  });
  Value zeros = b.convert(b.fill(dims, sum.getInitial()), asTensorType(type));
  auto addTerm = [&](ValueRange items) {
    Scalar term{&b, items.front()};
    for (Value factor : items.drop_front().drop_back())
      term = term * Scalar{&b, factor};
    return sum.accumulate(items.back(), term.value);
  };
  return b.convert(b.generic(factors, zeros, maps, iterators, addTerm), type);
}
