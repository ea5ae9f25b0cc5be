//===- Resource.h - What a session holds by name --------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_RESOURCE_H
#define DFOPS_LIB_RUNTIME_RESOURCES_RESOURCE_H

#include "../Support/Object.h"
#include "State.h"

#include <optional>
#include <string>
#include <string_view>

namespace dfops::runtime {

/// All that tells a resource which holds nothing from a new one, for which it
/// is zero. Each kind has its own encoding.
using Residue = uint64_t;

/// How the title of a resource begins that is freed with its last handle.
inline constexpr std::string_view kNamelessPrefix = "a ";

class Resource {
public:
  explicit Resource(std::string title) : title(std::move(title)) {}
  Resource(const Resource &) = delete;
  virtual ~Resource() = default;

  /// What generated code holds.
  virtual DfOpsObject *getHandle() = 0;

  /// None if it holds a value, an element or a lock. It is asked only while no
  /// handle exists.
  virtual std::optional<Residue> getResidue() = 0;
  /// Makes a resource that holds nothing continue one that left this residue.
  virtual void restore(Residue) {}
  /// If it is empty, frees the memory that it keeps for reuse.
  virtual void trim() {}

  // For checkpoints. No task runs during `save` or a commit, but tasks may be
  // parked in the resource, and the host may use its handle.

  /// Shares tensors where it can, since the program is paused. A resource that
  /// is as new may give no parts.
  virtual State save() { return {}; }
  /// Checks a state, which comes from a file, and changes nothing yet. A state
  /// with no parts makes the resource as new.
  virtual Commit prepareLoad(const State &) {
    return [] {};
  }

  /// The kind and name, for messages: `mutex "account"[3]`.
  std::string title;
};

/// The base of a kind of resource, which generated code knows as a `Layout`.
/// `Base` is that, or a class that extends it.
template <typename Derived, typename Layout, typename Base = Layout>
class ResourceOf : public Resource, public Base {
public:
  static Derived &from(Layout *handle) {
    return *static_cast<Derived *>(handle);
  }
  DfOpsObject *getHandle() final { return &this->object; }

private:
  friend Derived;

  explicit ResourceOf(std::string title) : Resource(std::move(title)), Base() {
    this->object = {1, [](DfOpsObject *handle) {
                      delete &from(reinterpret_cast<Layout *>(handle));
                    }};
  }
};

/// `spec` must outlive the resource.
using CreateResource = std::unique_ptr<Resource> (*)(const DfOpsResource &spec,
                                                     std::string title);

struct ResourceKind {
  template <typename Derived>
  static ResourceKind of(std::string_view name) {
    return {name, [](const DfOpsResource &spec, std::string title) {
              return std::unique_ptr<Resource>(
                  new Derived(spec, std::move(title)));
            }};
  }

  std::string_view name;
  CreateResource create;
};

/// The file of each kind defines its specialisation, and no other names it.
template <DfOpsResourceKind kind>
ResourceKind getResourceKind();

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_RESOURCE_H
