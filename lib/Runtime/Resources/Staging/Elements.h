//===- Elements.h - What a staging area holds -----------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_STAGING_ELEMENTS_H
#define DFOPS_LIB_RUNTIME_RESOURCES_STAGING_ELEMENTS_H

#include "../State.h"

#include <optional>

namespace dfops::runtime {

/// A number, or else a frozen tensor.
struct StagedValue {
  static StagedValue keep(DfOpsValue value, const DfOpsType &type);
  /// An owned copy.
  DfOpsValue share() const;

  int64_t bits = 0;
  TensorRef tensor;
  /// What it counts towards the area's limit.
  int64_t bytes = 0;
};

/// A component is absent before it is put and after it is taken.
using StagedElement = std::vector<std::optional<StagedValue>>;
using StagedElements = std::map<int64_t, StagedElement>;

int64_t countBytes(const StagedElement &element);

/// The names of the parts start with `prefix`.
void saveElements(State &state, const std::string &prefix,
                  std::span<const DfOpsType> types,
                  const StagedElements &elements);
StagedElements loadElements(const State &state, const std::string &prefix,
                            std::span<const DfOpsType> types);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_STAGING_ELEMENTS_H
