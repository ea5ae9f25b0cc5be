//===- Device.cpp - Device names ------------------------------------------===//

#include "DfOps/Dialect/DfOps/Device.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dfops;

std::optional<Device> Device::parse(StringRef name) {
  std::optional<Device> result;
  for (StringRef part : llvm::split(name, '/')) {
    if (part.empty() || part.starts_with("job:") ||
        part.starts_with("replica:") || part.starts_with("task:"))
      continue;
    part.consume_front("device:");
    Device device;
    if (part.consume_front_insensitive("gpu"))
      device.kind = Kind::GPU;
    else if (!part.consume_front_insensitive("cpu"))
      return std::nullopt;
    bool anyOrdinal = part.empty() || part == ":*";
    if (result || (!anyOrdinal && (!part.consume_front(":") ||
                                   part.getAsInteger(10, device.ordinal))))
      return std::nullopt;
    result = device;
  }
  return result;
}

std::string Device::str() const {
  return (kind == Kind::CPU ? "cpu:" : "gpu:") + std::to_string(ordinal);
}
