//===- SparseMaths.cpp - Cutting, joining and adding sparse tensors -------===//

#include "Entries.h"
#include "Families.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

static Value toInt64(NodeBuilder &b, Value tensor) {
  return castElements(b, tensor, b.getI64Type());
}

static Value readPerAxis(NodeBuilder &b, Value given, const Entries &entries) {
  Value vector = b.toShape(b.withRank(given, 1));
  b.require(b.equal(b.getLength(vector), entries.rank),
            "the start and the size need a number for each axis");
  return vector;
}

static void convertSlice(NodeBuilder &b) {
  Entries entries(b, b.input(0), b.input(2));
  Value values = entries.checkValues(b.input(1)),
        start = readPerAxis(b, b.input(3), entries),
        size = readPerAxis(b, b.input(4), entries);
  Value shape =
      b.generate(entries.rank, b.getIndexType(), {entries.shape, start, size},
                 [&](ValueRange axis) {
                   Value rest = b.sub(b.extract(entries.shape, axis),
                                      b.extract(start, axis));
                   return b.min(b.extract(size, axis), b.max(rest, b.index(0)));
                 });
  auto getShifted = [&](Value entry, Value axis) {
    return b.sub(indexAt(b, entries.indices, {entry, axis}),
                 b.extract(start, axis));
  };
  Value kept = b.filter(entries.count, [&](Value entry) {
    return std::pair(foldAxes(b, entries.rank, b.number(1, b.getI1Type()),
                              [&](Value axis, Value all) {
                                return b.both(all,
                                              b.isBelow(getShifted(entry, axis),
                                                        b.extract(size, axis)));
                              }),
                     entry);
  });
  Value indices = b.generate({b.getLength(kept), entries.rank}, b.getI64Type(),
                             kept, [&](ValueRange at) {
                               return b.castScalar(
                                   getShifted(b.extract(kept, at[0]), at[1]),
                                   b.getI64Type());
                             });
  b.results = {indices, take(b, values, kept), toInt64(b, shape)};
}

/// The rows of matrices that have `rank` columns, one after another.
static Value stackIndices(NodeBuilder &b, ArrayRef<Value> matrices,
                          Value rank) {
  Value count = b.index(0);
  Values flat;
  for (Value matrix : matrices) {
    count = b.add(count, b.getLength(matrix));
    flat.push_back(b.flatten(matrix));
  }
  return b.reshape(tensor::ConcatOp::create(b, 0, flat), {count, rank});
}

static void convertConcat(NodeBuilder &b) {
  size_t count = b.inputs.size() / 3;
  if (count == 0 || b.inputs.size() % 3)
    return void(b.refuse() << "cannot have " << b.inputs.size() << " inputs");
  Entries first(b, b.input(0), b.input(2 * count));
  Value axis = toAxis(b, b.index(b.getInt("concat_dim")), first.rank),
        length = b.index(0);
  auto withLength = [&](Value size) {
    return splice(b, first.shape, axis, b.index(1), makeShape(b, size));
  };
  Values indices, values;
  for (size_t i = 0; i < count; ++i) {
    Entries part(b, b.input(i), b.input(2 * count + i));
    b.require(b.equal(part.rank, first.rank), "the inputs' ranks disagree");
    Value size = b.extract(part.shape, axis);
    b.requireSameShape(part.shape, withLength(size),
                       "the inputs' shapes disagree");
    values.push_back(part.checkValues(b.input(count + i)));
    indices.push_back(b.generate(
        {part.count, first.rank}, b.getI64Type(), part.indices,
        [&](ValueRange at) {
          return b.castScalar(
              b.add(indexAt(b, part.indices, at),
                    b.select(b.equal(at[1], axis), length, b.index(0))),
              b.getI64Type());
        }));
    length = b.add(length, size);
  }
  Value shape = toInt64(b, withLength(length));
  Entries all(b, stackIndices(b, indices, first.rank), shape);
  Value order = all.sort();
  b.results = {AxisView(b, all.indices, b.index(0)).take(order),
               take(b, tensor::ConcatOp::create(b, 0, values), order), shape};
}

/// The sum of two entries is dropped if it is smaller than the threshold.
static void convertAdd(NodeBuilder &b) {
  Entries lhs(b, b.input(0), b.input(2)), rhs(b, b.input(3), b.input(5));
  b.requireSameShape(lhs.shape, rhs.shape, "the inputs' shapes disagree");
  Entries all(b, stackIndices(b, {lhs.indices, rhs.indices}, lhs.rank),
              b.input(2));
  Value order = all.sort(),
        indices = AxisView(b, all.indices, b.index(0)).take(order),
        values = take(
            b,
            tensor::ConcatOp::create(b, 0,
                                     ValueRange{lhs.checkValues(b.input(1)),
                                                rhs.checkValues(b.input(4))}),
            order),
        last = plus(b, all.count, -1);
  indices = b.withRank(indices, 2);
  auto isPair = [&](Value first) {
    Value second = b.min(plus(b, first, 1), last);
    return foldAxes(
        b, all.rank,
        b.both(b.isBelow(first, last),
               b.less(b.extract(order, b.max(first, b.index(0))), lhs.count)),
        [&](Value axis, Value same) {
          return b.both(
              same,
              b.equal(b.extract(indices, {b.max(first, b.index(0)), axis}),
                      b.extract(indices, {second, axis})));
        });
  };
  Value sums =
      b.generate(all.count, getElementType(values), values, [&](ValueRange i) {
        Scalar own{&b, b.extract(values, i)},
            next{&b, b.extract(values, b.min(plus(b, i[0], 1), last))};
        return b.select(isPair(i[0]), (own + next).value, own.value);
      });
  Scalar least =
      Scalar{&b, b.withRank(b.input(6), 0)}.to(getElementType(values));
  Value kept = b.filter(all.count, [&](Value i) {
    Scalar sum{&b, b.extract(sums, i)},
        size = sum.isUnsigned() ? sum : maximum(sum, -sum);
    Value isDropped = b.either(isPair(plus(b, i, -1)),
                               b.both(isPair(i), (!(least <= size)).value));
    return std::pair(negate(b, isDropped), i);
  });
  b.results = {AxisView(b, indices, b.index(0)).take(kept), take(b, sums, kept),
               b.input(2)};
}

static void convertReduceSum(NodeBuilder &b) {
  Entries entries(b, b.input(0), b.input(2));
  Value values = entries.checkValues(b.input(1)), axes = b.flatten(b.input(3)),
        one = b.index(1);
  auto isReduced = [&](Value axis) {
    return foldAxes(
        b, b.getLength(axes), b.number(0, b.getI1Type()),
        [&](Value i, Value any) {
          return b.either(
              any, b.equal(toAxis(b, indexAt(b, axes, i), entries.rank), axis));
        });
  };
  Value shape =
      b.generate(entries.rank, b.getIndexType(), axes, [&](ValueRange axis) {
        return b.select(isReduced(axis[0]), one,
                        b.extract(entries.shape, axis));
      });
  Type element = getElementType(values);
  Value sums = iterate(
      b, entries.count,
      b.fill(b.getShapeSize(shape), b.number(0, getWorkingType(element))),
      [&](Value i, Value soFar) {
        Value place = foldAxes(
            b, entries.rank, b.index(0), [&](Value axis, Value before) {
              Value size = b.extract(shape, axis);
              return b.add(b.mul(before, size),
                           b.rem(entries.getCoordinate(i, axis), size));
            });
        return addTo(b, b.extract(values, i), soFar, place);
      });
  if (!b.getBool("keep_dims"))
    shape = b.filter(entries.rank, [&](Value axis) {
      return std::pair(negate(b, isReduced(axis)), b.extract(shape, axis));
    });
  b.setResult(b.reshapeTo(castElements(b, sums, element), shape));
}

/// Of each entry with the element of a dense tensor that is broadcast to it.
static OpInfo withDense(Scalar (*combine)(Scalar, Scalar)) {
  auto convert = [=](NodeBuilder &b) {
    Entries entries(b, b.input(0), b.input(2));
    Value values = entries.checkValues(b.input(1)),
          from = b.getShape(b.input(3)), dense = b.flatten(b.input(3)),
          skipped = b.sub(entries.rank, b.getLength(from));
    b.requireSameShape(b.getBroadcastShape({from, entries.shape}),
                       entries.shape,
                       "the dense tensor does not broadcast to the sparse one");
    b.setResult(b.generate(
        entries.count, getElementType(values), values, [&](ValueRange i) {
          Value place = foldAxes(
              b, b.getLength(from), b.index(0), [&](Value axis, Value before) {
                Value size = b.extract(from, axis);
                return b.add(
                    b.mul(before, size),
                    b.rem(entries.getCoordinate(i[0], b.add(skipped, axis)),
                          size));
              });
          return combine({&b, b.extract(values, i)},
                         {&b, b.extract(dense, place)})
              .value;
        }));
  };
  return {"iTiT", convert, kNumber};
}

void graph::addSparseMathsOps(OpTable &table) {
  table["SparseSlice"] = {"iTiii", convertSlice};
  table["SparseConcat"] = {"t*", convertConcat};
  table["SparseAdd"] = {"iTiiTit", convertAdd, kNumber};
  table["SparseReduceSum"] = {"iTii", convertReduceSum, kNumber};
  table["SparseDenseCwiseAdd"] =
      withDense([](Scalar x, Scalar y) { return x + y; });
  table["SparseDenseCwiseMul"] =
      withDense([](Scalar x, Scalar y) { return x * y; });
  table["SparseDenseCwiseDiv"] =
      withDense([](Scalar x, Scalar y) { return x / y; });
}
