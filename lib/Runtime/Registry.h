//===- Registry.h - Resources by name -------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_REGISTRY_H
#define DFOPS_LIB_RUNTIME_REGISTRY_H

#include "DfOps/Runtime/Session.h"
#include "Resource.h"

#include <map>
#include <mutex>
#include <tuple>
#include <vector>

namespace dfops::runtime {

/// `variable "name"`, with the container if it is not the default one.
std::string describe(const DfOpsResource &spec);

class Registry {
public:
  /// The handles of the module's resources and families. Throws, and adds none,
  /// if one exists and differs.
  std::vector<void *> resolve(const DfOpsModule &module);
  /// The handle, less its session, of what has the identity of `wanted`.
  DfOpsHandle find(const DfOpsResource &wanted, int64_t index);

private:
  struct Entry {
    const DfOpsResource *spec, *guard;
    std::unique_ptr<Resource> resource;
  };
  using Identity =
      std::tuple<int64_t, std::string_view, std::string_view, bool>;

  static Identity identify(const DfOpsResource &spec);
  static void checkAgreement(const Entry &existing, const DfOpsResource &spec,
                             const DfOpsResource *guard);

  std::mutex lock;
  std::map<Identity, Entry> entries;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_REGISTRY_H
