//===- Device.cpp - Device names ------------------------------------------===//

#include "DfOps/Dialect/DfOps/Device.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dfops;

/// A host's number has room for so many.

static bool isJobName(StringRef name) {
  return !name.empty() && llvm::all_of(name, [](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '-';
  });
}

static std::optional<Device> parseLocal(StringRef part) {
  part.consume_front("device:");
  Device device;
  if (part.consume_front_insensitive("gpu"))
    device.kind = Device::Kind::GPU;
  else if (!part.consume_front_insensitive("cpu"))
    return std::nullopt;
  bool anyOrdinal = part.empty() || part == ":*";
  if (!anyOrdinal &&
      (!part.consume_front(":") || part.getAsInteger(10, device.ordinal)))
    return std::nullopt;
  return device;
}

std::optional<DeviceName> DeviceName::parse(StringRef name) {
  DeviceName result;
  if (name.trim('/').empty())
    return std::nullopt;
  for (StringRef part : llvm::split(name, '/')) {
    if (part.empty() || part.starts_with("replica:") || part == "job:*" ||
        part == "task:*")
      continue;
    if (part.consume_front("job:")) {
      if (!isJobName(part))
        return std::nullopt;
      result.job = part;
    } else if (part.consume_front("task:")) {
      int64_t &task = result.task.emplace();
      if (part.getAsInteger(10, task) || task < 0 || task >= Host::kMostTasks)
        return std::nullopt;
    } else if (result.local || !(result.local = parseLocal(part))) {
      return std::nullopt;
    }
  }
  if (result.job == "localhost")
    result = {"", std::nullopt, result.local};
  return result;
}

Device DeviceName::complete(Device around) const {
  Device device = local.value_or(around);
  device.host = around.host;
  if (!job.empty() && job != around.host.job)
    device.host = {job};
  // Outside any job, a task's number chooses nothing.
  if (task && !device.host.isFirst())
    device.host.task = *task;
  return device;
}

std::string DeviceName::str() const {
  std::string text = job.empty() ? "" : "/job:" + job;
  if (task)
    text += "/task:" + std::to_string(*task);
  return !local ? text : text + (text.empty() ? "" : "/") + local->str();
}

std::string Host::str() const {
  return isFirst() ? ""
                   : "/job:" + job +
                         (isKnown() ? "/task:" + std::to_string(task) : "");
}

std::optional<Device> Device::parse(StringRef name) {
  std::optional<DeviceName> given = DeviceName::parse(name);
  return given ? std::optional(given->complete({})) : std::nullopt;
}

std::string Device::str() const {
  return (host.isFirst() ? "" : host.str() + "/") +
         (kind == Kind::CPU ? "cpu:" : "gpu:") + std::to_string(ordinal);
}
