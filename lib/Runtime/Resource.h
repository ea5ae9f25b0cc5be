//===- Resource.h - What a session holds by name --------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCE_H
#define DFOPS_LIB_RUNTIME_RESOURCE_H

#include "DfOps/Runtime/ABI.h"

#include <memory>
#include <string>

namespace dfops::runtime {

class Resource {
public:
  explicit Resource(std::string title) : title(std::move(title)) {}
  Resource(const Resource &) = delete;
  virtual ~Resource() = default;

  /// What generated code holds.
  virtual void *getHandle() = 0;

protected:
  /// The kind and name, for messages: `mutex "account"[3]`.
  const std::string title;
};

// `spec` must outlive the resource.
std::unique_ptr<Resource> createVariable(const DfOpsResource &spec,
                                         std::string title);
std::unique_ptr<Resource> createMutex(const DfOpsResource &spec,
                                      std::string title);
std::unique_ptr<Resource> createBarrier(const DfOpsResource &spec,
                                        std::string title);
std::unique_ptr<Resource> createQueue(const DfOpsResource &spec,
                                      std::string title);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCE_H
