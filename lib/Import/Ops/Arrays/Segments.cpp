//===- Segments.cpp - Reductions of the rows that share an id -------------===//

#include "Families.h"
#include "Order.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

namespace {

enum class Kind : uint8_t { Sum, Mean, SqrtN, Prod, Max, Min };

/// The least or greatest finite number.
Value getExtreme(NodeBuilder &b, Type type, bool isLeast) {
  if (auto floats = dyn_cast<FloatType>(type))
    return arith::ConstantFloatOp::create(
        b, floats, APFloat::getLargest(floats.getFloatSemantics(), isLeast));
  unsigned width = type.getIntOrFloatBitWidth();
  APInt least = type.isUnsignedInteger() ? APInt::getZero(width)
                                         : APInt::getSignedMinValue(width);
  return b.withSignedness(
      arith::ConstantOp::create(b, b.getIntegerAttr(b.getIntegerType(width),
                                                    isLeast ? least : ~least)),
      type);
}

/// Combines rows of one matrix into those of another, in their order.
struct RowReducer {
  Type getElement() const { return getElementType(rows.matrix); }
  bool isExtreme() const { return kind == Kind::Max || kind == Kind::Min; }

  /// With `isFinite`, no infinity stands for "nothing yet".
  Value start(Value numRows, bool isFinite) const {
    Type type = getWorkingType(getElement());
    Value initial = b.number(kind == Kind::Prod, type);
    if (isExtreme())
      initial = isFinite || !isa<FloatType>(type)
                    ? b.castScalar(
                          getExtreme(b, getElement(), kind == Kind::Max), type)
                    : b.number(kind == Kind::Max ? -INFINITY : INFINITY, type);
    return b.fill({numRows, rows.rowSize}, initial);
  }

  /// With a `count`, the row is first scaled as a total of that many would be.
  Value combine(Value totals, Value target, Value source,
                Value count = nullptr) const {
    return iterate(b, rows.rowSize, totals, [&](Value i, Value soFar) {
      Scalar total{&b, b.extract(soFar, {target, i})},
          item = Scalar{&b, b.extract(rows.matrix, {source, i})}.to(
              total.getType());
      if (count)
        item = scale(item, count);
      return insert(b,
                    (kind == Kind::Max    ? maximum(total, item)
                     : kind == Kind::Min  ? minimum(total, item)
                     : kind == Kind::Prod ? total * item
                                          : total + item)
                        .value,
                    soFar, {target, i});
    });
  }

  Scalar scale(Scalar total, Value count) const {
    if (kind != Kind::Mean && kind != Kind::SqrtN)
      return total;
    Scalar divisor = Scalar{&b, b.max(count, b.index(1))}.to(
        total.isFloat() || total.getType().isUnsignedInteger(64)
            ? total.getType()
            : b.getI64Type());
    if (kind == Kind::SqrtN)
      divisor = divisor.apply<math::SqrtOp>();
    return (total.to(divisor.getType()) / divisor).to(total.getType());
  }

  Value finish(Value totals) const {
    return rows.restore(castElements(b, totals, getElement()));
  }

  NodeBuilder &b;
  Kind kind;
  const RowView &rows;
};

/// How many of the ids are each number below `numSegments`.
Value countIds(NodeBuilder &b, Value ids, Value numSegments) {
  return iterate(b, b.getLength(ids), b.fill(numSegments, b.index(0)),
                 [&](Value i, Value counts) {
                   Value id = indexAt(b, ids, i);
                   b.require(b.isBelow(id, numSegments),
                             "a segment id is out of range");
                   return addTo(b, b.index(1), counts, id);
                 });
}

/// A negative id drops its row.
OpInfo unsorted(Kind kind) {
  auto convert = [=](NodeBuilder &b) {
    RowView rows(b, b.input(0), countAxes(b, b.input(1)));
    b.requireSameShape(rows.leadingShape, b.getShape(b.input(1)),
                       "the data's shape does not start with that of the ids");
    Value ids = b.flatten(b.input(1)),
          numSegments = readSize(b, b.input(2), "the number of segments");
    RowReducer reducer{b, kind, rows};
    b.setResult(reducer.finish(iterate(
        b, b.getLength(ids), reducer.start(numSegments, /*isFinite=*/true),
        [&](Value i, Value totals) {
          Value id = indexAt(b, ids, i);
          b.require(b.less(id, numSegments), "a segment id is out of range");
          return choose(
              b, b.isNegative(id), [&] { return totals; },
              [&] { return reducer.combine(totals, id, i); });
        })));
  };
  return {"Tii", convert, kNumber};
}

/// Without `picks`, each row of input 0 has an id. Without `numSegments`, the
/// last id is the last segment.
void reduceSorted(NodeBuilder &b, Kind kind, Value ids, Value picks,
                  Value numSegments) {
  RowView rows(b, b.input(0), b.index(1));
  ids = b.withRank(ids, 1);
  Value count = b.getLength(ids);
  b.require(b.equal(count, picks ? b.getLength(picks) : rows.numRows),
            "there is not one segment id for each row");
  Value numUsed = iterate(b, count, b.index(0), [&](Value i, Value soFar) {
    Value next = plus(b, indexAt(b, ids, i), 1);
    b.require(isAtMost(b, b.max(soFar, b.index(1)), next),
              "the segment ids are negative or not sorted");
    return next;
  });
  if (!numSegments)
    numSegments = numUsed;
  Value counts = countIds(b, ids, numSegments);
  RowReducer reducer{b, kind, rows};
  Value totals = iterate(
      b, count, reducer.start(numSegments, /*isFinite=*/false),
      [&](Value i, Value soFar) {
        Value source = picks ? indexAt(b, picks, i) : i;
        b.require(b.isBelow(source, rows.numRows), "an index is out of range");
        return reducer.combine(soFar, indexAt(b, ids, i), source);
      });
  if (kind != Kind::Sum && kind != Kind::Prod)
    totals = b.generate(b.getDims(totals), getElementType(totals), totals,
                        [&, &all = std::as_const(totals)](ValueRange at) {
                          Scalar total{&b, b.extract(all, at)};
                          Value size = b.extract(counts, at[0]);
                          return b.select(b.equal(size, 0), total.like(0).value,
                                          reducer.scale(total, size).value);
                        });
  b.setResult(reducer.finish(totals));
}

OpInfo sorted(Kind kind) {
  return {"Ti",
          [=](NodeBuilder &b) {
            reduceSorted(b, kind, b.input(1), nullptr, nullptr);
          },
          kNumber};
}

OpInfo sparse(Kind kind, StringRef signature) {
  auto convert = [=](NodeBuilder &b) {
    // It chooses the op of the gradient.
    b.markRead("sparse_gradient");
    reduceSorted(b, kind, b.input(2), b.withRank(b.input(1), 1),
                 b.inputs.size() == 4
                     ? readSize(b, b.input(3), "the number of segments")
                     : nullptr);
  };
  return {signature, convert, kNumber};
}

/// The numbers that occur in a vector, once each and in rising order.
Value sortUnique(NodeBuilder &b, Value numbers) {
  Value count = b.getLength(numbers);
  Value ordered = take(
      b, numbers, sortPositions(b, count, [&](Value i, Value j) {
        return comesBefore(b, b.extract(numbers, i), b.extract(numbers, j));
      }));
  return b.filter(count, [&](Value i) {
    Value number = indexAt(b, ordered, i),
          last = indexAt(b, ordered, b.max(plus(b, i, -1), b.index(0)));
    return std::pair(b.either(b.equal(i, 0), b.less(last, number)), number);
  });
}

/// With `isCompact`, it has only the rows that were picked, and their indices.
OpInfo sparseGradient(Kind kind, bool isCompact) {
  auto convert = [=](NodeBuilder &b) {
    RowView rows(b, b.input(0), b.index(1));
    Value picks = b.withRank(b.input(1), 1), ids = b.withRank(b.input(2), 1),
          bound = readSize(b, b.input(3), "the number of rows");
    b.require(b.equal(b.getLength(picks), b.getLength(ids)),
              "there is not one segment id for each index");
    Value counts = countIds(b, ids, rows.numRows),
          picked = isCompact ? sortUnique(b, picks) : nullptr,
          numRows = isCompact ? b.getLength(picked) : bound;
    RowReducer reducer{b, kind, rows};
    b.setResult(reducer.finish(iterate(
        b, b.getLength(ids), reducer.start(numRows, /*isFinite=*/true),
        [&](Value i, Value totals) {
          Value pick = indexAt(b, picks, i), id = indexAt(b, ids, i);
          b.require(b.isBelow(pick, bound), "an index is out of range");
          auto isEarlier = [&](Value j) {
            return b.less(b.extract(picked, j), pick);
          };
          return reducer.combine(
              totals, isCompact ? countLeading(b, numRows, isEarlier) : pick,
              id, b.extract(counts, id));
        })));
    if (isCompact)
      b.results.push_back(castElements(b, picked, getElementType(picks)));
  };
  return {"Tiii", convert, kFloat};
}

} // namespace

void graph::addSegmentOps(OpTable &table) {
  for (auto [name, kind] : {std::pair{"Sum", Kind::Sum},
                            {"Prod", Kind::Prod},
                            {"Max", Kind::Max},
                            {"Min", Kind::Min}}) {
    table[std::string("UnsortedSegment") + name] = unsorted(kind);
    table[std::string("Segment") + name] = sorted(kind);
  }
  table["SegmentMean"] = sorted(Kind::Mean);
  for (auto [name, kind] : {std::pair{"Sum", Kind::Sum},
                            {"Mean", Kind::Mean},
                            {"SqrtN", Kind::SqrtN}}) {
    std::string op = std::string("SparseSegment") + name;
    table[op] = sparse(kind, "Tii");
    table[op + "WithNumSegments"] = sparse(kind, "Tiii");
    table[op + "Grad"] = sparseGradient(kind, /*isCompact=*/false);
    table[op + "GradV2"] = sparseGradient(kind, /*isCompact=*/true);
  }
}
