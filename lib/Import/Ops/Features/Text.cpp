//===- Text.cpp - Patterns, templates and encodings -----------------------===//

#include "../Arrays/Splits.h"
#include "../Strings.h"
#include "Features.h"

#include "DfOps/Dialect/DfOps/Families/Strings.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

/// An input of the plain op, or an attribute of the static one.
static Value getOperand(NodeBuilder &b, size_t position, StringRef attr) {
  return b.inputs.size() > 1 ? b.withRank(b.input(position), 0)
                             : makeString(b, b.getString(attr));
}

static void convertReplace(NodeBuilder &b) {
  Value pattern = getOperand(b, 1, "pattern"),
        rewrite = getOperand(b, 2, "rewrite");
  b.setResult(StringReplaceOp::create(b, b.input(0), pattern, rewrite,
                                      !b.getBool("replace_global")));
}

static void convertFormat(NodeBuilder &b) {
  StringRef mark = b.getString("placeholder"), text = b.getString("template");
  int64_t edge = b.getInt("summarize");
  SmallVector<StringRef> between;
  if (!mark.empty())
    text.split(between, mark);
  if (between.size() != b.inputs.size() + 1)
    return void(
        b.refuse() << "needs a 'placeholder' in its 'template' for each input");
  Values parts = {makeString(b, between.front())};
  for (auto [input, after] :
       llvm::zip_equal(b.inputs, llvm::drop_begin(between)))
    parts.append(
        {StringSummaryOp::create(b, input, edge), makeString(b, after)});
  b.setResult(StringJoinOp::create(b, parts, StringRef()));
}

static void requireUtf8(NodeBuilder &b, StringRef attr) {
  StringRef name = b.getString(attr);
  if (!name.equals_insensitive("utf-8") && !name.equals_insensitive("utf8"))
    b.refuse() << "supports only UTF-8 as its attribute '" << attr << "'";
}

/// What the node's policy makes of a code that may be bad.
static Value mend(NodeBuilder &b, Value code, Value isBad) {
  if (b.getString("errors") == "strict")
    b.require(negate(b, isBad), "the text is not valid Unicode");
  return b.select(
      isBad,
      b.number(double(int32_t(b.getInt("replacement_char"))), code.getType()),
      code);
}

static void convertDecode(NodeBuilder &b) {
  requireUtf8(b, "input_encoding");
  auto decoded = StringDecodeOp::create(b, b.input(0), /*utf8=*/true);
  Value codes = decoded.getCodes();
  // Controls are below the space, and what is malformed is -1.
  Value least = b.number(b.getBool("replace_control_characters") ? ' ' : 0,
                         b.getI32Type());
  Splits splits{&b, castElements(b, decoded.getSplits(), b.getIndexType())};
  if (b.getString("errors") == "ignore") {
    Splits counted = Splits::ofLengths(b, b.getLength(codes), [&](Value i) {
      return b.toIndex(isAtMost(b, least, b.extract(codes, i)));
    });
    splits.starts = take(b, counted.starts, splits.starts);
    codes = take(b, codes, counted.getRows());
  }
  b.results = {splits.as(b.getDType("Tsplits")),
               b.map(codes, b.getI32Type(), [&](ValueRange code) {
                 return mend(b, code[0], b.less(code[0], least));
               })};
}

static void convertEncode(NodeBuilder &b) {
  requireUtf8(b, "output_encoding");
  bool keepsBad = b.getString("errors") == "ignore";
  Value codes =
      b.map(b.withRank(b.input(0), 1), b.getI32Type(), [&](ValueRange item) {
        Scalar code{&b, item[0]};
        auto isIn = [&](int first, int last) {
          return (code >= code.like(first)) & (code <= code.like(last));
        };
        // Surrogates, and what Unicode sets aside as no characters.
        Scalar isBad = (!isIn(0, 0x10ffff)) | isIn(0xd800, 0xdfff) |
                       isIn(0xfdd0, 0xfdef) |
                       equal(code & code.like(0xfffe), code.like(0xfffe));
        Value mended = mend(b, code.value, isBad.value);
        return keepsBad
                   ? where(isIn(0xd800, 0xdfff), code.like(0xfffd), code).value
                   : mended;
      });
  b.setResult(StringJoinRunsOp::create(
      b, StringEncodeOp::create(b, codes),
      castElements(b, b.withRank(b.input(1), 1), b.getI64Type()), StringRef()));
}

static void convertDecodeRaw(NodeBuilder &b) {
  Type element = b.getDType("out_type");
  bool isLittleEndian = b.getBool("little_endian");
  if (isa<StringType>(element))
    return void(
        b.refuse() << "cannot have DT_STRING as its attribute 'out_type'");
  int64_t width = llvm::divideCeil(element.getIntOrFloatBitWidth(), 8);
  auto decoded = StringDecodeOp::create(b, b.input(0), /*utf8=*/false);
  Value bytes = decoded.getCodes(), count = b.getSize(b.input(0)),
        length = b.div(b.getLength(bytes), count);
  requireEach(b, count, "the strings differ in length", [&](Value i) {
    return b.equal(indexAt(b, decoded.getSplits(), plus(b, i, 1)),
                   b.mul(plus(b, i, 1), length));
  });
  b.require(b.equal(b.rem(length, b.index(width)), 0),
            "a string does not have a whole number of elements");
  Type word = b.getIntegerType(8 * width);
  Value numbers = b.generate(
      b.div(b.getLength(bytes), b.index(width)), element, bytes,
      [&](ValueRange i) {
        Scalar bits{&b, b.number(0, word)};
        for (int64_t k = 0; k < width; ++k) {
          Scalar byte{
              &b, b.extract(bytes, plus(b, b.mul(i[0], b.index(width)), k))};
          bits = bits | byte.to(word).apply<arith::ShLIOp>(bits.like(
                            8.0 * double(isLittleEndian ? k : width - 1 - k)));
        }
        return isa<FloatType>(element)
                   ? b.createOrFold<arith::BitcastOp>(element, bits.value)
                   : bits.to(element).value;
      });
  b.setResult(b.reshapeTo(
      numbers, b.concatVectors({b.getShape(b.input(0)),
                                makeShape(b, b.div(length, b.index(width)))})));
}

void graph::addTextOps(OpTable &table) {
  table["RegexReplace"] = {"ttt", convertReplace};
  table["StaticRegexReplace"] = {"t", convertReplace};
  table["StringFormat"] = {"t*", convertFormat};
  table["UnicodeDecode"] = {"t", convertDecode};
  table["UnicodeEncode"] = {"ii", convertEncode};
  table["DecodeRaw"] = {"t", convertDecodeRaw};
}
