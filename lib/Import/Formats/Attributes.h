//===- Attributes.h - A node's attributes, against its OpDef --------------===//

#ifndef DFOPS_LIB_IMPORT_FORMATS_ATTRIBUTES_H
#define DFOPS_LIB_IMPORT_FORMATS_ATTRIBUTES_H

#include "Proto.h"

namespace mlir::dfops::graph {

using AttrMap = google::protobuf::Map<std::string, tf::AttrValue>;

/// An empty value if there is no such attribute.
const tf::AttrValue &getGivenAttr(const AttrMap &attrs, StringRef name);
const tf::OpDef::AttrDef *findAttrDef(const tf::OpDef &op, StringRef name);
/// The given value, or else the op's default, or else null.
const tf::AttrValue *findAttr(const AttrMap &attrs, const tf::OpDef &op,
                              StringRef name);

/// How many tensors an input or output stands for, if the attributes say.
std::optional<size_t> getArgLength(const AttrMap &attrs,
                                   const tf::OpDef::ArgDef &arg);
/// DT_INVALID if there is no such output, or the attributes do not say.
tf::DataType getOutputType(const AttrMap &attrs, const tf::OpDef &op,
                           size_t index);

/// Whether the attribute may have this dtype as its value, or in its list.
bool allowsDType(const tf::OpDef::AttrDef &definition, int dtype);
/// Checks that the op has each attribute whose name does not start with `_`,
/// and that its value is of the right kind and within its limits.
LogicalResult verifyAttrs(const AttrMap &attrs, const tf::OpDef &op,
                          Complain complain);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_FORMATS_ATTRIBUTES_H
