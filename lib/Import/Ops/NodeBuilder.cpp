//===- NodeBuilder.cpp - What an op's conversion works with ---------------===//

#include "NodeBuilder.h"

#include <google/protobuf/util/message_differencer.h>

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

NodeBuilder::NodeBuilder(FileContext &file, const Node &node,
                         const OpBuilder &at, Values inputs)
    : TensorBuilder(getLocation(node, at.getContext()), at), file(file),
      node(node), inputs(std::move(inputs)) {}

InFlightDiagnostic NodeBuilder::refuse() {
  InFlightDiagnostic error = mlir::emitError(getLoc()) << node.getOp() << " ";
  if (std::exchange(refused, true))
    error.abandon();
  return error;
}

void NodeBuilder::verifyDefinition() {
  const tf::OpDef &op = *node.signature;
  if (op.has_deprecation() && file.producer >= op.deprecation().version())
    refuse() << "was removed in version " << op.deprecation().version()
             << ", but the graph's 'producer' is " << file.producer;
  (void)verifyAttrs(node.def->attr(), op, [&] { return refuse(); });
}

const tf::AttrValue &NodeBuilder::getAttr(StringRef name) {
  assert(findAttrDef(*node.signature, name) && "the op has no such attribute");
  markRead(name);
  if (const tf::AttrValue *value =
          findAttr(node.def->attr(), *node.signature, name))
    return *value;
  refuse() << "needs the attribute '" << name << "'";
  return tf::AttrValue::default_instance();
}

Type NodeBuilder::convertDType(int dtype, StringRef attrName) {
  if (Type type = graph::convertDType(tf::DataType(dtype), getContext()))
    return type;
  refuse() << "has the unsupported type " << getDTypeName(dtype)
           << " in its attribute '" << attrName << "'";
  return getI32Type();
}

/// Whether every value of the attribute gives the same results.
static bool isHint(StringRef name) {
  static constexpr StringLiteral kHints[] = {
      // Every update is atomic, and every index is checked.
      "use_locking", "validate_indices",
      // How to run it.
      "executor_type", "parallel_iterations", "use_cudnn_on_gpu",
      // For shape inference and for gradients.
      "output_shapes", "grad_a", "grad_b", "grad_x", "grad_y",
      // For the text of TensorFlow's errors.
      "debug_name", "message", "summarize"};
  return llvm::is_contained(kHints, name);
}

void NodeBuilder::refuseUnreadAttrs() {
  for (const tf::OpDef::AttrDef &attr : node.signature->attr()) {
    const tf::AttrValue *value = node.findAttr(attr.name());
    if (value && !llvm::is_contained(readAttrs, attr.name()) &&
        !isHint(attr.name()) &&
        !google::protobuf::util::MessageDifferencer::Equals(
            *value, attr.default_value()))
      refuse() << "supports only the default of its attribute '" << attr.name()
               << "'";
  }
}

int64_t NodeBuilder::getConstantAxis(Value axis) {
  constexpr int64_t kHighestRank = 254;
  std::optional<Dims> items = getIndices(axis);
  std::optional<int64_t> known = items && items->size() == 1
                                     ? getConstantIntValue(items->front())
                                     : std::nullopt;
  if (!known)
    refuse() << "needs an axis that is a constant";
  return std::clamp(known.value_or(0), -kHighestRank, kHighestRank);
}

void NodeBuilder::failNode(const Twine &problem, Type element) {
  setResult(fail(problem, UnrankedTensorType::get(element)));
}

std::optional<int64_t> NodeBuilder::normalizeAxis(int64_t axis, int64_t rank) {
  if (-rank <= axis && axis < rank)
    return axis < 0 ? axis + rank : axis;
  require(number(0, getI1Type()), "axis " + Twine(axis) +
                                      " is out of range for " + Twine(rank) +
                                      " dimensions");
  return std::nullopt;
}

Value NodeBuilder::toShape(Value vector) {
  // TensorFlow takes a scalar for a vector of one.
  vector = hasRank(vector) && getRank(vector) == 0
               ? makeVector(vector, vector.getType())
               : withRank(vector, 1);
  auto toSize = [&](Value item) {
    Value size = toIndex(item);
    require(less(index(-1), size), "a size is negative");
    return max(size, index(0));
  };
  if (std::optional<Dims> dims = getIndices(vector))
    return makeVector(llvm::map_to_vector(*dims, toSize), getIndexType());
  return map(vector, getIndexType(),
             [&](ValueRange item) { return toSize(item[0]); });
}
