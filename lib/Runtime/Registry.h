//===- Registry.h - Resources by name -------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_REGISTRY_H
#define DFOPS_LIB_RUNTIME_REGISTRY_H

#include "Resource.h"

#include <map>
#include <mutex>
#include <tuple>

namespace dfops::runtime {

/// `variable "name"`, with the container if it is not the default one.
std::string describe(const DfOpsResource &spec);

class Registry {
public:
  /// The handle of the resource or family, created if it is new, or null if it
  /// exists with other types or another capacity.
  void *resolve(const DfOpsResource &spec);

private:
  struct Entry {
    const DfOpsResource *spec;
    std::unique_ptr<Resource> resource;
  };
  using Identity = std::tuple<int64_t, std::string, std::string, bool>;

  std::mutex lock;
  std::map<Identity, Entry> entries;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_REGISTRY_H
