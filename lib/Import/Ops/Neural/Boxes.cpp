//===- Boxes.cpp - Choosing among boxes that overlap ----------------------===//

#include "../Arrays/Order.h"
#include "Neural.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

/// The area that two boxes share, over that which they cover.
static Scalar getOverlap(NodeBuilder &b, Value boxes, Value first,
                         Value second) {
  Scalar zero{&b, b.number(0, b.getF32Type())}, shared = zero.like(1);
  std::array areas = {shared, shared};
  for (int64_t axis : {0, 1}) {
    Scalar start = zero.like(-INFINITY), end = zero.like(INFINITY);
    for (auto [box, area] : llvm::zip_equal(std::array{first, second}, areas)) {
      auto get = [&](int64_t i) {
        return Scalar{&b, b.extract(boxes, {box, b.index(i)})}.to(
            zero.getType());
      };
      Scalar low = minimum(get(axis), get(axis + 2)),
             high = maximum(get(axis), get(axis + 2));
      area = area * (high - low);
      start = maximum(start, low);
      end = minimum(end, high);
    }
    shared = shared * maximum(end - start, zero);
  }
  return where((areas[0] <= zero) | (areas[1] <= zero), zero,
               shared / (areas[0] + areas[1] - shared));
}

/// Takes the boxes by falling score, but none that overlaps one before it.
static void convertSuppression(NodeBuilder &b) {
  Value boxes = b.withRank(b.input(0), 2), scores = b.withRank(b.input(1), 1),
        count = b.getLength(boxes),
        most = readSize(b, b.input(2), "the number of boxes wanted");
  b.require(b.both(b.equal(b.getDims(boxes)[1], 4),
                   b.equal(b.getLength(scores), count)),
            "a box needs four numbers and a score");
  Type element = getElementType(scores);
  auto getLimit = [&](size_t i) {
    return Scalar{&b, b.withRank(b.input(i), 0)}.to(element);
  };
  Scalar mostOverlap = getLimit(3),
         leastScore =
             b.inputs.size() > 4 ? getLimit(4) : mostOverlap.like(-INFINITY);
  b.require(((mostOverlap >= mostOverlap.like(0)) &
             (mostOverlap <= mostOverlap.like(1)))
                .value,
            "the threshold of overlap must be from 0 to 1");
  Value hopeful = b.filter(count, [&](Value i) {
    return std::pair((Scalar{&b, b.extract(scores, i)} > leastScore).value, i);
  });
  auto getScore = [&](Value i) {
    return Scalar{&b, b.extract(scores, b.extract(hopeful, i))};
  };
  Value order = take(
      b, hopeful, sortPositions(b, b.getLength(hopeful), [&](Value i, Value j) {
        return (getScore(i) > getScore(j)).value;
      }));
  Value zero = b.index(0), room = plus(b, b.min(most, count), 1);
  Values chosen = b.loop(
      b.getLength(order), {b.fill(room, zero), zero},
      [&](Value i, ValueRange soFar) -> Values {
        Value box = b.extract(order, i), hasRoom = b.less(soFar[1], most);
        Value isTaken = iterate(
            b, b.select(hasRoom, soFar[1], zero), hasRoom,
            [&](Value k, Value isFree) {
              return b.both(isFree,
                            (!(getOverlap(b, boxes, box, b.extract(soFar[0], k))
                                   .to(element) > mostOverlap))
                                .value);
            });
        return {insert(b, box, soFar[0], soFar[1]),
                b.add(soFar[1], b.toIndex(isTaken))};
      });
  bool countsValid = b.node.getOp() == "NonMaxSuppressionV4";
  Value length =
      countsValid && b.getBool("pad_to_max_output_size") ? most : chosen[1];
  b.setResult(b.generate(length, b.getI32Type(), chosen[0], [&](ValueRange i) {
    return b.castScalar(b.select(b.less(i[0], chosen[1]),
                                 b.extract(chosen[0], b.min(i[0], chosen[1])),
                                 zero),
                        b.getI32Type());
  }));
  if (countsValid)
    b.results.push_back(b.castScalar(chosen[1], b.getI32Type()));
}

void graph::addBoxOps(OpTable &table) {
  table["NonMaxSuppressionV2"] = {"TTit", convertSuppression, kFloat};
  table["NonMaxSuppressionV3"] =
      table["NonMaxSuppressionV4"] = {"TTitt", convertSuppression, kFloat};
}
