//===- Sorting.cpp - Ops that order or compare all elements ---------------===//

#include "Families.h"
#include "Order.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

/// The positions of the `count` first of each row of the view's last axis.
static Value sortLastAxis(NodeBuilder &b, const AxisView &view, Value count,
                          bool descending) {
  b.require(isAtMost(b, count, view.length), "the last axis is too short");
  return sortRows(
      b, view.outer, view.length, count, [&](Value row, Value i, Value j) {
        Value lhs = b.extract(view.cube, {row, i, b.index(0)}),
              rhs = b.extract(view.cube, {row, j, b.index(0)});
        return descending ? comesBefore(b, rhs, lhs) : comesBefore(b, lhs, rhs);
      });
}

static void convertTopK(NodeBuilder &b) {
  // Without it, any order will do.
  b.markRead("sorted");
  Type indexType = b.getDType("index_type");
  Value count = readSize(b, b.input(1), "k");
  AxisView view(b, b.input(0), b.index(-1));
  Value order = sortLastAxis(b, view, count, /*descending=*/true);
  Dims dims = {view.outer, count, b.index(1)};
  Value values =
      b.generate(dims, getElementType(view.cube), order, [&](ValueRange at) {
        return b.extract(view.cube,
                         {at[0], b.extract(order, at.drop_back()), at[2]});
      });
  Value indices = b.generate(dims, indexType, order, [&](ValueRange at) {
    return b.castScalar(b.extract(order, at.drop_back()), indexType);
  });
  b.results = {view.restore(values), view.restore(indices)};
}

static void convertNthElement(NodeBuilder &b) {
  Value n = readSize(b, b.input(1), "n");
  AxisView view(b, b.input(0), b.index(-1));
  Value order = sortLastAxis(b, view, plus(b, n, 1), b.getBool("reverse"));
  Value values = b.generate(
      view.outer, getElementType(view.cube), order, [&](ValueRange row) {
        return b.extract(view.cube,
                         {row[0], b.extract(order, {row[0], n}), b.index(0)});
      });
  b.setResult(
      b.reshapeTo(values, b.sliceVector(view.shape, b.index(0), view.axis)));
}

/// A tie counts as in, and a row that is not all finite as out.
static void convertInTopK(NodeBuilder &b) {
  Value scores = b.withRank(b.input(0), 2), targets = b.withRank(b.input(1), 1),
        k = b.inputs.size() == 3 ? readIndex(b, b.input(2))
                                 : b.index(b.getInt("k"));
  Dims dims = b.getDims(scores);
  b.require(b.equal(dims[0], b.getLength(targets)),
            "there is not one target for each row of predictions");
  b.setResult(b.generate(dims[0], b.getI1Type(), scores, [&](ValueRange row) {
    Value target = indexAt(b, targets, row);
    auto isAmongBest = [&] {
      Scalar own{&b, b.extract(scores, {row[0], target})};
      Values found = b.loop(
          dims[1], {b.index(0), b.number(1, b.getI1Type())},
          [&](Value i, ValueRange soFar) -> Values {
            Scalar other{&b, b.extract(scores, {row[0], i})};
            return {
                b.add(soFar[0], b.toIndex((other > own).value)),
                b.both(
                    soFar[1],
                    (other.apply<math::AbsFOp>() < own.like(INFINITY)).value)};
          });
      return b.both(found[1], b.less(found[0], k));
    };
    return choose(b, b.isBelow(target, dims[1]), isAmongBest,
                  [&] { return b.number(0, b.getI1Type()); });
  }));
}

static Value areEqual(NodeBuilder &b, Value lhs, Value rhs) {
  return equal(Scalar{&b, lhs}, Scalar{&b, rhs}).value;
}

/// For each slice along the axis, the position of the first that equals it.
static Value findFirstEqual(NodeBuilder &b, const AxisView &view) {
  Value sliceSize = b.mul(view.outer, view.inner);
  auto getItem = [&](Value slice, Value i) {
    return b.extract(view.cube,
                     {b.div(i, view.inner), slice, b.rem(i, view.inner)});
  };
  auto isBefore = [&](Value lhs, Value rhs) {
    return comesBefore(b, sliceSize, [&](Value i) {
      return std::pair(getItem(lhs, i), getItem(rhs, i));
    });
  };
  Value order =
      isOneInteger(sliceSize) && getElementType(view.cube).isInteger()
          ? groupPositions(b, view.length,
                           [&](Value i) { return getItem(i, b.index(0)); })
          : sortPositions(b, view.length, isBefore);
  return b.loop(
      view.length, {b.empty(view.length, b.getIndexType()), b.index(0)},
      [&](Value place, ValueRange state) -> Values {
        Value slice = b.extract(order, place);
        Value repeats = foldAxes(
            b, sliceSize, b.less(b.index(0), place), [&](Value i, Value all) {
              return b.both(
                  all, areEqual(b, getItem(slice, i), getItem(state[1], i)));
            });
        Value first = b.select(repeats, state[1], slice);
        return {insert(b, first, state[0], slice), first};
      })[0];
}

static void unique(NodeBuilder &b, bool withCounts) {
  Type indexType = b.getDType("out_idx");
  Value tensor = b.input(0), axis = b.index(0);
  if (b.inputs.size() == 1) {
    tensor = b.withRank(tensor, 1);
  } else {
    Value axes = b.withRank(b.input(1), 1), count = b.getLength(axes);
    b.require(
        b.either(b.equal(count, 1),
                 b.both(b.equal(count, 0), b.equal(countAxes(b, tensor), 1))),
        "there must be one axis, or none for a vector");
    axis = foldAxes(b, count, axis,
                    [&](Value i, Value) { return indexAt(b, axes, i); });
  }
  AxisView view(b, tensor, axis);
  Value firsts = findFirstEqual(b, view);
  Value kept = b.filter(view.length, [&](Value i) {
    return std::pair(b.equal(b.extract(firsts, i), i), i);
  });
  Value numbers =
      iterate(b, b.getLength(kept), b.empty(view.length, b.getIndexType()),
              [&](Value i, Value soFar) {
                return insert(b, i, soFar, b.extract(kept, i));
              });
  numbers = take(b, numbers, firsts);
  b.results = {view.take(kept), castElements(b, numbers, indexType)};
  if (withCounts)
    b.results.push_back(iterate(
        b, view.length, b.fill(b.getLength(kept), b.number(0, indexType)),
        [&](Value i, Value counts) {
          return addTo(b, b.index(1), counts, b.extract(numbers, i));
        }));
}

static void convertListDiff(NodeBuilder &b) {
  Value items = b.withRank(b.input(0), 1), others = b.withRank(b.input(1), 1),
        count = b.getLength(others);
  Value sorted =
      take(b, others, sortPositions(b, count, [&](Value i, Value j) {
             return comesBefore(b, b.extract(others, i), b.extract(others, j));
           }));
  Value kept = b.filter(b.getLength(items), [&](Value i) {
    Value item = b.extract(items, i);
    Value place = countLeading(b, count, [&](Value j) {
      return comesBefore(b, b.extract(sorted, j), item);
    });
    Value isFound = choose(
        b, b.less(place, count),
        [&] { return areEqual(b, b.extract(sorted, place), item); },
        [&] { return b.number(0, b.getI1Type()); });
    return std::pair(negate(b, isFound), i);
  });
  b.results = {take(b, items, kept),
               castElements(b, kept, b.getDType("out_idx"))};
}

static void convertInvertPermutation(NodeBuilder &b) {
  Value targets = b.withRank(b.input(0), 1), count = b.getLength(targets);
  Type type = getElementType(targets);
  constexpr StringLiteral kProblem = "the input is not a permutation";
  // The gradient of a Transpose needs its axes as constants.
  if (std::optional<Dims> items = b.getIndices(targets)) {
    if (auto known = getConstantIntValues(getAsOpFoldResult(*items))) {
      Values inverse(known->size());
      for (auto [i, target] : llvm::enumerate(*known)) {
        if (uint64_t(target) >= inverse.size() || inverse[target])
          return b.setResult(b.fail(kProblem, targets.getType()));
        inverse[target] = b.number(double(i), type);
      }
      return b.setResult(b.makeVector(inverse, type));
    }
  }
  b.setResult(iterate(
      b, count, b.fill(count, b.number(-1, type)), [&](Value i, Value inverse) {
        Value target = indexAt(b, targets, i);
        b.require(b.isBelow(target, count), kProblem);
        b.require(b.isNegative(indexAt(b, inverse, target)), kProblem);
        return insert(b, b.castScalar(i, type), inverse, target);
      }));
}

void graph::addSortingOps(OpTable &table) {
  constexpr unsigned kOrdered = kNumber | kBool;
  table["TopKV2"] = {"Ti", convertTopK, kNumber};
  table["NthElement"] = {"Ti", convertNthElement, kNumber};
  table["InTopK"] = {"Ti", convertInTopK, kFloat};
  table["InTopKV2"] = {"Tii", convertInTopK, kFloat};
  auto plain = [](NodeBuilder &b) { unique(b, /*withCounts=*/false); };
  auto counted = [](NodeBuilder &b) { unique(b, /*withCounts=*/true); };
  table["Unique"] = {"T", plain, kOrdered};
  table["UniqueV2"] = {"Ti", plain, kOrdered};
  table["UniqueWithCounts"] = {"T", counted, kOrdered};
  table["UniqueWithCountsV2"] = {"Ti", counted, kOrdered};
  table["ListDiff"] = {"TT", convertListDiff, kOrdered};
  table["InvertPermutation"] = {"T", convertInvertPermutation, kInteger};
}
