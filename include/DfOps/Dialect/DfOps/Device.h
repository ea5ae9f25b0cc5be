//===- Device.h - Device names --------------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_DEVICE_H
#define DFOPS_DIALECT_DFOPS_DEVICE_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

#include <compare>
#include <optional>
#include <string>

namespace mlir::dfops {

/// The default value, `cpu:0`, is where things that name no device are.
struct Device {
  enum class Kind : uint8_t { CPU, GPU };

  /// Reads `cpu:1`, `GPU`, `/gpu:0`, `/job:a/replica:0/task:0/device:CPU:1` and
  /// the like. Everything runs in one process, so job, replica and task are
  /// ignored.
  static std::optional<Device> parse(StringRef name);

  bool isGpu() const { return kind == Kind::GPU; }
  std::string str() const;
  auto operator<=>(const Device &) const = default;

  Kind kind = Kind::CPU;
  unsigned ordinal = 0;
};

} // namespace mlir::dfops

#endif // DFOPS_DIALECT_DFOPS_DEVICE_H
