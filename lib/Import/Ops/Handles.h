//===- Handles.h - What the nodes that name resources share ---------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_HANDLES_H
#define DFOPS_LIB_IMPORT_OPS_HANDLES_H

#include "NodeBuilder.h"

namespace mlir::dfops::graph {

/// Builds a handle op with the node's name, container and device.
template <typename Op>
Op createHandle(NodeBuilder &b, Type type) {
  std::string name = b.file.resources.getName(b.node);
  StringRef container = b.getString("container");
  if (b.getString("shared_name").contains('\0') ||
      StringRef(name).contains('\0') || container.contains('\0'))
    b.refuse() << "has a null character in its name";
  typename Op::Properties properties = {};
  properties.shared_name = b.getStringAttr(name);
  if (!container.empty())
    properties.container = b.getStringAttr(container);
  if (std::optional<DeviceName> device =
          DeviceName::parse(b.file.resources.getDevice(b.node)))
    properties.device = b.getStringAttr(device->str());
  auto op = Op::create(b, TypeRange(type), ValueRange(), properties);
  b.setResult(op);
  return op;
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_HANDLES_H
