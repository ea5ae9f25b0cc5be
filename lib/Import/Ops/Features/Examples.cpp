//===- Examples.cpp - Features from `tf.train.Example`s -------------------===//

#include "../Arrays/Splits.h"
#include "Features.h"

#include "DfOps/Dialect/DfOps/Families/Strings.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

namespace {

/// The features in the order of their keys: sparse, dense and ragged.
class Parser {
public:
  explicit Parser(NodeBuilder &b)
      : b(b), isBatch(!hasRankZero(b.input(0).getType())) {}

  /// Returns how many the attribute has.
  size_t addTypes(StringRef attr) {
    const auto &dtypes = b.getList(attr).type();
    for (int dtype : dtypes) {
      Type element = b.convertDType(dtype, attr);
      if (!element.isF32() && !element.isSignlessInteger(64) &&
          !isa<StringType>(element))
        b.refuse() << "cannot have " << getDTypeName(dtype)
                   << " in its attribute '" << attr << "'";
      types.push_back(getBatchType(element));
    }
    return dtypes.size();
  }

  void parse(ValueRange givenKeys) {
    Values keys;
    for (Value key : givenKeys)
      keys.push_back(b.flatten(key));
    Value examples =
        isBatch ? b.withRank(b.input(0), 1) : b.flatten(b.input(0));
    numExamples = b.getLength(examples);
    parsed = ParseExamplesOp::create(
        b,
        RankedTensorType::get({ShapedType::kDynamic, ShapedType::kDynamic},
                              b.getI64Type()),
        types, examples, tensor::ConcatOp::create(b, 0, keys));
  }

  Value getValues(size_t feature) { return parsed.getValues()[feature]; }
  Splits getRows(size_t feature) {
    return Splits::ofLengths(b, numExamples, [&](Value i) {
      return b.max(getCount(feature, i), b.index(0));
    });
  }

  void addSparse(size_t count) {
    Values values, shapes;
    for (size_t feature = 0; feature < count; ++feature) {
      Splits rows = getRows(feature);
      Value indices = rows.getCoordinates();
      b.results.push_back(isBatch ? indices
                                  : AxisView(b, indices, b.index(1))
                                        .take(makeShape(b, b.index(1))));
      values.push_back(getValues(feature));
      shapes.push_back(castElements(
          b, makeShape(b, withBatch({rows.getLongest()})), b.getI64Type()));
    }
    b.results.append(values);
    b.results.append(shapes);
  }

  /// A first size of -1 is that of the longest, to which the others are padded.
  Value getDense(size_t feature, const tf::TensorShapeProto &shape,
                 Value givenDefault) {
    Dims dims;
    bool isPadded = shape.dim_size() > 0 && shape.dim(0).size() < 0;
    for (const auto &dim : llvm::drop_begin(shape.dim(), isPadded)) {
      if (dim.size() < 0)
        b.refuse()
            << "needs 'dense_shapes' that are known, but for their first sizes";
      dims.push_back(b.index(std::max<int64_t>(dim.size(), 0)));
    }
    if (shape.unknown_rank())
      b.refuse() << "needs 'dense_shapes' of known rank";
    Value size = b.getShapeSize(makeShape(b, dims)),
          filler = b.flatten(givenDefault), numFillers = b.getLength(filler),
          hasDefault = b.less(b.index(0), numFillers),
          values = getValues(feature);
    std::string which = "dense feature " + std::to_string(numDense++);
    b.require(isPadded
                  ? b.equal(numFillers, 1)
                  : b.either(b.equal(numFillers, 0), b.equal(numFillers, size)),
              "the default of " + which + " has the wrong size");
    Splits rows = getRows(feature);
    requireEach(b, numExamples, which + " has the wrong number of values",
                [&](Value i) {
                  return isPadded
                             ? b.equal(b.rem(rows.getLength(i), size), 0)
                             : b.either(b.isNegative(getCount(feature, i)),
                                        b.equal(getCount(feature, i), size));
                });
    requireEach(b, numExamples, which + " is missing, and has no default",
                [&](Value i) {
                  return b.either(hasDefault, isAtMost(b, b.index(0),
                                                       getCount(feature, i)));
                });
    if (isPadded)
      dims.insert(dims.begin(), b.div(rows.getLongest(), size));
    Value matrix = b.generate(
        {numExamples, b.product(dims)}, getElementType(values), values,
        [&](ValueRange at) {
          return choose(
              b, b.less(at[1], rows.getLength(at[0])),
              [&] {
                return b.extract(values, b.add(rows.getStart(at[0]), at[1]));
              },
              [&] { return b.extract(filler, b.rem(at[1], numFillers)); });
        });
    return b.reshape(matrix, withBatch(dims));
  }

private:
  Value getCount(size_t feature, Value example) {
    return indexAt(b, parsed.getCounts(), {b.index(int64_t(feature)), example});
  }
  Dims withBatch(Dims dims) const {
    if (isBatch)
      dims.insert(dims.begin(), numExamples);
    return dims;
  }

  NodeBuilder &b;
  const bool isBatch;
  SmallVector<Type> types;
  ParseExamplesOp parsed;
  Value numExamples;
  int numDense = 0;
};

} // namespace

/// After the examples and their names come the keys, and then the defaults.
static void convertParse(NodeBuilder &b) {
  bool hasRagged = b.node.getOp() == "ParseExampleV2";
  Parser parser(b);
  size_t numSparse = parser.addTypes("sparse_types"),
         numDense = parser.addTypes("Tdense"),
         numRagged = hasRagged ? parser.addTypes("ragged_value_types") : 0,
         numKeys = hasRagged ? 3 : numSparse + numDense;
  const auto &shapes = b.getList("dense_shapes").shape();
  if (numKeys == 0 || b.inputs.size() != 2 + numKeys + numDense ||
      size_t(shapes.size()) != numDense ||
      (hasRagged &&
       size_t(b.getList("ragged_split_types").type_size()) != numRagged))
    b.refuse() << "needs a key and a type for each feature, and a default and "
                  "a shape for each dense one";
  if (b.isRefused())
    return;
  parser.parse(ValueRange(b.inputs).slice(2, numKeys));
  parser.addSparse(numSparse);
  for (size_t i = 0; i < numDense; ++i)
    b.results.push_back(parser.getDense(numSparse + i, shapes[int(i)],
                                        b.input(2 + numKeys + i)));
  for (size_t i = 0; i < numRagged; ++i)
    b.results.push_back(parser.getValues(numSparse + numDense + i));
  for (size_t i = 0; i < numRagged; ++i) {
    Type integer = b.convertDType(b.getList("ragged_split_types").type(int(i)),
                                  "ragged_split_types");
    b.results.push_back(
        parser.getRows(numSparse + numDense + i)
            .as(integer.isSignlessInteger(32) ? integer : b.getI64Type()));
  }
}

void graph::addExampleOps(OpTable &table) {
  table["ParseExample"] = table["ParseExampleV2"] = {"ttt*", convertParse};
}
