//===- Accumulators.cpp - Conditional accumulators ------------------------===//

#include "Containers.h"
#include "Handles.h"
#include "OpInfo.h"

#include "DfOps/Dialect/DfOps/Families/Accumulators.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static void createAccumulator(NodeBuilder &b, bool isSparse) {
  Type element = b.getDType("dtype");
  const tf::TensorShapeProto &shape = b.getAttr("shape").shape();
  if (!isa<FloatType>(element))
    return void(b.refuse() << "needs floats as its 'dtype', not "
                           << getDTypeName(toDType(element)));
  // Sparse rows may have more dimensions than the shape names.
  Type value = isSparse ? UnrankedTensorType::get(element)
                        : getValueType(shape, element);
  auto handle = createHandle<AccumulatorOp>(
      b, AccumulatorType::get(b.getContext(), value, isSparse));
  handle.setSum(b.getString("reduction_type") == "SUM");
  if (isSparse && shape.dim_size() > 0)
    handle.setLeadingDims(
        ArrayRef<int64_t>(llvm::map_to_vector(shape.dim(), [](const auto &dim) {
          return std::max<int64_t>(dim.size(), -1);
        })));
}

/// The type of the first input, or null if the node is refused.
static AccumulatorType getAccumulator(NodeBuilder &b) {
  auto type = dyn_cast<AccumulatorType>(b.input(0).getType());
  if (!type)
    b.refuse() << "needs an accumulator as input 0, but '"
               << b.node.inputs[0].node->name << "' gives "
               << b.input(0).getType();
  return type;
}

/// As above, for an op that has a `dtype` and is for one kind.
static AccumulatorType getAccumulator(NodeBuilder &b, bool isSparse,
                                      Type element) {
  AccumulatorType type = getAccumulator(b);
  if (!type)
    return nullptr;
  if (type.getSparse() != isSparse)
    b.refuse() << "needs a " << (isSparse ? "sparse" : "dense")
               << " accumulator";
  if (Type own = getElementTypeOrSelf(type.getValueType()); own != element)
    b.refuse() << "has " << getDTypeName(toDType(element))
               << " as its 'dtype', but its accumulator has "
               << getDTypeName(toDType(own));
  return b.isRefused() ? nullptr : type;
}

static Value getStep(NodeBuilder &b) { return b.withRank(b.input(1), 0); }

static Value asTensor(NodeBuilder &b, Value value) {
  return isa<TensorType>(value.getType()) ? value : hideShape(b, value);
}

static void convertApply(NodeBuilder &b) {
  Value value = b.input(2);
  AccumulatorType type =
      getAccumulator(b, /*isSparse=*/false, getElementType(value));
  if (!type)
    return;
  // A wrong shape is no error in a value that is stale.
  if (failed(verifyCompatibleShape(asTensorType(value.getType()),
                                   asTensorType(type.getValueType()))))
    value = hideShape(b, value);
  AccumulateOp::create(b, b.input(0), value, getStep(b));
}

static void convertApplyRows(NodeBuilder &b) {
  if (!getAccumulator(b, /*isSparse=*/true, getElementType(b.input(3))))
    return;
  Value indices = asTensor(b, b.input(2)), rows = asTensor(b, b.input(3)),
        shape =
            b.getBool("has_known_shape") ? asTensor(b, b.input(4)) : nullptr;
  AccumulateRowsOp::create(b, b.input(0), indices, rows, getStep(b), shape);
}

static void take(NodeBuilder &b, bool isSparse) {
  if (getAccumulator(b, isSparse, b.getDType("dtype")))
    b.results = AccumulatorTakeOp::create(b, b.input(0), getCount(b), Value(),
                                          IntegerAttr())
                    .getResults();
}

static void convertSetStep(NodeBuilder &b) {
  if (getAccumulator(b))
    AccumulatorSetStepOp::create(b, b.input(0), getStep(b));
}

static void convertCount(NodeBuilder &b) {
  if (getAccumulator(b))
    convertSize<AccumulatorSizeOp>(b);
}

void graph::addAccumulatorOps(OpTable &table) {
  for (std::string prefix : {"", "Resource"}) {
    table[prefix + "ConditionalAccumulator"] = {
        "", [](NodeBuilder &b) { createAccumulator(b, /*isSparse=*/false); }};
    table[prefix + "AccumulatorApplyGradient"] = {"ait", convertApply};
    table[prefix + "AccumulatorTakeGradient"] = {
        "ai", [](NodeBuilder &b) { take(b, /*isSparse=*/false); }, kAnyDType,
        kMayBlock};
    table[prefix + "AccumulatorSetGlobalStep"] = {"ai", convertSetStep};
    table[prefix + "AccumulatorNumAccumulated"] = {"a", convertCount, kAnyDType,
                                                   kObservesState};
  }
  table["SparseConditionalAccumulator"] = {
      "", [](NodeBuilder &b) { createAccumulator(b, /*isSparse=*/true); }};
  table["SparseAccumulatorApplyGradient"] = {"aiiti", convertApplyRows};
  table["SparseAccumulatorTakeGradient"] = {
      "ai", [](NodeBuilder &b) { take(b, /*isSparse=*/true); }, kAnyDType,
      kMayBlock};
}
