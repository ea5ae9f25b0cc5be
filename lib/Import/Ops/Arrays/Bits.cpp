//===- Bits.cpp - Ops on the bits of elements -----------------------------===//

#include "Families.h"
#include "Indexing.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using namespace mlir::dfops::graph::arrays;

/// The bits of a number, as an unsigned integer.
static Scalar toBits(NodeBuilder &b, Value value) {
  unsigned width = value.getType().getIntOrFloatBitWidth();
  if (isa<FloatType>(value.getType()))
    value = b.createOrFold<arith::BitcastOp>(b.getIntegerType(width), value);
  return {&b, b.withSignedness(value, b.getIntegerType(width, false))};
}

/// The number that has the lowest of the bits.
static Value fromBits(NodeBuilder &b, Scalar bits, Type type) {
  Value low = bits.to(b.getIntegerType(type.getIntOrFloatBitWidth())).value;
  return isa<FloatType>(type) ? b.createOrFold<arith::BitcastOp>(type, low)
                              : b.withSignedness(low, type);
}

/// The last axis holds the parts of a wider element, from the lowest.
static void convertBitcast(NodeBuilder &b) {
  Type type = b.getDType("type");
  if (b.isRefused())
    return;
  unsigned from = getElementType(b.input(0)).getIntOrFloatBitWidth(),
           to = type.getIntOrFloatBitWidth();
  if (from == to)
    return b.setResult(b.map(b.input(0), type, [&](ValueRange item) {
      return fromBits(b, toBits(b, item[0]), type);
    }));
  if (from > to) {
    Value offsets = b.generate(
        b.index(from / to), b.getIndexType(), {},
        [&](ValueRange part) { return b.mul(part[0], b.index(to)); });
    return b.setResult(b.map(
        {b.expandDims(b.input(0), -1), offsets}, type, [&](ValueRange items) {
          Scalar bits = toBits(b, items[0]);
          return fromBits(b,
                          bits.apply<arith::ShRUIOp>(
                              Scalar{&b, items[1]}.to(bits.getType())),
                          type);
        }));
  }
  AxisView view(b, b.input(0), b.index(-1));
  b.require(b.equal(view.length, to / from),
            "the last axis needs " + Twine(to / from) + " elements");
  Value joined = b.generate(view.outer, type, view.cube, [&](ValueRange i) {
    Scalar bits{&b, b.number(0, b.getIntegerType(to, false))};
    for (unsigned part : llvm::seq(to / from))
      bits = bits |
             toBits(b, b.extract(view.cube, {i[0], b.index(part), b.index(0)}))
                 .to(bits.getType())
                 .apply<arith::ShLIOp>(bits.like(part * from));
    return fromBits(b, bits, type);
  });
  b.setResult(
      b.reshapeTo(joined, b.sliceVector(view.shape, b.index(0), view.axis)));
}

static void convertPopulationCount(NodeBuilder &b) {
  Type type = b.getIntegerType(8, false);
  b.setResult(b.map(b.inputs, type, [&](ValueRange item) {
    return Scalar{&b, item[0]}.apply<math::CtPopOp>().to(type).value;
  }));
}

static void convertCheckNumerics(NodeBuilder &b) {
  Value flat = b.flatten(b.input(0));
  requireEach(b, b.getLength(flat),
              b.getString("message") + ": the tensor has NaN or Inf values",
              [&](Value i) {
                Scalar x{&b, b.extract(flat, i)};
                return (x.apply<math::AbsFOp>() < x.like(INFINITY)).value;
              });
  b.results = b.inputs;
}

void graph::addBitOps(OpTable &table) {
  table["PopulationCount"] = {"T", convertPopulationCount, kInteger};
  table["Bitcast"] = {"T", convertBitcast, kNumber};
  table["CheckNumerics"] =
      table["CheckNumericsV2"] = {"T", convertCheckNumerics, kFloat};
}
