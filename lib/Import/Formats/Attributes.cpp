//===- Attributes.cpp - A node's attributes, against its OpDef ------------===//

#include "Attributes.h"

#include "Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

using AttrDef = tf::OpDef::AttrDef;

const tf::AttrValue &graph::getGivenAttr(const AttrMap &attrs, StringRef name) {
  auto entry = attrs.find(name.str());
  return entry == attrs.end() ? tf::AttrValue::default_instance()
                              : entry->second;
}

const AttrDef *graph::findAttrDef(const tf::OpDef &op, StringRef name) {
  for (const AttrDef &definition : op.attr())
    if (definition.name() == name)
      return &definition;
  return nullptr;
}

const tf::AttrValue *graph::findAttr(const AttrMap &attrs, const tf::OpDef &op,
                                     StringRef name) {
  if (auto entry = attrs.find(name.str()); entry != attrs.end())
    return &entry->second;
  const AttrDef *definition = findAttrDef(op, name);
  return definition && definition->has_default_value()
             ? &definition->default_value()
             : nullptr;
}

std::optional<size_t> graph::getArgLength(const AttrMap &attrs,
                                          const tf::OpDef::ArgDef &arg) {
  if (!arg.type_list_attr().empty()) {
    if (!attrs.contains(arg.type_list_attr()))
      return std::nullopt;
    return attrs.at(arg.type_list_attr()).list().type_size();
  }
  if (arg.number_attr().empty())
    return 1;
  const tf::AttrValue &number = getGivenAttr(attrs, arg.number_attr());
  return number.has_i() ? std::optional<size_t>(number.i()) : std::nullopt;
}

tf::DataType graph::getOutputType(const AttrMap &attrs, const tf::OpDef &op,
                                  size_t index) {
  for (const tf::OpDef::ArgDef &output : op.output_arg()) {
    std::optional<size_t> length = getArgLength(attrs, output);
    if (!length)
      break;
    if (index >= *length) {
      index -= *length;
      continue;
    }
    if (!output.type_list_attr().empty())
      return attrs.at(output.type_list_attr()).list().type(int(index));
    const tf::AttrValue *dtype = findAttr(attrs, op, output.type_attr());
    return dtype ? dtype->type() : output.type();
  }
  return tf::DT_INVALID;
}

bool graph::allowsDType(const AttrDef &definition, int dtype) {
  const auto &allowed = definition.allowed_values().list().type();
  return dtype != tf::DT_INVALID && !isRefDType(dtype) &&
         (allowed.empty() || llvm::is_contained(allowed, dtype));
}

/// The field of an AttrValue, or of its list, that holds values of a kind.
static StringRef getFieldName(StringRef kind) {
  return llvm::StringSwitch<StringRef>(kind)
      .Case("string", "s")
      .Case("int", "i")
      .Case("float", "f")
      .Case("bool", "b")
      .Default(kind);
}

/// The number of values in the field, or nothing if another field is set.
static std::optional<int> countOnly(const google::protobuf::Message &message,
                                    StringRef name) {
  std::vector<const google::protobuf::FieldDescriptor *> fields;
  message.GetReflection()->ListFields(message, &fields);
  if (fields.empty())
    return 0;
  if (fields.size() > 1 || fields[0]->name() != name)
    return std::nullopt;
  return fields[0]->is_repeated()
             ? message.GetReflection()->FieldSize(message, fields[0])
             : 1;
}

static bool isValid(const tf::TensorShapeProto &shape) {
  return !(shape.unknown_rank() && shape.dim_size()) &&
         llvm::all_of(shape.dim(),
                      [](const auto &dim) { return dim.size() >= -1; });
}

static LogicalResult verifyAttr(const tf::AttrValue &value,
                                const AttrDef &definition, Complain complain) {
  auto needs = [&] {
    return complain() << "needs its attribute '" << definition.name()
                      << "' to ";
  };
  if (value.has_placeholder())
    return needs() << "have a value, not the placeholder '$"
                   << value.placeholder() << "'";
  StringRef kind = definition.type();
  bool isList = kind.consume_front("list(") && kind.consume_back(")");
  StringRef field = getFieldName(kind);
  // An empty list may be written as no value at all.
  std::optional<int> count = !isList ? countOnly(value, field)
                             : countOnly(value, "list")
                                 ? countOnly(value.list(), field)
                                 : std::nullopt;
  if (!count || (!isList && !*count))
    return needs() << (isList ? "be a list with" : "have") << " the field '"
                   << field << "'";
  if (definition.has_minimum() &&
      (isList ? *count : value.i()) < definition.minimum())
    return needs() << (isList ? "have a length of" : "be") << " at least "
                   << definition.minimum();
  if (!isValid(value.shape()) || !llvm::all_of(value.list().shape(), isValid))
    return needs() << "have either sizes of -1 or more, or an unknown rank";

  const tf::AttrValue::ListValue &allowed = definition.allowed_values().list();
  SmallVector<int> dtypes(value.list().type().begin(),
                          value.list().type().end());
  if (value.has_type())
    dtypes.push_back(value.type());
  for (int dtype : dtypes)
    if (!allowsDType(definition, dtype))
      return complain() << "cannot have " << getDTypeName(dtype)
                        << " as its attribute '" << definition.name() << "'";
  if (value.has_s() && allowed.s_size() &&
      !llvm::is_contained(allowed.s(), value.s()))
    return needs() << "be one of " << llvm::join(allowed.s(), ", ");
  return success();
}

LogicalResult graph::verifyAttrs(const AttrMap &attrs, const tf::OpDef &op,
                                 Complain complain) {
  // Protobuf's maps have no fixed order.
  SmallVector<StringRef> names;
  for (const auto &entry : attrs)
    names.push_back(entry.first);
  llvm::sort(names);
  for (StringRef name : names) {
    const AttrDef *definition = findAttrDef(op, name);
    if (!definition && !name.starts_with("_"))
      return complain() << "has no attribute '" << name << "'";
    if (definition &&
        failed(verifyAttr(getGivenAttr(attrs, name), *definition, complain)))
      return failure();
  }
  return success();
}
