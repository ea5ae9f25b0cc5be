//===- Resource.h - What a session holds by name --------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCE_H
#define DFOPS_LIB_RUNTIME_RESOURCE_H

#include "Object.h"

#include <optional>
#include <string>

namespace dfops::runtime {

/// All that tells a resource which holds nothing from a new one, for which it
/// is zero. Each kind has its own encoding.
using Residue = uint64_t;

class Resource {
public:
  Resource() = default;
  Resource(const Resource &) = delete;
  virtual ~Resource() = default;

  /// What generated code holds.
  virtual DfOpsObject *getHandle() = 0;

  /// None if it holds a value, an element or a lock. It is asked only while no
  /// handle exists.
  virtual std::optional<Residue> getResidue() = 0;
  /// Makes a new resource continue one that left this residue.
  virtual void restore(Residue) {}
  /// If it is empty, frees the memory that it keeps for reuse.
  virtual void trim() {}
};

/// The base of a kind of resource, which generated code knows as a `Layout`.
template <typename Derived, typename Layout>
class ResourceOf : public Resource, public Layout {
public:
  static Derived &from(Layout *handle) {
    return *static_cast<Derived *>(handle);
  }
  DfOpsObject *getHandle() final { return &this->object; }

protected:
  /// The kind and name, for messages: `mutex "account"[3]`.
  const std::string title;

private:
  friend Derived;

  explicit ResourceOf(std::string title) : Layout{}, title(std::move(title)) {
    this->object = {1, [](DfOpsObject *handle) {
                      delete &from(reinterpret_cast<Layout *>(handle));
                    }};
  }
};

using CreateResource = std::unique_ptr<Resource> (*)(const DfOpsResource &spec,
                                                     std::string title);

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
