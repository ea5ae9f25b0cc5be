//===- Signature.cpp - A node's inputs and results, against its op --------===//

#include "Signature.h"

#include "DfOps/Dialect/DfOps/Families/Lists.h"
#include "DfOps/Dialect/DfOps/Families/Tables.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

using ArgDef = tf::OpDef::ArgDef;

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

static void prepareInput(NodeBuilder &b, unsigned dtypes, size_t position,
                         char letter, Type &element) {
  Value &value = b.inputs[position];
  bool isRefInput = isRef(b.node.inputs[position]);
  if (isRefInput && letter != 'r')
    value = ReadOp::create(b, value);
  Type type = value.getType(), own = getElementTypeOrSelf(getStoredType(type));
  auto expect = [&](bool holds, StringRef what) {
    if (!holds)
      b.refuse() << "needs " << what << " as input " << position << ", but '"
                 << b.node.inputs[position].node->name << "' gives " << type;
  };
  switch (letter) {
  case 'i':
    return expect(isValueType(type) && own.isSignlessInteger() &&
                      !own.isInteger(1),
                  "signed integers");
  case 'b':
    return expect(isValueType(type) && own.isInteger(1), "bool");
  case 't':
    return expect(isValueType(type), "a tensor");
  case 'h':
    return expect(isa<TableType>(type), "a table");
  case 'm':
    return expect(isa<MutexType>(type), "a mutex");
  case 'l':
    return expect(isa<LockType>(type), "the output of a MutexLock");
  case 'q':
    return expect(isa<QueueType>(type), "a queue");
  case 'k':
    return expect(isa<BarrierType>(type), "a barrier");
  case 'a':
    return expect(!isLinearType(type) || b.node.getOp() == "Identity" ||
                      (isa<LockType>(type) && !b.node.callees.empty()),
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
    b.refuse() << "needs inputs of one element type, but has " << element
               << " and " << own;
  else if (!(classify(own) & dtypes))
    b.refuse() << "does not support the element type " << own << " ("
               << getDTypeName(toDType(own)) << ")";
  element = own;
}

void graph::prepareInputs(NodeBuilder &b, const OpInfo &info) {
  std::optional<std::string> letters =
      expandSignature(info.signature, b.inputs.size());
  if (!letters)
    return void(b.refuse() << "cannot have " << b.inputs.size() << " inputs");
  Type element;
  for (auto [position, letter] : llvm::enumerate(*letters))
    prepareInput(b, info.dtypes, position, letter, element);
}

static tf::DataType getDTypeOf(Value value, const ArgDef &arg,
                               tf::DataType stated) {
  Type type = value.getType();
  if (isa<BarrierType>(type) || (arg.is_ref() && isa<TableType>(type)))
    return tf::DT_STRING;
  if (isa<LockType, ListType>(type))
    return tf::DT_VARIANT;
  // The older ops on these pass their handles as strings.
  if (isa<ArrayType, StackType>(type) ||
      (isHandleType(type) && !isa<VarType, MutexType>(type)))
    return stated == tf::DT_STRING ? stated : tf::DT_RESOURCE;
  return isValueType(type) || arg.is_ref()
             ? toDType(getElementTypeOrSelf(getStoredType(type)))
             : tf::DT_RESOURCE;
}

static bool isList(const ArgDef &arg) {
  return !arg.number_attr().empty() || !arg.type_list_attr().empty();
}

namespace {

/// Walks over the inputs or the results of a node.
class TensorChecker {
public:
  explicit TensorChecker(NodeBuilder &b) : b(b), attrs(b.node.def->attr()) {}

  void check(const google::protobuf::RepeatedPtrField<ArgDef> &args,
             ValueRange values) {
    // Unless the attributes tell, the lists of one op have one length.
    size_t numStated = 0;
    for (const ArgDef &arg : args)
      numStated += std::min(getArgLength(attrs, arg).value_or(SIZE_MAX),
                            values.size() + 1);
    bool isStated = numStated == values.size();
    size_t numLists = llvm::count_if(args, isList),
           numSingle = args.size() - numLists;
    if (values.size() < numSingle)
      return;
    size_t listLength = numLists ? (values.size() - numSingle) / numLists : 0;
    for (const ArgDef &arg : args) {
      size_t length = isStated      ? *getArgLength(attrs, arg)
                      : isList(arg) ? listLength
                                    : 1;
      if (isList(arg))
        checkLength(arg, length);
      for (size_t i = 0; i < length && !b.isRefused(); ++i)
        checkDType(arg, int(i), values[i]);
      values = values.drop_front(length);
    }
  }

private:
  void checkLength(const ArgDef &arg, size_t length) {
    StringRef name =
        arg.number_attr().empty() ? arg.type_list_attr() : arg.number_attr();
    b.markRead(name);
    if (getArgLength(attrs, arg).value_or(length) != length)
      b.refuse() << "has " << length << " tensors as '" << arg.name()
                 << "', unlike its attribute '" << name << "'";
  }

  void checkDType(const ArgDef &arg, int i, Value value) {
    StringRef name =
        arg.type_attr().empty() ? arg.type_list_attr() : arg.type_attr();
    tf::DataType stated = arg.type();
    const tf::AttrValue *given = name.empty() ? nullptr : b.node.findAttr(name);
    if (given)
      stated = given->has_list() ? given->list().type(i) : given->type();
    tf::DataType actual = getDTypeOf(value, arg, stated);
    if (!name.empty()) {
      b.markRead(name);
      if (!given)
        stated = arg.type_attr().empty()
                     ? actual
                     : inferred.try_emplace(name, actual).first->second;
    }
    if (stated != actual) {
      InFlightDiagnostic error = b.refuse();
      error << "has " << getDTypeName(actual) << " as '" << arg.name()
            << "', which must be " << getDTypeName(stated);
      if (!name.empty())
        error << " by its attribute '" << name << "'";
    } else if (!name.empty() &&
               !allowsDType(*findAttrDef(*b.node.signature, name), actual)) {
      b.refuse() << "cannot have " << getDTypeName(actual)
                 << " as its attribute '" << name << "'";
    }
  }

  NodeBuilder &b;
  const AttrMap &attrs;
  llvm::SmallDenseMap<StringRef, tf::DataType> inferred;
};

} // namespace

void graph::verifyInputs(NodeBuilder &b) {
  TensorChecker(b).check(b.node.signature->input_arg(), b.inputs);
}

void graph::verifyResults(NodeBuilder &b) {
  TensorChecker(b).check(b.node.signature->output_arg(), b.results);
}
