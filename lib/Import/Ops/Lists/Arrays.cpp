//===- Arrays.cpp - TensorArrays and stacks -------------------------------===//
//
// An array's flow is a number that only orders the ops on it.
//
//===----------------------------------------------------------------------===//

#include "../OpInfo.h"
#include "Items.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static bool isThirdVersion(NodeBuilder &b) {
  return !b.node.getOp().ends_with("V2");
}

/// The first input. If it is not of this element type, the step fails.
template <typename Handle>
static Value getHandle(NodeBuilder &b, Type element = nullptr) {
  Value handle = b.input(0);
  StringRef kind = Handle::getMnemonic();
  Type vague =
      Handle::get(UnrankedTensorType::get(element ? element : b.getF32Type()));
  // Old handles are strings, but they last only for the step that made them.
  if (handle.getDefiningOp<StringConstantOp>())
    return RaiseOp::create(b, vague, ErrorCode::NotFound,
                           ("a constant names no " + kind).str())
        .getResult(0);
  if (!isa<Handle>(handle.getType())) {
    b.refuse() << "needs the handle of some " << kind << " as input 0, not "
               << handle.getType();
    return b.fail("", vague);
  }
  Type own = getElementTypeOrSelf(getItemType(handle.getType()));
  if (!element || own == element)
    return handle;
  return b.fail("the " + kind + " holds " + getDTypeName(toDType(own)) +
                    ", not " + getDTypeName(toDType(element)),
                vague);
}

static Value getArrayWithAxes(NodeBuilder &b, Type element) {
  Value array = getHandle<ArrayType>(b, element);
  if (!hasRankZero(getItemType(array.getType())))
    return array;
  return b.fail("the array holds scalars, which have no first axis",
                ArrayType::get(UnrankedTensorType::get(element)));
}

/// Gives a result the shape that TensorFlow noted when it saved the graph. For
/// an item of a stack, nothing else tells it.
static Value narrowAsNoted(NodeBuilder &b, Value result) {
  const tf::AttrValue *noted = b.node.findAttr("_output_shapes");
  if (!noted || noted->list().shape().empty())
    return result;
  return narrow(b, result,
                getValueType(noted->list().shape(0), getElementType(result)));
}

static Value getFlow(NodeBuilder &b) { return b.number(0, b.getF32Type()); }

static void setHandleAndFlow(NodeBuilder &b, Value handle) {
  b.setResult(handle);
  if (isThirdVersion(b))
    b.results.push_back(getFlow(b));
}

static void convertArray(NodeBuilder &b) {
  b.markRead("tensor_array_name");
  Type element = b.getDType("dtype");
  Type item = getValueType(b.getAttr("element_shape").shape(), element);
  bool sameShapes = isThirdVersion(b) && b.getBool("identical_element_shapes");
  setHandleAndFlow(
      b, ArrayNewOp::create(b, ArrayType::get(item), toCount(b, b.input(0)),
                            b.getBool("dynamic_size"),
                            b.getBool("clear_after_read"), sameShapes));
}

static void convertGradient(NodeBuilder &b) {
  Value array = getHandle<ArrayType>(b), outer;
  Type item = getItemType(array.getType());
  if (b.inputs.size() > 2) {
    outer = b.toShape(b.input(2));
    TensorType inner = asTensorType(item);
    TensorType first =
        asTensorType(describeItems(b, outer, inner.getElementType()));
    if (inner.hasRank() && first.hasRank())
      item = getValueType(llvm::to_vector(llvm::concat<const int64_t>(
                              first.getShape(), inner.getShape())),
                          inner.getElementType());
    else
      item = UnrankedTensorType::get(inner.getElementType());
  }
  StringRef source = b.getString("source");
  if (source.contains('\0'))
    b.refuse() << "has a null character in its attribute 'source'";
  setHandleAndFlow(b, ArrayGradientOp::create(b, ArrayType::get(item), array,
                                              source, outer));
}

static void convertRead(NodeBuilder &b) {
  Value array = getHandle<ArrayType>(b, b.getDType("dtype"));
  b.setResult(
      narrowAsNoted(b, ArrayReadOp::create(b, array, toCount(b, b.input(1)))));
}

static void convertWrite(NodeBuilder &b) {
  Value array = getHandle<ArrayType>(b, getElementType(b.input(2)));
  Value index = toCount(b, b.input(1));
  ArrayWriteOp::create(b, array, index,
                       b.convert(b.input(2), getItemType(array.getType())));
  b.setResult(b.input(3));
}

static void convertGather(NodeBuilder &b) {
  Type element = b.getDType("dtype");
  Type item = getValueType(b.getAttr("element_shape").shape(), element);
  Value array = getHandle<ArrayType>(b, element);
  Value indices = b.withRank(b.input(1), 1);
  Value batch = ArrayGatherOp::create(b, array, indices, spellShape(b, item));
  b.setResult(
      narrowAsNoted(b, narrowBatch(b, batch, b.getLength(indices), item)));
}

static void convertScatter(NodeBuilder &b) {
  Value array = getHandle<ArrayType>(b, getElementType(b.input(2)));
  Value indices = toTensor(b, b.input(1));
  ArrayScatterOp::create(b, array, indices, toTensor(b, b.input(2)));
  b.setResult(b.input(3));
}

static void convertConcat(NodeBuilder &b) {
  Type element = b.getDType("dtype");
  Type item = getBatchType(
      getValueType(b.getAttr("element_shape_except0").shape(), element));
  Value array = getArrayWithAxes(b, element);
  auto op = ArrayConcatOp::create(b, array, spellShape(b, item));
  b.results = {narrowAsNoted(b, narrow(b, op.getJoined(), item)),
               op.getLengths()};
}

static void convertSplit(NodeBuilder &b) {
  Value array = getArrayWithAxes(b, getElementType(b.input(1)));
  Value batch = toTensor(b, b.input(1));
  ArraySplitOp::create(b, array, batch, toTensor(b, b.input(2)));
  b.setResult(b.input(3));
}

static void convertSize(NodeBuilder &b) {
  b.setResult(b.castScalar(ArraySizeOp::create(b, getHandle<ArrayType>(b)),
                           b.getI32Type()));
}

static void convertStack(NodeBuilder &b) {
  b.markRead("stack_name");
  Type item = UnrankedTensorType::get(b.getDType("elem_type"));
  b.setResult(
      StackNewOp::create(b, StackType::get(item),
                         b.inputs.empty() ? Value() : toCount(b, b.input(0))));
}

static void convertPush(NodeBuilder &b) {
  b.markRead("swap_memory");
  Value stack = getHandle<StackType>(b, getElementType(b.input(1)));
  StackPushOp::create(b, stack,
                      b.convert(b.input(1), getItemType(stack.getType())));
  b.setResult(b.input(1));
}

static void convertPop(NodeBuilder &b) {
  Value stack = getHandle<StackType>(b, b.getDType("elem_type"));
  b.setResult(narrowAsNoted(b, StackPopOp::create(b, stack)));
}

void graph::addTensorArrayOps(OpTable &table) {
  auto add = [&](StringRef stem, const OpInfo &info) {
    table[(stem + "V2").str()] = table[(stem + "V3").str()] = info;
  };
  add("TensorArray", {"i", convertArray});
  add("TensorArrayGrad", {"at", convertGradient});
  table["TensorArrayGradWithShape"] = {"ati", convertGradient};
  add("TensorArraySize", {"at", convertSize, kAnyDType, kObservesState});
  add("TensorArrayRead", {"ait", convertRead, kAnyDType, kObservesState});
  add("TensorArrayGather", {"ait", convertGather, kAnyDType, kObservesState});
  add("TensorArrayConcat", {"at", convertConcat, kAnyDType, kObservesState});
  add("TensorArrayWrite", {"aiTt", convertWrite});
  add("TensorArrayScatter", {"aiTt", convertScatter});
  add("TensorArraySplit", {"aTit", convertSplit});
  add("TensorArrayClose", {"a", [](NodeBuilder &b) {
                             ArrayCloseOp::create(b, getHandle<ArrayType>(b));
                           }});

  table["Stack"] = {"", convertStack};
  table["StackV2"] = {"i", convertStack};
  table["StackPush"] = table["StackPushV2"] = {"aT", convertPush};
  table["StackPop"] =
      table["StackPopV2"] = {"a", convertPop, kAnyDType, kObservesState};
  table["StackClose"] = table["StackCloseV2"] = {
      "a",
      [](NodeBuilder &b) { StackCloseOp::create(b, getHandle<StackType>(b)); }};
}
