//===- Order.cpp - Sorting and searching ----------------------------------===//

#include "Order.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

Value arrays::comesBefore(NodeBuilder &b, Value lhs, Value rhs) {
  Scalar x{&b, lhs}, y{&b, rhs};
  return (x.isFloat() ? (x < y) | (equal(x, x) & !equal(y, y)) : x < y).value;
}

Value arrays::comesBefore(
    NodeBuilder &b, Value count,
    function_ref<std::pair<Value, Value>(Value)> getPair) {
  // From the last pair to the first, which has the last word.
  return foldAxes(
      b, count, b.number(0, b.getI1Type()), [&](Value i, Value byLater) {
        auto [lhs, rhs] = getPair(b.sub(plus(b, count, -1), i));
        return b.either(comesBefore(b, lhs, rhs),
                        b.both(byLater, negate(b, comesBefore(b, rhs, lhs))));
      });
}

static Value countBits(NodeBuilder &b, Value number) {
  return b.sub(b.index(64), b.toIndex(b.createOrFold<math::CountLeadingZerosOp>(
                                b.castScalar(number, b.getI64Type()))));
}

Value arrays::sortRows(NodeBuilder &b, Value numRows, Value length,
                       Value wanted,
                       function_ref<Value(Value, Value, Value)> isBefore) {
  // Merges two neighbouring runs, of each of which only `wanted` are valid.
  auto merge = [&](Value from, Value to, Value row, Value start, Value width) {
    Value middle = b.min(b.add(start, width), length),
          end = b.min(b.add(middle, width), length);
    return b.loop(
        b.min(b.sub(end, start), wanted), {to, start, middle},
        [&](Value i, ValueRange state) -> Values {
          Value left = state[1], right = state[2],
                hasLeft = b.less(left, middle), hasRight = b.less(right, end);
          Value first = b.extract(from, {row, b.select(hasLeft, left, right)}),
                second =
                    b.extract(from, {row, b.select(hasRight, right, left)});
          Value takesRight =
              b.either(negate(b, hasLeft),
                       b.both(hasRight, isBefore(row, second, first)));
          return {insert(b, b.select(takesRight, second, first), state[0],
                         {row, b.add(start, i)}),
                  b.select(takesRight, left, plus(b, left, 1)),
                  b.select(takesRight, plus(b, right, 1), right)};
        })[0];
  };
  Dims dims = {numRows, length};
  return iterate(
      b, countBits(b, b.max(plus(b, length, -1), b.index(0))),
      b.generate(dims, b.getIndexType(), {},
                 [](ValueRange at) { return at[1]; }),
      [&](Value pass, Value from) {
        Value width = arith::ShLIOp::create(b, b.index(1), pass),
              step = b.add(width, width),
              numPairs = plus(b, b.div(plus(b, length, -1), step), 1);
        return iterate(
            b, numRows, b.empty(dims, b.getIndexType()),
            [&](Value row, Value rows) {
              return iterate(b, numPairs, rows, [&](Value pair, Value to) {
                return merge(from, to, row, b.mul(pair, step), width);
              });
            });
      });
}

Value arrays::sortPositions(NodeBuilder &b, Value length,
                            function_ref<Value(Value, Value)> isBefore) {
  return b.reshape(
      sortRows(b, b.index(1), length, length,
               [&](Value, Value i, Value j) { return isBefore(i, j); }),
      length);
}

/// A radix sort, on the bits in which the integers differ.
Value arrays::groupPositions(NodeBuilder &b, Value length,
                             function_ref<Value(Value)> getInteger) {
  constexpr int64_t kMostDigitBits = 11;
  Value zero = b.index(0), one = b.index(1);
  auto getKey = [&](Value i) -> Value {
    return arith::XOrIOp::create(b, b.toIndex(getInteger(i)),
                                 b.toIndex(getInteger(zero)));
  };
  Value differing = iterate(b, length, zero, [&](Value i, Value soFar) {
    return b.either(soFar, getKey(i));
  });
  Value width =
            b.min(b.max(countBits(b, length), one), b.index(kMostDigitBits)),
        radix = arith::ShLIOp::create(b, one, width);
  auto sortByDigit = [&](Value pass, Value from) {
    auto getDigit = [&](Value i) {
      return b.both(arith::ShRUIOp::create(b, getKey(i), b.mul(pass, width)),
                    b.sub(radix, one));
    };
    Value counts =
        iterate(b, length, b.fill(radix, zero), [&](Value i, Value soFar) {
          return addTo(b, one, soFar, getDigit(i));
        });
    Value starts =
        b.loop(radix, {counts, zero}, [&](Value i, ValueRange state) -> Values {
           Value next = b.add(state[1], b.extract(state[0], i));
           return {insert(b, state[1], state[0], i), next};
         }).front();
    return b
        .loop(length, {b.empty(length, b.getIndexType()), starts},
              [&](Value i, ValueRange state) -> Values {
                Value position = b.extract(from, i), digit = getDigit(position),
                      place = b.extract(state[1], digit);
                return {insert(b, position, state[0], place),
                        insert(b, b.add(place, one), state[1], digit)};
              })
        .front();
  };
  return iterate(
      b, b.div(b.add(countBits(b, differing), b.sub(width, one)), width),
      b.generate(length, b.getIndexType(), {},
                 [](ValueRange at) { return at[0]; }),
      sortByDigit);
}

Value arrays::countLeading(NodeBuilder &b, Value length,
                           function_ref<Value(Value)> holds) {
  Value numBits = countBits(b, length);
  return iterate(b, numBits, b.index(0), [&](Value i, Value count) {
    Value bit =
        arith::ShLIOp::create(b, b.index(1), b.sub(plus(b, numBits, -1), i));
    Value more = b.min(b.add(count, bit), length);
    return b.select(holds(plus(b, more, -1)), more, count);
  });
}
