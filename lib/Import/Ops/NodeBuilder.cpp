//===- NodeBuilder.cpp - What an op's conversion works with ---------------===//

#include "NodeBuilder.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

const OpTable &graph::getOpTable() {
  static const OpTable table = [] {
    OpTable all;
    for (auto add :
         {addElementwiseOps, addShapeOps, addSliceOps, addReductionOps,
          addVariableOps, addSyncOps, addControlOps})
      add(all);
    return all;
  }();
  return table;
}

bool graph::isRef(Output output) {
  return !output.node->isArgument() && output.node->info->has(kMakesRef);
}

NodeBuilder::NodeBuilder(Importer &importer, const Node &node,
                         const OpBuilder &at, Values inputs)
    : TensorBuilder(getLocation(node, at.getContext()), at), importer(importer),
      node(node), inputs(std::move(inputs)) {}

InFlightDiagnostic NodeBuilder::refuse() {
  InFlightDiagnostic error = mlir::emitError(getLoc()) << node.getOp() << " ";
  if (std::exchange(refused, true))
    error.abandon();
  return error;
}

/// One letter for each of `count` inputs, or nothing if that many do not fit.
static std::optional<std::string> expandSignature(StringRef signature,
                                                  size_t count) {
  auto [before, after] = signature.split('*');
  if (before == signature)
    return count == signature.size() ? std::optional(signature.str())
                                     : std::nullopt;
  size_t numFixed = signature.size() - 2;
  if (count < numFixed)
    return std::nullopt;
  return before.drop_back().str() +
         std::string(count - numFixed, before.back()) + after.str();
}

static DTypes classify(Type element) {
  if (isa<StringType>(element))
    return kString;
  return isa<FloatType>(element) ? kFloat
         : element.isInteger(1)  ? kBool
                                 : kInteger;
}

void NodeBuilder::checkInput(size_t position, char letter, Type &element) {
  Value &value = inputs[position];
  bool isRefInput = isRef(node.inputs[position]);
  if (isRefInput && letter != 'r')
    value = ReadOp::create(*this, value);
  Type type = value.getType(), own = getElementTypeOrSelf(getStoredType(type));
  auto expect = [&](bool holds, StringRef what) {
    if (!holds)
      refuse() << "needs " << what << " as input " << position << ", but '"
               << node.inputs[position].node->name << "' gives " << type;
  };
  switch (letter) {
  case 'i':
    return expect(isValueType(type) &&
                      (own.isSignlessInteger(32) || own.isSignlessInteger(64)),
                  "int32 or int64");
  case 'b':
    return expect(isValueType(type) && own.isInteger(1), "bool");
  case 't':
    return expect(isValueType(type), "a tensor");
  case 'm':
    return expect(isa<MutexType>(type), "a mutex");
  case 'l':
    return expect(isa<LockType>(type),
                  "the output of a MutexLock in the same function");
  case 'q':
    return expect(isa<QueueType>(type), "a queue");
  case 'k':
    return expect(isa<BarrierType>(type), "a barrier");
  case 'a':
    return expect(!isLinearType(type) || node.getOp() == "Identity",
                  "a tensor or a resource");
  case 'v':
    expect(isa<VarType>(type), "a variable handle");
    break;
  case 'r':
    expect(isRefInput, "a ref");
    break;
  default:
    expect(isValueType(type), "a tensor");
  }
  if (element && own != element)
    refuse() << "needs inputs of one element type, but has " << element
             << " and " << own;
  else if (!(classify(own) & node.info->dtypes))
    refuse() << "does not support the element type " << own;
  element = own;
}

LogicalResult NodeBuilder::build() {
  std::optional<std::string> letters =
      expandSignature(node.info->signature, inputs.size());
  if (!letters)
    return refuse() << "cannot have " << inputs.size() << " inputs";
  Type element;
  for (auto [position, letter] : llvm::enumerate(*letters))
    checkInput(position, letter, element);
  if (element && !refused)
    for (StringRef name : {"T", "dtype"})
      expectDType(name, element);
  if (!refused)
    node.info->convert(*this);
  return failure(refused);
}

const tf::AttrValue &NodeBuilder::getAttr(StringRef name,
                                          tf::AttrValue::ValueCase kind,
                                          bool isRequired) {
  const tf::AttrValue *attr = node.findAttr(name);
  if (attr && attr->value_case() == kind)
    return *attr;
  // An empty list may be written as no value at all.
  bool isAbsent = !attr || (kind == tf::AttrValue::kList &&
                            attr->value_case() == tf::AttrValue::VALUE_NOT_SET);
  if (!isAbsent)
    refuse() << "needs its attribute '" << name << "' to have the field '"
             << tf::AttrValue::descriptor()->FindFieldByNumber(kind)->name()
             << "'";
  else if (isRequired)
    refuse() << "needs the attribute '" << name << "'";
  return tf::AttrValue::default_instance();
}

int64_t NodeBuilder::getInt(StringRef name, std::optional<int64_t> otherwise) {
  const tf::AttrValue &attr = getAttr(name, tf::AttrValue::kI, !otherwise);
  return attr.has_i() ? attr.i() : otherwise.value_or(0);
}

bool NodeBuilder::getBool(StringRef name, bool otherwise) {
  const tf::AttrValue &attr =
      getAttr(name, tf::AttrValue::kB, /*isRequired=*/false);
  return attr.has_b() ? attr.b() : otherwise;
}

double NodeBuilder::getFloat(StringRef name, double otherwise) {
  const tf::AttrValue &attr =
      getAttr(name, tf::AttrValue::kF, /*isRequired=*/false);
  return attr.has_f() ? attr.f() : otherwise;
}

StringRef NodeBuilder::getString(StringRef name) {
  return getAttr(name, tf::AttrValue::kS, /*isRequired=*/false).s();
}

const tf::AttrValue::ListValue &NodeBuilder::getList(StringRef name) {
  return getAttr(name, tf::AttrValue::kList, /*isRequired=*/false).list();
}

Type NodeBuilder::convertDType(int dtype) {
  if (Type type = graph::convertDType(tf::DataType(dtype), getContext()))
    return type;
  refuse() << "has the unsupported type "
           << (tf::DataType_IsValid(dtype) ? tf::DataType_Name(dtype)
                                           : std::to_string(dtype));
  return getI32Type();
}

Type NodeBuilder::getDType(StringRef name, Type otherwise) {
  const tf::AttrValue &attr = getAttr(name, tf::AttrValue::kType, !otherwise);
  return attr.has_type() || !otherwise ? convertDType(attr.type()) : otherwise;
}

Type NodeBuilder::getIndexDType(StringRef name, unsigned defaultWidth) {
  Type type = getDType(name, getIntegerType(defaultWidth));
  if (type.isSignlessInteger(32) || type.isSignlessInteger(64))
    return type;
  refuse() << "needs its attribute '" << name << "' to be int32 or int64";
  return getI32Type();
}

void NodeBuilder::expectDType(StringRef name, Type actual) {
  if (Type stated = getDType(name, actual); stated != actual)
    refuse() << "has " << stated << " as its attribute '" << name
             << "', but is used with " << actual;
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
