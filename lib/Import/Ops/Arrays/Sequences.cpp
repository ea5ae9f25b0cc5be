//===- Sequences.cpp - Ops that run along an axis, or turn it -------------===//

#include "Families.h"
#include "Indexing.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

static OpInfo scan(unsigned dtypes, double identity,
                   Scalar (*combine)(Scalar, Scalar)) {
  auto convert = [=](NodeBuilder &b) {
    bool isExclusive = b.getBool("exclusive"),
         isBackward = b.getBool("reverse");
    AxisView view(b, b.input(0), readIndex(b, b.input(1)));
    Type element = getElementType(view.cube), working = getWorkingType(element);
    Value initial = b.number(identity, working);
    auto getPlace = [&](Value step) {
      return isBackward ? b.sub(plus(b, view.length, -1), step) : step;
    };
    auto advance = [&](Value outer, Value step, Value inner, Value totals) {
      Value isFirst = b.equal(step, 0);
      Dims here = {outer, getPlace(step), inner},
           last = {outer, getPlace(b.max(plus(b, step, -1), b.index(0))),
                   inner};
      Scalar item =
          Scalar{&b, b.extract(view.cube, isExclusive ? last : here)}.to(
              working);
      Value total = combine({&b, b.extract(totals, last)}, item).value;
      return insert(
          b, b.select(isFirst, isExclusive ? initial : item.value, total),
          totals, here);
    };
    Value totals = iterate(
        b, view.outer, b.fill({view.outer, view.length, view.inner}, initial),
        [&](Value outer, Value all) {
          return iterate(b, view.length, all, [&](Value step, Value some) {
            return iterate(b, view.inner, some, [&](Value inner, Value soFar) {
              return advance(outer, step, inner, soFar);
            });
          });
        });
    b.setResult(b.reshapeTo(castElements(b, totals, element), view.shape));
  };
  return {"Ti", convert, dtypes};
}

static Scalar logAddExp(Scalar x, Scalar y) {
  Scalar high = maximum(x, y), low = minimum(x, y);
  return where(equal(high.apply<math::AbsFOp>(), x.like(INFINITY)), high,
               high + (low - high).apply<math::ExpOp>().apply<math::Log1pOp>());
}

/// For each axis of input 0, the sum of the amounts that `axes` gives to it.
static Value sumByAxis(NodeBuilder &b, Value axes,
                       function_ref<Value(Value i)> getAmount) {
  Value rank = countAxes(b, b.input(0)), count = b.getLength(axes);
  Value positive = b.generate(count, b.getIndexType(), axes, [&](ValueRange i) {
    return toAxis(b, indexAt(b, axes, i), rank);
  });
  return b.generate(rank, b.getIndexType(), positive, [&](ValueRange axis) {
    return foldAxes(b, count, b.index(0), [&](Value i, Value sum) {
      return b.add(sum, b.select(b.equal(b.extract(positive, i), axis[0]),
                                 getAmount(i), b.index(0)));
    });
  });
}

/// `flags` has an element for each axis.
static void reverse(NodeBuilder &b, Value flags) {
  Value shape = b.getShape(b.input(0));
  b.setResult(remap(b, b.input(0), shape, [&](Value axis, Value at) {
    return b.select(b.castScalar(b.extract(flags, axis), b.getI1Type()),
                    b.sub(plus(b, b.extract(shape, axis), -1), at), at);
  }));
}

static void convertReverse(NodeBuilder &b) {
  Value flags = b.withRank(b.input(1), 1), rank = countAxes(b, b.input(0));
  b.require(b.either(b.equal(rank, 0), b.equal(b.getLength(flags), rank)),
            "there is not one flag for each axis");
  reverse(b, flags);
}

static void convertReverseV2(NodeBuilder &b) {
  Value counts = sumByAxis(b, b.withRank(b.input(1), 1),
                           [&](Value) { return b.index(1); });
  requireEach(
      b, b.getLength(counts), "an axis is given twice",
      [&](Value axis) { return b.less(b.extract(counts, axis), b.index(2)); });
  reverse(b, counts);
}

static void convertRoll(NodeBuilder &b) {
  requireAxes(b, b.input(0), 1);
  b.requireSameShape(b.getShape(b.input(1)), b.getShape(b.input(2)),
                     "there is not one shift for each axis");
  b.require(b.less(countAxes(b, b.input(1)), b.index(2)),
            "the shifts must be a scalar or a vector");
  Value shape = b.getShape(b.input(0)), given = b.flatten(b.input(1));
  Value shifts =
      b.map({sumByAxis(b, b.flatten(b.input(2)),
                       [&](Value i) { return indexAt(b, given, i); }),
             shape},
            b.getIndexType(), [&](ValueRange axis) {
              Value rest = b.createOrFold<arith::RemSIOp>(
                  axis[0], b.max(axis[1], b.index(1)));
              return b.select(b.isNegative(rest), b.add(rest, axis[1]), rest);
            });
  b.setResult(remap(b, b.input(0), shape, [&](Value axis, Value at) {
    Value from = b.sub(at, b.extract(shifts, axis));
    return b.select(b.isNegative(from), b.add(from, b.extract(shape, axis)),
                    from);
  }));
}

static void convertReverseSequence(NodeBuilder &b) {
  int64_t time = b.getConstantAxis(b.index(b.getInt("seq_dim"))),
          batch = b.getConstantAxis(b.index(b.getInt("batch_dim"))),
          numLeading = std::max(time, batch) + 1;
  Type element = getElementType(b.input(0));
  if (time == batch || std::min(time, batch) < 0 ||
      (hasRank(b.input(0)) && getRank(b.input(0)) < numLeading))
    return b.failNode("'seq_dim' and 'batch_dim' must be two of the axes",
                      element);
  RankedView view(b, b.input(0), numLeading, 0);
  Dims dims = b.getDims(view.get());
  Value lengths = b.withRank(b.input(1), 1);
  b.require(b.equal(b.getLength(lengths), dims[batch]),
            "there is not one length for each sequence");
  requireEach(
      b, b.getLength(lengths), "a length is out of range", [&](Value i) {
        return b.isBelow(indexAt(b, lengths, i), plus(b, dims[time], 1));
      });
  Value result = b.generate(dims, element, view.get(), [&](ValueRange at) {
    Dims from = at;
    Value length = indexAt(b, lengths, at[batch]);
    from[time] = b.select(b.less(at[time], length),
                          b.sub(plus(b, length, -1), at[time]), at[time]);
    return b.extract(view.get(), from);
  });
  b.setResult(view.restore(result, numLeading));
}

static void convertLinSpace(NodeBuilder &b) {
  Type element = getElementType(b.input(0)), working = getWorkingType(element);
  Scalar start = Scalar{&b, b.withRank(b.input(0), 0)}.to(working),
         stop = Scalar{&b, b.withRank(b.input(1), 0)}.to(working);
  Value count = readSize(b, b.input(2), "the number of values"),
        last = b.max(plus(b, count, -1), b.index(1));
  b.require(b.less(b.index(0), count), "the number of values is zero");
  Scalar step = (stop - start) / Scalar{&b, last}.to(working);
  b.setResult(b.generate(count, element, {}, [&](ValueRange i) {
    Scalar between = start + step * Scalar{&b, i[0]}.to(working);
    return where({&b, b.equal(i[0], 0)}, start,
                 where({&b, b.equal(i[0], last)}, stop, between))
        .to(element)
        .value;
  }));
}

void graph::addSequenceOps(OpTable &table) {
  table["Cumsum"] = scan(kNumber, 0, [](Scalar x, Scalar y) { return x + y; });
  table["Cumprod"] = scan(kNumber, 1, [](Scalar x, Scalar y) { return x * y; });
  table["CumulativeLogsumexp"] = scan(kFloat, -INFINITY, logAddExp);
  table["Reverse"] = {"Tb", convertReverse};
  table["ReverseV2"] = {"Ti", convertReverseV2};
  table["ReverseSequence"] = {"Ti", convertReverseSequence};
  table["Roll"] = {"Tii", convertRoll};
  table["LinSpace"] = {"TTi", convertLinSpace, kFloat};
}
