//===- Feeds.cpp - The types of the tensors that are fed ------------------===//

#include "Feeds.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static Type getPlaceholderType(NodeBuilder &builder) {
  builder.verifyDefinition();
  Type element = builder.getDType("dtype"),
       declared = getValueType(builder.getAttr("shape").shape(), element);
  // Until then, a Placeholder could not tell a scalar from an unknown shape.
  constexpr int kFirstWithScalars = 22;
  if (builder.node.getOp() == "Placeholder" && declared == element &&
      builder.file.producer < kFirstWithScalars)
    return UnrankedTensorType::get(element);
  return declared;
}

static Type getDeclaredType(NodeBuilder &builder) {
  const Node &node = builder.node;
  unsigned index = 0;
  bool hasIndex =
      !StringRef(node.name).rsplit(':').second.getAsInteger(10, index);
  if (hasIndex && index == 0 &&
      llvm::is_contained(
          {"Placeholder", "PlaceholderV2", "PlaceholderWithDefault"},
          node.getOp()))
    return getPlaceholderType(builder);
  const AttrMap &attrs = node.def->attr();
  tf::DataType dtype = hasIndex && node.signature
                           ? getOutputType(attrs, *node.signature, index)
                           : tf::DT_INVALID;
  Type element = convertDType(dtype, builder.getContext());
  if (dtype == tf::DT_INVALID)
    builder.refuse() << "cannot be fed: its op and attributes give no dtype "
                        "for such an output";
  else if (!element)
    builder.refuse() << "cannot be fed: it has the unsupported type "
                     << getDTypeName(dtype);
  return UnrankedTensorType::get(element ? element : builder.getI32Type());
}

Type graph::getFeedType(NodeBuilder &builder,
                        const GraphImportOptions &options) {
  Type declared = getDeclaredType(builder);
  auto feed = llvm::find_if(options.feeds, [&](const auto &entry) {
    return getCanonicalTensorName(entry.first) == builder.node.name;
  });
  if (feed == options.feeds.end() || !feed->second)
    return declared;
  // A value that does not fit is refused when it is bound.
  Type given = getValueType(*feed->second, getElementTypeOrSelf(declared));
  return succeeded(
             verifyCompatibleShape(asTensorType(given), asTensorType(declared)))
             ? given
             : declared;
}
