//===- Indexing.cpp - Axes and positions in tensors of any rank -----------===//

#include "Indexing.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

Value arrays::readSize(NodeBuilder &b, Value scalar, const Twine &what) {
  Value size = readIndex(b, scalar);
  b.require(isAtMost(b, b.index(0), size), what + " is negative");
  return b.max(size, b.index(0));
}

Value arrays::readOnlyIndex(NodeBuilder &b, Value tensor) {
  return b.toIndex(b.reshape(tensor, {}));
}

Value arrays::choose(NodeBuilder &b, Value condition,
                     function_ref<Value()> ifTrue,
                     function_ref<Value()> ifFalse) {
  return scf::IfOp::create(
             b, condition,
             [&](OpBuilder &, Location) { scf::YieldOp::create(b, ifTrue()); },
             [&](OpBuilder &, Location) { scf::YieldOp::create(b, ifFalse()); })
      .getResult(0);
}

Value arrays::iterate(NodeBuilder &b, Value count, Value initial,
                      function_ref<Value(Value, Value)> step) {
  return b.loop(count, initial, [&](Value i, ValueRange soFar) -> Values {
    return {step(i, soFar[0])};
  })[0];
}

Value arrays::foldAxes(NodeBuilder &b, Value count, Value initial,
                       function_ref<Value(Value, Value)> step) {
  constexpr int64_t kMostUnrolled = 8;
  std::optional<int64_t> known = getConstantIntValue(count);
  if (!known || *known > kMostUnrolled)
    return iterate(b, count, initial, step);
  for (int64_t i = 0; i < *known; ++i)
    initial = step(b.index(i), initial);
  return initial;
}

void arrays::requireEach(NodeBuilder &b, Value count, const Twine &problem,
                         function_ref<Value(Value)> holds) {
  b.require(foldAxes(b, count, b.number(1, b.getI1Type()),
                     [&](Value i, Value all) { return b.both(all, holds(i)); }),
            problem);
}

void arrays::requireAxes(NodeBuilder &b, Value tensor, int64_t least) {
  b.require(isAtMost(b, b.index(least), countAxes(b, tensor)),
            "the tensor needs at least " + Twine(least) + " dimensions");
}

Value arrays::toAxis(NodeBuilder &b, Value axis, Value rank) {
  axis = b.select(b.isNegative(axis), b.add(axis, rank), axis);
  Value exists = b.isBelow(axis, rank);
  b.require(exists, "an axis is out of range");
  return b.select(exists, axis, b.index(0));
}

Value arrays::getSizeOfAxes(NodeBuilder &b, Value shape, Value from, Value to) {
  return foldAxes(b, b.sub(to, from), b.index(1), [&](Value i, Value size) {
    return b.mul(size, b.extract(shape, b.add(from, i)));
  });
}

Value arrays::getStrides(NodeBuilder &b, Value shape) {
  Value rank = b.getLength(shape);
  return b.generate(rank, b.getIndexType(), shape, [&](ValueRange axis) {
    return getSizeOfAxes(b, shape, plus(b, axis[0], 1), rank);
  });
}

Value arrays::splice(NodeBuilder &b, Value shape, Value from, Value count,
                     Value middle) {
  Value all = b.concatVectors({shape, middle}), rank = b.getLength(shape),
        added = b.getLength(middle), growth = b.sub(added, count);
  return b.generate(b.max(b.add(rank, growth), b.index(0)), b.getIndexType(),
                    all, [&](ValueRange i) {
                      Value past = b.sub(i[0], from);
                      return b.extract(all,
                                       b.select(b.isNegative(past), i[0],
                                                b.select(b.less(past, added),
                                                         b.add(rank, past),
                                                         b.sub(i[0], growth))));
                    });
}

Value arrays::addTo(NodeBuilder &b, Value item, Value tensor, ValueRange at) {
  Scalar total{&b, b.extract(tensor, at)};
  return insert(b, (total + Scalar{&b, item}.to(total.getType())).value, tensor,
                at);
}

Value arrays::castElements(NodeBuilder &b, Value tensor, Type element) {
  if (getElementType(tensor) == element)
    return tensor;
  return b.map(tensor, element,
               [&](ValueRange item) { return b.castScalar(item[0], element); });
}

Value arrays::getPositions(NodeBuilder &b, Value shape) {
  return b.reshapeTo(b.generate(b.getShapeSize(shape), b.getIndexType(), {},
                                [](ValueRange i) { return i[0]; }),
                     shape);
}

Value arrays::sumAtPositions(NodeBuilder &b, Value gradient, Value positions,
                             Value shape) {
  b.requireSameShape(b.getShape(gradient), b.getShape(positions),
                     "the gradient does not have the shape of the op's result");
  Type element = getElementType(gradient);
  Value items = b.flatten(gradient), targets = b.flatten(positions);
  Value sums = iterate(
      b, b.getLength(items),
      b.fill(b.getShapeSize(shape), b.number(0, getWorkingType(element))),
      [&](Value i, Value soFar) {
        return addTo(b, b.extract(items, i), soFar, b.extract(targets, i));
      });
  return b.reshapeTo(castElements(b, sums, element), shape);
}

Value arrays::take(NodeBuilder &b, Value vector, Value positions) {
  return b.generate(
      b.getLength(positions), getElementType(vector), {vector, positions},
      [&](ValueRange i) { return b.extract(vector, b.extract(positions, i)); });
}

Value arrays::remap(NodeBuilder &b, Value source, Value shape,
                    function_ref<Value(Value, Value)> getSource,
                    Value padding) {
  Type element = getElementType(source);
  auto read = [&](Value tensor, ValueRange at, Value isInside) {
    auto inside = [&] { return b.extract(tensor, at); };
    if (std::optional<int64_t> known =
            padding ? getConstantIntValue(isInside) : 1)
      return *known ? inside() : padding;
    return choose(b, isInside, inside, [&] { return padding; });
  };
  if (std::optional<Dims> dims = b.getIndices(shape)) {
    source = b.withRank(source, int64_t(dims->size()));
    Dims sizes = b.getDims(source);
    return b.generate(*dims, element, source, [&](ValueRange at) {
      Dims from;
      Value isInside = b.number(1, b.getI1Type());
      for (auto [axis, size] : llvm::enumerate(sizes)) {
        from.push_back(getSource(b.index(int64_t(axis)), at[axis]));
        isInside = b.both(isInside, b.isBelow(from.back(), size));
      }
      return read(source, from, isInside);
    });
  }
  Value sizes = b.getShape(source), flat = b.flatten(source),
        strides = getStrides(b, shape);
  Value result =
      b.generate(b.getShapeSize(shape), element, flat, [&](ValueRange i) {
        Values found = b.loop(
            b.getLength(shape), {b.index(0), b.number(1, b.getI1Type())},
            [&](Value axis, ValueRange soFar) -> Values {
              Value size = b.extract(sizes, axis),
                    from = getSource(
                        axis, b.rem(b.div(i[0], b.extract(strides, axis)),
                                    b.extract(shape, axis)));
              return {b.add(b.mul(soFar[0], size), from),
                      b.both(soFar[1], b.isBelow(from, size))};
            });
        return read(flat, found[0], found[1]);
      });
  return b.reshapeTo(result, shape);
}

AxisView::AxisView(NodeBuilder &b, Value tensor, Value givenAxis)
    : b(b), shape(b.getShape(tensor)),
      axis(toAxis(b, givenAxis, b.getLength(shape))),
      outer(getSizeOfAxes(b, shape, b.index(0), axis)),
      length(b.extract(shape, axis)),
      inner(getSizeOfAxes(b, shape, plus(b, axis, 1), b.getLength(shape))),
      cube(b.reshape(tensor, {outer, length, inner})) {}

Value AxisView::restore(Value result) const {
  return b.reshapeTo(result, splice(b, shape, axis, b.index(1),
                                    makeShape(b, b.getDims(result)[1])));
}

Value AxisView::take(Value positions) const {
  return restore(b.generate(
      {outer, b.getLength(positions), inner}, getElementType(cube), cube,
      [&](ValueRange at) {
        return b.extract(cube, {at[0], b.extract(positions, at[1]), at[2]});
      }));
}

RowView::RowView(NodeBuilder &b, Value tensor, Value numLeading) : b(b) {
  Value shape = b.getShape(tensor), rank = b.getLength(shape);
  b.require(isAtMost(b, numLeading, rank), "the data have too few dimensions");
  numLeading = b.min(numLeading, rank);
  leadingShape = b.sliceVector(shape, b.index(0), numLeading);
  rowShape = b.sliceVector(shape, numLeading, rank);
  numRows = b.getShapeSize(leadingShape);
  rowSize = b.getShapeSize(rowShape);
  matrix = b.reshape(tensor, {numRows, rowSize});
}

Value RowView::restore(Value result) const {
  return b.reshapeTo(
      result, b.concatVectors({makeShape(b, b.getLength(result)), rowShape}));
}
