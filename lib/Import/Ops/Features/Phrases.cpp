//===- Phrases.cpp - Joining groups of strings ----------------------------===//

#include "../Arrays/Order.h"
#include "../Arrays/Splits.h"
#include "../Strings.h"
#include "Features.h"

#include "DfOps/Dialect/DfOps/Families/Strings.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

/// A string for each row, of the words at the positions that `getWord` gives.
static Value joinRows(NodeBuilder &b, const Splits &rows, Value words,
                      function_ref<Value(Value row, Value column)> getWord) {
  return StringJoinRunsOp::create(
      b, take(b, words, rows.mapItems(b.getIndexType(), getWord)),
      rows.as(b.getI64Type()), b.getString("separator"));
}

namespace {
/// The n-grams of one row: all of the first width, then of the second, and so
/// on.
struct Grams {
  explicit Grams(NodeBuilder &b)
      : b(b), widths(b.getList("ngram_widths").i().begin(),
                     b.getList("ngram_widths").i().end()),
        padding(b.getInt("pad_width")),
        keepsShort(b.getBool("preserve_short_sequences")) {}

  int64_t getPadding(int64_t width) const {
    return padding < 0 ? width - 1 : std::min(padding, width - 1);
  }
  Value countOfWidth(Value length, int64_t width) const {
    return b.max(plus(b, length, 2 * getPadding(width) - width + 1),
                 b.index(0));
  }
  Value count(Value length) const {
    Value total = b.index(0);
    for (int64_t width : widths)
      total = b.add(total, countOfWidth(length, width));
    if (!keepsShort)
      return total;
    Value isShort = b.both(b.equal(total, 0), b.less(b.index(0), length));
    if (padding < 0)
      b.require(negate(b, isShort),
                "to keep a short row, 'pad_width' must not be negative");
    return b.add(total, b.toIndex(isShort));
  }

  /// The place of its first word, which is negative in the padding, and how
  /// many it has. Past all widths is the whole of a short row.
  std::pair<Value, Value> locate(Value length, Value number) const {
    Value first = b.index(-padding), size = plus(b, length, 2 * padding);
    for (int64_t width : widths) {
      Value many = countOfWidth(length, width),
            isHere = b.isBelow(number, many);
      first = b.select(isHere, plus(b, number, -getPadding(width)), first);
      size = b.select(isHere, b.index(width), size);
      number = b.sub(number, many);
    }
    return {first, size};
  }

  NodeBuilder &b;
  SmallVector<int64_t> widths;
  int64_t padding;
  bool keepsShort;
};
} // namespace

static void convertNGrams(NodeBuilder &b) {
  Grams grams(b);
  if (grams.padding > INT32_MAX ||
      !llvm::all_of(grams.widths, [](int64_t width) {
        return width > 0 && width <= INT32_MAX;
      }))
    return void(
        b.refuse()
        << "needs positive 'ngram_widths', and a 'pad_width', of 31 bits");
  Value data = b.withRank(b.input(0), 1), numWords = b.getLength(data);
  Splits rows = Splits::read(b, b.input(1), numWords);
  // With no words at all, TensorFlow gives not even padding.
  Splits ofRows = Splits::ofLengths(b, rows.countRows(), [&](Value row) {
    return b.select(b.equal(numWords, 0), b.index(0),
                    grams.count(rows.getLength(row)));
  });
  Value rowOf = ofRows.getRows();
  auto locate = [&](Value gram) {
    Value row = b.extract(rowOf, gram);
    return grams.locate(rows.getLength(row), b.sub(gram, ofRows.getStart(row)));
  };
  Value pads = StringConstantOp::create(
      b, RankedTensorType::get({2}, b.getType<StringType>()),
      b.getStrArrayAttr({b.getString("left_pad"), b.getString("right_pad")}));
  Value joined = joinRows(
      b,
      Splits::ofLengths(b, b.getLength(rowOf),
                        [&](Value gram) { return locate(gram).second; }),
      tensor::ConcatOp::create(b, 0, ValueRange{pads, data}),
      [&](Value gram, Value column) {
        Value row = b.extract(rowOf, gram),
              place = b.add(locate(gram).first, column);
        return b.select(b.isBelow(place, rows.getLength(row)),
                        plus(b, b.add(rows.getStart(row), place), 2),
                        b.select(b.isNegative(place), b.index(0), b.index(1)));
      });
  b.results = {joined, ofRows.as(getElementType(b.input(1)))};
}

static void convertSegmentJoin(NodeBuilder &b) {
  RowView data(b, b.input(0), countAxes(b, b.input(1)));
  b.requireSameShape(data.leadingShape, b.getShape(b.input(1)),
                     "the data's shape does not start with that of the ids");
  Value ids = b.flatten(b.input(1)),
        numSegments = readSize(b, b.input(2), "the number of segments"),
        width = data.rowSize;
  Splits segments = Splits::ofRows(b, numSegments, data.numRows,
                                   [&](Value i) { return indexAt(b, ids, i); });
  Value order = sortPositions(b, data.numRows, [&](Value i, Value j) {
    return b.less(b.extract(ids, i), b.extract(ids, j));
  });
  Splits cells =
      Splits::ofLengths(b, b.mul(numSegments, width), [&](Value cell) {
        return segments.getLength(b.div(cell, width));
      });
  Value joined =
      joinRows(b, cells, b.flatten(data.matrix), [&](Value cell, Value member) {
        Value row = b.extract(
            order, b.add(segments.getStart(b.div(cell, width)), member));
        return b.add(b.mul(row, width), b.rem(cell, width));
      });
  b.setResult(data.restore(b.reshape(joined, {numSegments, width})));
}

void graph::addPhraseOps(OpTable &table) {
  table["StringNGrams"] = {"ti", convertNGrams};
  table["UnsortedSegmentJoin"] = {"tii", convertSegmentJoin};
}
