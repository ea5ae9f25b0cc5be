//===- Complex.cpp - Ops on complex numbers -------------------------------===//

#include "../../Builders/Complex.h"
#include "../../Builders/Kernels.h"
#include "../NodeBuilder.h"
#include "Maths.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
using C = Complex;
using S = Scalar;

static bool isComplex(Value value) {
  return getElementType(value) == getComplexType(value.getContext());
}

static Value toElement(C number) { return number.pack(); }
static Value toElement(S number) {
  return number.isFloat() ? number.to(number.builder->getF32Type()).value
                          : number.value;
}

template <typename Result, typename... Numbers>
static Value mapComplex(NodeBuilder &b, ValueRange operands, Type type,
                        Result (*formula)(Numbers...)) {
  return b.map(operands, type, [&](ValueRange values) {
    auto next = values.begin();
    return toElement(
        std::apply(formula, std::tuple{Numbers::unpack(b, *next++)...}));
  });
}

/// An op on complex inputs, which gives complex numbers or floats.
template <typename Result, typename... Numbers>
static OpInfo pointwise(Result (*formula)(Numbers...)) {
  auto convert = [=](NodeBuilder &b) {
    if (!isComplex(b.input(0)))
      return void(b.refuse() << "needs DT_COMPLEX64");
    Type type = std::is_same_v<Result, C> ? getComplexType(b.getContext())
                                          : b.getF32Type();
    b.setResult(mapComplex(b, b.inputs, type, formula));
  };
  return {StringRef("TT", sizeof...(Numbers)), convert};
}

static S getReal(C z) { return z.real; }
static S getImaginary(C z) { return z.imaginary; }
static C getZero(C z) { return {z.real.like(0), z.real.like(0)}; }
static S isZero(C z) { return equal(z.squaredSize(), z.real.like(0)); }

static S getSize(C z) {
  S infinity = z.real.like(INFINITY);
  auto isInfinite = [&](S x) {
    return equal(x.apply<math::AbsFOp>(), infinity);
  };
  return where(isInfinite(z.real) | isInfinite(z.imaginary), infinity,
               z.squaredSize().apply<math::SqrtOp>());
}

static Value join(NodeBuilder &b, Value real, Value imaginary) {
  return b.map({real, imaginary}, getComplexType(b.getContext()),
               [&](ValueRange parts) {
                 return C{{&b, parts[0]}, {&b, parts[1]}}.pack();
               });
}

/// A linear op works on the real and the imaginary parts apart.
static OpInfo byParts(const OpInfo &ofReals) {
  auto convert = [convertReals = ofReals.convert](NodeBuilder &b) {
    Values inputs = b.inputs, parts;
    for (auto getPart : {getReal, getImaginary}) {
      for (auto [input, whole] : llvm::zip_equal(b.inputs, inputs))
        input = isComplex(whole) ? mapComplex(b, whole, b.getF32Type(), getPart)
                                 : whole;
      b.results.clear();
      convertReals(b);
      if (b.isRefused())
        return;
      parts.push_back(b.results.front());
    }
    b.inputs = inputs;
    b.setResult(join(b, parts[0], parts[1]));
  };
  return {ofReals.signature, convert};
}

static void convertCast(NodeBuilder &b) {
  Value input = b.input(0);
  if (b.getAttr("DstT").type() == tf::DT_COMPLEX64)
    return b.setResult(
        isComplex(input) ? input : join(b, input, b.number(0, b.getF32Type())));
  Type type = b.getDType("DstT");
  if (isa<StringType>(type))
    return void(b.refuse() << "cannot convert to DT_STRING");
  b.setResult(
      castElements(b, mapComplex(b, input, b.getF32Type(), getReal), type));
}

void graph::addComplexOps(OpTable &table) {
  table["Complex"] = {"TT",
                      [](NodeBuilder &b) {
                        if (!getElementType(b.input(0)).isF32())
                          return void(b.refuse()
                                      << "does not support DT_DOUBLE");
                        b.setResult(join(b, b.input(0), b.input(1)));
                      },
                      kFloat};
  table["Real"] = pointwise(getReal);
  table["Imag"] = pointwise(getImaginary);
  table["ComplexAbs"] = pointwise(getSize);
  table["Angle"] = pointwise(+[](C z) {
    ScalarBuilder &b = *z.real.builder;
    return S{&b, math::Atan2Op::create(b, z.imaginary.value, z.real.value)};
  });
  table["Conj"] = pointwise(+[](C z) { return z.conjugate(); });
}

bool graph::needsComplexForm(const NodeBuilder &builder) {
  const tf::AttrValue *target = builder.node.findAttr("DstT");
  return llvm::any_of(builder.inputs, isComplex) ||
         (target && target->type() == tf::DT_COMPLEX64);
}

OpTable graph::getComplexForms(const OpTable &table) {
  // These only move elements, and know no number but zero.
  static constexpr StringLiteral kMovers =
      "BroadcastTo Case ConcatV2 EnsureShape ExpandDims Fill Gather GatherNd "
      "GatherV2 Identity IdentityN If MirrorPad Pack Pad PadV2 PartitionedCall "
      "PlaceholderWithDefault PreventGradient Rank Reshape ReverseV2 Roll "
      "Select SelectV2 Shape ShapeN Size Slice Snapshot Split SplitV Squeeze "
      "StatefulPartitionedCall StatelessCase StatelessIf StatelessWhile "
      "StopGradient StridedSlice StridedSliceGrad Tile Transpose Unpack While "
      "ZerosLike";
  static constexpr StringLiteral kLinear =
      "AddN Cumsum Mean Sum UnsortedSegmentSum";
  OpTable forms;
  for (StringRef name : llvm::split(kMovers, ' '))
    forms[name] = table.at(name);
  for (StringRef name : llvm::split(kLinear, ' '))
    forms[name] = byParts(table.at(name));
  addComplexOps(forms);
  addFourierOps(forms);

  forms["Cast"] = {"T", convertCast, kNumber | kBool};
  forms["Add"] = forms["AddV2"] = pointwise(+[](C a, C b) { return a + b; });
  forms["Sub"] = pointwise(+[](C a, C b) { return a - b; });
  forms["Mul"] = pointwise(+[](C a, C b) { return a * b; });
  forms["Div"] = forms["RealDiv"] = pointwise(+[](C a, C b) { return a / b; });
  forms["DivNoNan"] =
      pointwise(+[](C a, C b) { return where(isZero(b), getZero(b), a / b); });
  forms["MulNoNan"] =
      pointwise(+[](C a, C b) { return where(isZero(b), getZero(b), a * b); });
  forms["Neg"] = pointwise(+[](C z) { return C{-z.real, -z.imaginary}; });
  forms["Square"] = pointwise(+[](C z) { return z * z; });
  forms["Reciprocal"] =
      pointwise(+[](C z) { return z.conjugate() / z.squaredSize(); });
  forms["Sign"] = pointwise(
      +[](C z) { return where(isZero(z), getZero(z), z / getSize(z)); });
  forms["OnesLike"] =
      pointwise(+[](C z) { return C{z.real.like(1), z.real.like(0)}; });
  forms["Exp"] = pointwise(+[](C z) {
    return C::turn(z.imaginary) / (-z.real).apply<math::ExpOp>();
  });
  return forms;
}
