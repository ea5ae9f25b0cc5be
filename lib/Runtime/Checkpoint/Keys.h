//===- Keys.h - Where a checkpoint has a resource -------------------------===//
//
// A variable's value and a model's tables have the keys that TensorFlow gives
// them. Any other part of a resource is OWN/part, where OWN is its own key. OWN
// itself is a number that says whether TensorFlow's keys are in use. It may be
// absent if they have all the parts.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_CHECKPOINT_KEYS_H
#define DFOPS_LIB_RUNTIME_CHECKPOINT_KEYS_H

#include "DfOps/Runtime/Session.h"

#include <string>
#include <vector>

namespace dfops::runtime {

inline constexpr std::string_view kOwnKeys = ".DFOPS/";
inline constexpr const char *kVersionKey = ".DFOPS/version";
inline constexpr int64_t kCheckpointVersion = 1;

/// Whether checkpoints have resources such as this one.
bool isSaved(const DfOpsResource &spec);

/// `.DFOPS/kind/container/name`.
std::string getOwnKey(const DfOpsResource &spec);

/// A part of a resource, and the key that TensorFlow would give it.
struct SharedKey {
  std::string part, key;
};
std::vector<SharedKey> getSharedKeys(const DfOpsResource &spec);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CHECKPOINT_KEYS_H
