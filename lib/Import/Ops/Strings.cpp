//===- Strings.cpp - Ops on strings ---------------------------------------===//

#include "Strings.h"

#include "OpInfo.h"

#include "DfOps/Dialect/DfOps/Families/Strings.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// Gives one shape to all that are not scalars.
static Values broadcast(NodeBuilder &b, Values values) {
  Values shapes;
  for (Value value : values)
    if (!hasRankZero(value.getType()))
      shapes.push_back(b.getShape(value));
  if (shapes.size() < 2)
    return values;
  Value shape = b.getBroadcastShape(shapes);
  for (Value &value : values)
    if (!hasRankZero(value.getType()))
      value = b.broadcastTo(value, shape);
  return values;
}

static Value castAll(NodeBuilder &b, Value numbers, Type element) {
  if (getElementType(numbers) == element)
    return numbers;
  return b.map(numbers, element,
               [&](ValueRange item) { return b.castScalar(item[0], element); });
}

/// For what TensorFlow's kernel rejects, though the op's definition allows it.
static void failIf(NodeBuilder &b, bool isWrong, const Twine &problem) {
  b.require(b.number(!isWrong, b.getI1Type()), problem);
}

Value graph::compareStrings(NodeBuilder &b) {
  Values pair = broadcast(b, b.inputs);
  return StringEqualOp::create(b, pair[0], pair[1]);
}

Value graph::addStrings(NodeBuilder &b) {
  return StringJoinOp::create(b, broadcast(b, b.inputs), StringRef());
}

Value graph::makeString(NodeBuilder &b, StringRef text) {
  return StringConstantOp::create(b, b.getType<StringType>(),
                                  b.getStrArrayAttr(text));
}

Value graph::hasCharacters(NodeBuilder &b, Value string) {
  return b.castScalar(StringLengthOp::create(b, string, false), b.getI1Type());
}

static OpInfo hashToBuckets(StringRef function) {
  auto convert = [=](NodeBuilder &b) {
    DenseI64ArrayAttr key;
    if (function == "sip") {
      SmallVector<int64_t> words(b.getList("key").i().begin(),
                                 b.getList("key").i().end());
      failIf(b, words.size() != 2, "the key must have two elements");
      words.resize(2);
      key = b.getDenseI64ArrayAttr(words);
    }
    Value count = arith::ConstantIntOp::create(b, b.getInt("num_buckets"), 64),
          hashes = StringHashOp::create(b, function, b.input(0), key);
    b.setResult(b.map(hashes, b.getI64Type(), [&](ValueRange hash) -> Value {
      return arith::RemUIOp::create(b, hash[0], count);
    }));
  };
  return {"t", convert};
}

static void convertFingerprint(NodeBuilder &b) {
  Value known = makeString(b, "farmhash64");
  b.require(StringEqualOp::create(b, b.withRank(b.input(1), 0), known),
            "the only method is farmhash64");
  b.setResult(FingerprintOp::create(b, b.input(0)));
}

static void convertAsString(NodeBuilder &b) {
  constexpr int64_t kWidest = 999'999;
  int64_t width = b.getInt("width"), precision = b.getInt("precision");
  bool scientific = b.getBool("scientific"), shortest = b.getBool("shortest");
  StringRef fill = b.getString("fill");
  Type element = getElementType(b.input(0));
  bool isInteger = isa<IntegerType>(element), isText = isa<StringType>(element);
  if (width > kWidest || precision > kWidest)
    return void(b.refuse() << "needs a 'width' and a 'precision' of at most "
                           << kWidest);
  if (isInteger && (scientific || shortest || precision >= 0))
    return b.failNode("only floats have a precision and a notation",
                      b.getType<StringType>());
  if (scientific && shortest)
    return b.failNode("the notation cannot be both scientific and shortest",
                      b.getType<StringType>());
  if (fill.size() > 1 || !StringRef(" +-0#").contains(fill))
    return b.failNode("the fill must be a space, +, -, 0 or #",
                      b.getType<StringType>());
  if (isText && width <= 0)
    return b.setResult(b.input(0));
  if (element.isInteger(1) || (isInteger && width < 0 && fill.empty()))
    return b.setResult(ToStringOp::create(b, b.input(0)));
  std::string format = "%" + fill.str();
  if (width >= 0)
    format += std::to_string(width);
  if (precision >= 0)
    format += "." + std::to_string(precision);
  format += isText       ? 's'
            : isInteger  ? 'd'
            : shortest   ? 'g'
            : scientific ? 'e'
                         : 'f';
  b.setResult(StringFormatOp::create(b, format, b.input(0)));
}

static bool countsCharacters(NodeBuilder &b) {
  return b.getString("unit") == "UTF8_CHAR";
}

static void convertSubstr(NodeBuilder &b) {
  b.requireSameShape(b.getShape(b.input(1)), b.getShape(b.input(2)),
                     "the starts and the lengths must have one shape");
  Values all = broadcast(b, {b.input(0), castAll(b, b.input(1), b.getI64Type()),
                             castAll(b, b.input(2), b.getI64Type())});
  b.setResult(
      SubstringOp::create(b, all[0], all[1], all[2], countsCharacters(b)));
}

/// What is known of the shape that `ReduceJoin` gives, or null.
static Type getReducedType(NodeBuilder &b, bool keepsDims) {
  std::optional<Dims> axes = b.getIndices(b.input(1));
  if (!axes || !hasRank(b.input(0)))
    return nullptr;
  constexpr int64_t kReduced = -1;
  SmallVector<int64_t> shape(asTensorType(b.input(0).getType()).getShape());
  int64_t rank = std::ssize(shape);
  for (Value axis : *axes) {
    int64_t known = getConstantIntValue(axis).value_or(rank);
    if (known < -rank || known >= rank)
      return nullptr;
    shape[known < 0 ? known + rank : known] = keepsDims ? 1 : kReduced;
  }
  llvm::erase(shape, kReduced);
  return getValueType(shape, b.getType<StringType>());
}

static void convertReduceJoin(NodeBuilder &b) {
  bool keepsDims = b.getBool("keep_dims");
  Value joined = StringReduceOp::create(b, b.input(0),
                                        castAll(b, b.input(1), b.getI64Type()),
                                        b.getString("separator"), keepsDims);
  Type type = getReducedType(b, keepsDims);
  b.setResult(type ? b.convert(joined, type) : joined);
}

template <typename Op>
static void convertEdit(NodeBuilder &b) {
  b.setResult(Op::create(b, b.input(0)));
}

template <typename Op, typename Option>
static void split(NodeBuilder &b, Option option) {
  Value strings = b.withRank(b.input(0), 1);
  b.results =
      Op::create(b, strings, b.withRank(b.input(1), 0), option).getResults();
}

//===----------------------------------------------------------------------===//
// Ops of other families, which run on numbers that stand for the strings
//===----------------------------------------------------------------------===//

static Value pick(NodeBuilder &b, Value vector, Value positions) {
  Value ranked = hasRank(positions) ? positions : b.flatten(positions);
  Value picked = b.generate(
      b.getDims(ranked), getElementType(vector), vector, [&](ValueRange at) {
        return b.extract(vector, b.toIndex(b.extract(ranked, at)));
      });
  return ranked == positions ? picked
                             : b.reshapeTo(picked, b.getShape(positions));
}

/// Each replaces the inputs with ids, and gives the strings that those index.
static Value internFirst(NodeBuilder &b) {
  Value strings = b.flatten(b.input(0));
  b.inputs[0] = StringInternOp::create(b, b.input(0));
  return strings;
}
static Value internBoth(NodeBuilder &b) {
  Values vectors = {b.withRank(b.input(0), 1), b.withRank(b.input(1), 1)};
  Value strings = tensor::ConcatOp::create(b, 0, vectors),
        ids = StringInternOp::create(b, strings),
        middle = b.getLength(vectors[0]);
  b.inputs = {b.sliceVector(ids, b.index(0), middle),
              b.sliceVector(ids, middle, b.getLength(ids))};
  return strings;
}

/// For an op that only compares elements, and whose first result has some.
static void extendToStrings(OpInfo &info, Value (*intern)(NodeBuilder &)) {
  info.dtypes |= kString;
  info.convert = [=, onNumbers = info.convert](NodeBuilder &b) {
    Value strings = holdsStrings(b.input(0).getType()) ? intern(b) : nullptr;
    onNumbers(b);
    if (strings && !b.isRefused())
      b.results[0] = pick(b, strings, b.results[0]);
  };
}

void graph::addStringOps(OpTable &table) {
  table["StringToHashBucketFast"] = hashToBuckets("farm");
  table["StringToHashBucket"] = hashToBuckets("murmur");
  table["StringToHashBucketStrong"] = hashToBuckets("sip");
  table["Fingerprint"] = {"tt", convertFingerprint};
  table["AsString"] = {"T", convertAsString};
  table["StringToNumber"] = {
      "t", [](NodeBuilder &b) {
        b.setResult(StringParseOp::create(
            b, withElementType(b.input(0).getType(), b.getDType("out_type")),
            b.input(0)));
      }};
  table["StringLength"] = {
      "t", [](NodeBuilder &b) {
        b.setResult(castAll(
            b, StringLengthOp::create(b, b.input(0), countsCharacters(b)),
            b.getI32Type()));
      }};
  table["StringLower"] = {"t", convertEdit<StringLowerOp>};
  table["StringUpper"] = {"t", convertEdit<StringUpperOp>};
  table["StringStrip"] = {"t", convertEdit<StringStripOp>};
  table["Substr"] = {"tii", convertSubstr};
  table["StringJoin"] = {"tt*", [](NodeBuilder &b) {
                           b.setResult(StringJoinOp::create(
                               b, b.inputs, b.getString("separator")));
                         }};
  table["ReduceJoin"] = {"ti", convertReduceJoin};
  table["StringSplit"] = {"tt", [](NodeBuilder &b) {
                            split<StringTokenizeOp>(b, b.getBool("skip_empty"));
                          }};
  table["StringSplitV2"] = {"tt", [](NodeBuilder &b) {
                              split<StringSplitOp>(
                                  b, uint64_t(b.getInt("maxsplit")));
                            }};
  for (StringRef name :
       {"Unique", "UniqueV2", "UniqueWithCounts", "UniqueWithCountsV2"})
    extendToStrings(table[name], internFirst);
  extendToStrings(table["ListDiff"], internBoth);
}
