//===- State.h - What a checkpoint keeps of a resource --------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_STATE_H
#define DFOPS_LIB_RUNTIME_RESOURCES_STATE_H

#include "../Tensor/Tensor.h"

#include <functional>
#include <map>

namespace dfops::runtime {

/// Frozen tensors by name. The names and their meaning are a stored format.
class State {
public:
  struct Part {
    int64_t dtype;
    TensorRef tensor;
  };

  bool empty() const { return parts.empty(); }
  bool has(std::string_view name) const { return parts.contains(name); }
  void add(std::string name, int64_t dtype, TensorRef frozen);
  void addNumber(std::string name, int64_t number);
  void addNumbers(std::string name, std::span<const int64_t> numbers);

  /// Adds the parts as `name/part`.
  void addGroup(const std::string &name, State group);
  State getGroup(const std::string &name) const;

  // These throw `invalid_argument` if the part is missing or of another type.

  /// Its rank and dimensions may be unknown.
  TensorRef get(std::string_view name, const DfOpsType &type) const;
  int64_t getNumber(std::string_view name) const;
  std::span<const int64_t> getNumbers(std::string_view name) const;

  std::map<std::string, Part, std::less<>> parts;
};

/// Gives a resource the state that was prepared, and wakes the tasks that can
/// then go on. It must not fail.
using Commit = std::function<void()>;

/// For an action that owns tensors, and so cannot be copied.
template <typename Action>
Commit makeCommit(Action action) {
  return
      [shared = std::make_shared<Action>(std::move(action))] { (*shared)(); };
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_STATE_H
