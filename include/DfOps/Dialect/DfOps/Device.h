//===- Device.h - Device names --------------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_DEVICE_H
#define DFOPS_DIALECT_DFOPS_DEVICE_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

#include <compare>
#include <optional>
#include <string>

namespace mlir::dfops {

/// One process of a cluster. The default value is the first host, where the
/// steps start.
struct Host {
  /// In place of a task's number: one that is known only at run time.
  static constexpr int64_t kDynamic = -1;
  /// Of a job.
  static constexpr int64_t kMostTasks = 1 << 20;

  bool isFirst() const { return job.empty(); }
  bool isKnown() const { return task != kDynamic; }
  /// `/job:ps/task:0`, or empty.
  std::string str() const;
  auto operator<=>(const Host &) const = default;

  std::string job;
  int64_t task = 0;
};

/// The default value, `cpu:0`, is where things that name no device are.
struct Device {
  enum class Kind : uint8_t { CPU, GPU };

  /// A `DeviceName`, completed from the default.
  static std::optional<Device> parse(StringRef name);

  bool isGpu() const { return kind == Kind::GPU; }
  std::string str() const;
  auto operator<=>(const Device &) const = default;

  Kind kind = Kind::CPU;
  unsigned ordinal = 0;
  Host host = {};
};

/// A device as it is written. What it leaves out comes from the region around.
struct DeviceName {
  /// Reads `cpu:1`, `GPU`, `/job:ps`, `/job:a/replica:0/task:0/device:CPU:1`
  /// and the like. The replica is ignored, and so is the job `localhost`, which
  /// is TensorFlow's name for having no cluster.
  static std::optional<DeviceName> parse(StringRef name);

  bool namesHost() const { return !job.empty() || task; }
  /// Another job's task is 0, unless the name has one.
  Device complete(Device around) const;
  std::string str() const;

  std::string job;
  std::optional<int64_t> task;
  /// Without its host.
  std::optional<Device> local;
};

} // namespace mlir::dfops

#endif // DFOPS_DIALECT_DFOPS_DEVICE_H
